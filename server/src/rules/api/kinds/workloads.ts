// Deployments, StatefulSets, DaemonSets, ReplicaSets and disruption budgets.
import type { Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import {
  alike,
  all,
  atMostAll,
  atMostOne,
  before,
  countOrPercent,
  dnsLabel,
  doubtfully,
  each,
  filled,
  forbidden,
  gated,
  is,
  isAtLeast,
  labels,
  membersOf,
  notNegative,
  numberOf,
  oneOf,
  optional,
  regardless,
  required,
  settingAt,
  settingOf,
  since,
  siteAt,
  unchecked,
  uncheckedAs,
  UNSET,
  when,
  type Constraint,
  type Judge,
  type Spec,
  type TypeTable,
} from '../vocabulary';
import { demandMatch, selectsItsTemplate, selectsSomething } from './selectors';
import { claimTemplateNames } from './volumes';

const DEFAULT_PROGRESS_DEADLINE = 600;

const runsForever = {
  template: [required, { spec: regardless({ restartPolicy: oneOf('Always'), activeDeadlineSeconds: forbidden }) }],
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
const share = all(countOrPercent, atMostAll);

/** Whether a count or percentage is zero; undefined if we cannot tell. */
function isZero(strategy: Node, name: string, byDefault: boolean, judge: Judge): boolean | undefined {
  const node = strategy.get(name);
  if (!node) return strategy.holdsUnknown || judge.isMisplaced(strategy, name) ? undefined : byDefault;
  if (node.number !== undefined) return node.number === 0;
  return /^\d+%$/.test(node.string ?? '') ? parseInt(node.text, 10) === 0 : undefined;
}

const blamed = (strategy: Site) => siteAt(strategy, 'maxUnavailable') ?? siteAt(strategy, 'maxSurge') ?? strategy;

const canMakeProgress =
  (surgesByDefault: boolean): Constraint =>
  (strategy, judge) => {
    if (
      !isZero(strategy.node, 'maxUnavailable', false, judge) ||
      !isZero(strategy.node, 'maxSurge', !surgesByDefault, judge)
    )
      return;
    judge.refuse('conflict', blamed(strategy), '"maxUnavailable" may not be 0 when "maxSurge" is 0');
  };

const surgesOrReplaces: Constraint = (strategy, judge) => {
  if (
    isZero(strategy.node, 'maxUnavailable', false, judge) !== false ||
    isZero(strategy.node, 'maxSurge', true, judge) !== false
  )
    return;
  judge.refuse(
    'conflict',
    siteAt(strategy, 'maxSurge')!,
    '"maxSurge" may not be set beside a non-zero "maxUnavailable" (1 by default)',
  );
};

const deadlineAfterReady: Constraint = (spec, judge) => {
  const [deadline, ready] = [
    numberOf(spec.node, 'progressDeadlineSeconds', DEFAULT_PROGRESS_DEADLINE),
    numberOf(spec.node, 'minReadySeconds', 0),
  ];
  if (deadline === undefined || ready === undefined || deadline > ready) return;
  const site = siteAt(spec, 'progressDeadlineSeconds') ?? siteAt(spec, 'minReadySeconds')!;
  judge.refuse(
    'conflict',
    site,
    `"progressDeadlineSeconds" (${deadline}) must be greater than "minReadySeconds" (${ready})`,
  );
};

/** Without a selector, a ReplicationController takes its template's labels. */
const replicationSelector: Constraint = (spec, judge) => {
  const wanted = membersOf(siteAt(spec, 'selector'));
  if (wanted.length > 0) return demandMatch(spec, wanted, [], judge);
  const isUnknown =
    settingOf(spec.node, 'selector') === undefined ||
    settingAt(spec.node, 'template', 'metadata', 'labels') === undefined;
  if (isUnknown || membersOf(siteAt(spec, 'template', 'metadata', 'labels')).length > 0) return;
  judge.refuse('missing', spec, '"spec" needs a "selector", or labels in its template');
};

const emptyTemplateFailsLater: Constraint = (template, judge) => {
  if (!template.node.get('spec')) failsLater(template, judge);
};

/** A claim template takes the place of the volumes of its name. */
const replacedByClaims: Constraint = (volumes, judge) => {
  const claims = claimTemplateNames(volumes);
  for (const volume of membersOf(volumes))
    if (claims?.has(volume.node.get('name')?.text ?? '') ?? true) unchecked(volume, judge);
};

const retention = oneOf('Retain', 'Delete');

const refuseRecreate = doubtfully(
  'Recreate needs Kubernetes 1.37 with the feature gate StatefulSetRecreateStrategy.',
  oneOf('OnDelete', 'RollingUpdate'),
);

/** As a rule it was copied from a Deployment. Earlier releases' schemas refuse it by themselves. */
const recreateNeedsItsGate: Constraint = (site, judge) => {
  if (site.node.string !== 'Recreate' || !isAtLeast(judge, '1.37')) return;
  if (judge.context.release.chosen === undefined) refuseRecreate(site, judge);
  else judge.context.notChecked('type: Recreate, which needs the feature gate StatefulSetRecreateStrategy');
};

export const workloadTypes: TypeTable = {
  ...alike(
    [
      'apps.v1.Deployment',
      'apps.v1.StatefulSet',
      'apps.v1.DaemonSet',
      'apps.v1.ReplicaSet',
      'core.v1.ReplicationController',
    ],
    {
      spec: required,
    },
  ),
  'apps.v1.DeploymentSpec': [
    controller,
    { replicas: notNegative, revisionHistoryLimit: notNegative },
    deadlineAfterReady,
  ],
  'apps.v1.DeploymentStrategy': when(is('type', 'Recreate'), { rollingUpdate: forbidden }),
  'apps.v1.RollingUpdateDeployment': [{ maxUnavailable: share, maxSurge: countOrPercent }, canMakeProgress(true)],
  'apps.v1.ReplicaSetSpec': [controller, { replicas: notNegative }],
  'core.v1.ReplicationControllerSpec': [
    { replicas: notNegative, minReadySeconds: notNegative, selector: labels },
    runsForever,
    replicationSelector,
  ],
  'apps.v1.DaemonSetSpec': [controller, { revisionHistoryLimit: notNegative }],
  'apps.v1.DaemonSetUpdateStrategy': when(is('type', UNSET, 'RollingUpdate'), {
    rollingUpdate: [{ maxUnavailable: share, maxSurge: share }, canMakeProgress(false), surgesOrReplaces],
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
    { minAvailable: share, maxUnavailable: share, unhealthyPodEvictionPolicy: filled },
    atMostOne('minAvailable', 'maxUnavailable'),
  ],
};
