import {
  amountNotNegative,
  amountPositive,
  atLeastOne,
  between,
  dnsLabel,
  exactlyOne,
  fieldValue,
  gated,
  isAtLeast,
  matching,
  named,
  notEmptyIfSet,
  notEmptyList,
  numberOf,
  oneOf,
  pathSegment,
  positive,
  required,
  sameFor,
  since,
  siteAt,
  uncertain,
  unchecked,
  union,
  type Constraint,
  type Spec,
  type TypeTable,
} from '../constraints';
import { containerResourceName } from './resources';

const SOURCES = {
  Resource: 'resource',
  ContainerResource: 'containerResource',
  Pods: 'pods',
  Object: 'object',
  External: 'external',
};

const boundsInOrder: Constraint = (spec, validator) => {
  const [least, most] = [numberOf(spec.node, 'minReplicas', 1), siteAt(spec, 'maxReplicas')];
  if (least === undefined || !most?.node.number || most.node.number < 0 || most.node.number >= least) return;
  validator.refuseValue('conflict', most, `"maxReplicas" must be greater than or equal to "minReplicas" (${least})`);
};

/** Only a ReplicationController is scaled within the core group. */
const namesItsGroup: Constraint = (target, validator) => {
  const [kind, apiVersion] = [fieldValue(target.node, 'kind'), fieldValue(target.node, 'apiVersion')];
  if (!kind || kind === 'ReplicationController' || typeof apiVersion !== 'string') return;
  if (/^[^/]+\//.test(apiVersion) || validator.isMisplaced(target.node, 'apiVersion')) return;
  const site = siteAt(target, 'apiVersion') ?? target;
  validator.refuse('missing', site, '"scaleTargetRef" needs an "apiVersion" with an API group, such as apps/v1');
};

const mayScaleToZero = uncertain('It passes only where the feature gate HPAScaleToZero is on.', positive);

/** No feature gate allows zero without a metric from outside the pods. */
const keepsOnePod: Constraint = (site, validator) => {
  const { release, notChecked } = validator.context;
  const metrics = site.node.number === 0 ? site.parent!.node.get('metrics') : undefined;
  const canWake =
    metrics?.holdsUnknown || metrics?.items.some((metric) => metric.get('object') ?? metric.get('external'));
  if (!canWake) return positive(site, validator);
  if (release.chosen !== undefined && isAtLeast(validator, '1.37')) return;
  // Whoever writes this has the gate on, or a release in which it is on by default.
  if (release.isAssumed) notChecked('minReplicas: 0, which needs the feature gate HPAScaleToZero');
  else mayScaleToZero(site, validator);
};

const spec: Spec = [
  { minReplicas: keepsOnePod, maxReplicas: positive, scaleTargetRef: since('1.34', namesItsGroup) },
  boundsInOrder,
];
const reference: Spec = {
  kind: pathSegment,
  name: pathSegment,
  apiVersion: since('1.34', matching(/^[^/]*\/?[^/]*$/, 'have at most one "/"')),
};
const averaged = exactlyOne('averageUtilization', 'averageValue');

export const autoscalingTypes: TypeTable = {
  ...sameFor(['autoscaling.v1.HorizontalPodAutoscaler', 'autoscaling.v2.HorizontalPodAutoscaler'], { spec: required }),
  'autoscaling.v1.HorizontalPodAutoscalerSpec': [spec, { targetCPUUtilizationPercentage: positive }],
  'autoscaling.v2.HorizontalPodAutoscalerSpec': spec,
  'autoscaling.v1.CrossVersionObjectReference': reference,
  'autoscaling.v2.CrossVersionObjectReference': reference,
  'autoscaling.v2.MetricSpec': union('type', SOURCES),
  'autoscaling.v2.ResourceMetricSource': { target: averaged },
  'autoscaling.v2.ContainerResourceMetricSource': {
    name: named(containerResourceName),
    container: dnsLabel,
    target: averaged,
  },
  'autoscaling.v2.PodsMetricSource': { target: { averageValue: required } },
  'autoscaling.v2.ObjectMetricSource': { target: atLeastOne('value', 'averageValue') },
  'autoscaling.v2.ExternalMetricSource': { target: exactlyOne('value', 'averageValue') },
  'autoscaling.v2.MetricIdentifier': { name: pathSegment, selector: unchecked },
  'autoscaling.v2.MetricTarget': {
    type: oneOf('Utilization', 'Value', 'AverageValue'),
    value: amountPositive,
    averageValue: amountPositive,
    averageUtilization: positive,
  },
  'autoscaling.v2.HPAScalingRules': {
    stabilizationWindowSeconds: between(0, 3600),
    selectPolicy: [notEmptyIfSet, oneOf('Max', 'Min', 'Disabled')],
    policies: notEmptyList,
    tolerance: [amountNotNegative, gated],
  },
  'autoscaling.v2.HPAScalingPolicy': {
    type: oneOf('Pods', 'Percent'),
    value: positive,
    periodSeconds: between(1, 1800),
  },
};
