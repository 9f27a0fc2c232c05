// Deployments, StatefulSets, DaemonSets, ReplicaSets and disruption budgets.
import type { Site } from '../../../schema/walk';
import {
  all,
  alwaysChecked,
  atMost100Percent,
  atMostOne,
  before,
  countOrPercent,
  dnsLabel,
  each,
  fieldValue,
  fieldValueAt,
  forbidden,
  gated,
  is,
  isAtLeast,
  labels,
  membersOf,
  notEmptyIfSet,
  notNegative,
  numberOf,
  oneOf,
  optional,
  required,
  since,
  siteAt,
  uncertain,
  unchecked,
  uncheckedAs,
  UNSET,
  when,
  type Constraint,
  type Spec,
  type TypeTable,
  type Validator,
} from '../constraints';
import { requireMatch, selectsItsTemplate, selectsSomething } from './selectors';
import { claimTemplateNames } from './volumes';

const DEFAULT_PROGRESS_DEADLINE = 600;

const runsForever = {
  template: [required, { spec: alwaysChecked({ restartPolicy: oneOf('Always'), activeDeadlineSeconds: forbidden }) }],
};
const failsLater = before(
  '1.34',
  uncheckedAs('This release creates the StatefulSet, and then fails to create its pods.'),
);
const controller: Spec = [
  { selector: selectsSomething, minReadySeconds: notNegative },
  runsForever,
  selectsItsTemplate,
];
/** A part of the pods. */
const share = all(countOrPercent, atMost100Percent);

/** Whether a count or percentage is zero; undefined if we cannot tell. */
function isZero({ node: strategy }: Site, name: string, byDefault: boolean, validator: Validator): boolean | undefined {
  const node = strategy.get(name);
  if (!node) return strategy.holdsUnknown || validator.isMisplaced(strategy, name) ? undefined : byDefault;
  if (node.number !== undefined) return node.number === 0;
  return /^\d+%$/.test(node.string ?? '') ? parseInt(node.text, 10) === 0 : undefined;
}

/** Some pod must be free to go or to come. A DaemonSet does not surge by default, and cannot do both. */
function canRoll(kind: 'Deployment' | 'DaemonSet'): Constraint {
  return (strategy, validator) => {
    const keepsAll = isZero(strategy, 'maxUnavailable', false, validator);
    const addsNone = isZero(strategy, 'maxSurge', kind === 'DaemonSet', validator);
    if (keepsAll && addsNone)
      validator.refuse(
        'conflict',
        siteAt(strategy, 'maxUnavailable')!,
        '"maxUnavailable" may not be 0 when "maxSurge" is 0',
      );
    if (kind === 'DaemonSet' && keepsAll === false && addsNone === false) {
      const demand = '"maxSurge" may not be set beside a non-zero "maxUnavailable" (1 by default)';
      validator.refuse('conflict', siteAt(strategy, 'maxSurge')!, demand);
    }
  };
}

const deadlineAfterReady: Constraint = (spec, validator) => {
  const deadline = numberOf(spec.node, 'progressDeadlineSeconds', DEFAULT_PROGRESS_DEADLINE);
  const ready = numberOf(spec.node, 'minReadySeconds', 0);
  if (deadline === undefined || ready === undefined || deadline > ready) return;
  const site = siteAt(spec, 'progressDeadlineSeconds') ?? siteAt(spec, 'minReadySeconds')!;
  const demand = `"progressDeadlineSeconds" (${deadline}) must be greater than "minReadySeconds" (${ready})`;
  validator.refuse('conflict', site, demand);
};

/** Without a selector, a ReplicationController takes its template's labels. */
const replicationSelector: Constraint = (spec, validator) => {
  const wanted = membersOf(siteAt(spec, 'selector'));
  if (wanted.length > 0) return requireMatch(spec, wanted, [], validator);
  const isUnknown =
    fieldValue(spec.node, 'selector') === undefined ||
    fieldValueAt(spec.node, 'template', 'metadata', 'labels') === undefined;
  if (isUnknown || membersOf(siteAt(spec, 'template', 'metadata', 'labels')).length > 0) return;
  validator.refuse('missing', spec, '"spec" needs a "selector", or labels in its template');
};

const emptyTemplateFailsLater: Constraint = (template, validator) => {
  if (!template.node.get('spec')) failsLater(template, validator);
};

/** A claim template takes the place of the volumes of its name. */
const replacedByClaims: Constraint = (volumes, validator) => {
  const claims = claimTemplateNames(volumes);
  for (const volume of membersOf(volumes))
    if (claims?.has(volume.node.get('name')?.text ?? '') ?? true) unchecked(volume, validator);
};

const retention = oneOf('Retain', 'Delete');

const refuseRecreate = uncertain(
  'Recreate needs Kubernetes 1.37 with the feature gate StatefulSetRecreateStrategy.',
  oneOf('OnDelete', 'RollingUpdate'),
);

/** As a rule it was copied from a Deployment. Earlier releases' schemas refuse it by themselves. */
const recreateNeedsItsGate: Constraint = (site, validator) => {
  if (site.node.string !== 'Recreate' || !isAtLeast(validator, '1.37')) return;
  if (validator.context.release.chosen === undefined) refuseRecreate(site, validator);
  else validator.context.notChecked('type: Recreate, which needs the feature gate StatefulSetRecreateStrategy');
};

export const workloadTypes: TypeTable = {
  'apps.v1.Deployment': { spec: required },
  'apps.v1.StatefulSet': { spec: required },
  'apps.v1.DaemonSet': { spec: required },
  'apps.v1.ReplicaSet': { spec: required },
  'core.v1.ReplicationController': { spec: required },
  'apps.v1.DeploymentSpec': [
    controller,
    { replicas: notNegative, revisionHistoryLimit: notNegative },
    deadlineAfterReady,
  ],
  'apps.v1.DeploymentStrategy': when(is('type', 'Recreate'), { rollingUpdate: forbidden }),
  'apps.v1.RollingUpdateDeployment': [{ maxUnavailable: share, maxSurge: countOrPercent }, canRoll('Deployment')],
  'apps.v1.ReplicaSetSpec': [controller, { replicas: notNegative }],
  'core.v1.ReplicationControllerSpec': [
    { replicas: notNegative, minReadySeconds: notNegative, selector: labels },
    runsForever,
    replicationSelector,
  ],
  'apps.v1.DaemonSetSpec': [controller, { revisionHistoryLimit: notNegative }],
  'apps.v1.DaemonSetUpdateStrategy': when(is('type', UNSET, 'RollingUpdate'), {
    rollingUpdate: [{ maxUnavailable: share, maxSurge: share }, canRoll('DaemonSet')],
  }),
  'apps.v1.StatefulSetSpec': [
    controller,
    {
      replicas: notNegative,
      ordinals: { start: notNegative },
      persistentVolumeClaimRetentionPolicy: { whenDeleted: retention, whenScaled: retention },
      serviceName: [optional, since('1.33', dnsLabel)],
      // The controller sets the hostname and subdomain of each pod.
      template: [
        emptyTemplateFailsLater,
        { spec: [failsLater, { hostname: unchecked, subdomain: unchecked, volumes: replacedByClaims }] },
      ],
      volumeClaimTemplates: each(failsLater, { metadata: [required, { name: [required, dnsLabel] }] }),
    },
  ],
  'apps.v1.StatefulSetUpdateStrategy': [
    when(is('type', 'OnDelete'), { rollingUpdate: forbidden }),
    { type: recreateNeedsItsGate },
  ],
  'apps.v1.RollingUpdateStatefulSetStrategy': { partition: notNegative, maxUnavailable: [share, gated] },
  'apps.v1.ControllerRevision': { data: required, revision: [optional, notNegative] },
  'policy.v1.PodDisruptionBudget': [],
  'policy.v1.PodDisruptionBudgetSpec': [
    { minAvailable: share, maxUnavailable: share, unhealthyPodEvictionPolicy: notEmptyIfSet },
    atMostOne('minAvailable', 'maxUnavailable'),
  ],
};
