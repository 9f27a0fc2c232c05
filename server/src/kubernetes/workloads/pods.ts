import type { Node } from '../../text/tree';
import type { Resource } from '../resource';

export type Label = readonly [key: string, value: string];

const TEMPLATE = ['spec', 'template'];
export const TEMPLATE_PATHS: ReadonlyMap<string, readonly string[]> = new Map([
  ['Pod', []],
  ['PodTemplate', ['template']],
  ['CronJob', ['spec', 'jobTemplate', ...TEMPLATE]],
  ...['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController', 'Job'].map(
    (kind): [string, string[]] => [kind, TEMPLATE],
  ),
]);

/** The name of a container follows. */
export const APPARMOR_ANNOTATION_PREFIX = 'container.apparmor.security.beta.kubernetes.io/';

export const WORKLOAD_KINDS: readonly string[] = [...TEMPLATE_PATHS.keys()];

/** The kinds whose pods a Service usually stands in front of. */
export const SERVING_KINDS = [
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'Pod',
  'ReplicaSet',
  'ReplicationController',
  'Rollout',
  'DeploymentConfig',
];

const JOBS = ['Job', 'CronJob'];

/** The labels that controllers put on their pods, with the kinds whose controllers do. */
const CONTROLLER_LABELS = new Map([
  ['pod-template-hash', ['Deployment']],
  ['rollouts-pod-template-hash', ['Rollout']],
  ['controller-revision-hash', ['StatefulSet', 'DaemonSet']],
  ['pod-template-generation', ['DaemonSet']],
  ['statefulset.kubernetes.io/pod-name', ['StatefulSet']],
  ['apps.kubernetes.io/pod-index', ['StatefulSet']],
  ['job-name', JOBS],
  ['controller-uid', JOBS],
  ['batch.kubernetes.io/job-name', JOBS],
  ['batch.kubernetes.io/controller-uid', JOBS],
  ['batch.kubernetes.io/job-completion-index', JOBS],
  ['deploymentconfig', ['DeploymentConfig']],
]);

/** The `metadata` and `spec` of the pods that an object makes, for custom workloads too. */
export function podTemplateOf({ root, kind = '' }: Resource): Node | undefined {
  const path = TEMPLATE_PATHS.get(kind);
  if (path) return root.at(...path);
  const template = root.get('spec')?.get('template');
  return template?.get('spec')?.get('containers') ? template : undefined;
}

/** Init containers first. None, if there is no pod template. */
export function containersOf(template: Node | undefined): Node[] {
  return template ? [...template.select('spec.initContainers[]'), ...template.select('spec.containers[]')] : [];
}

export function podLabelsOf(workload: Resource): Node | undefined {
  return podTemplateOf(workload)?.get('metadata')?.get('labels');
}

/** The one of some labels that the fewest other objects are likely to have. */
export function rarestLabelOf(labels: readonly Label[]): Label | undefined {
  return labels.find(([key]) => key === 'app' || key.endsWith('/name')) ?? labels[0];
}

export function kindsAddingLabel(key: string): readonly string[] | undefined {
  return CONTROLLER_LABELS.get(key);
}

/** Whether some of the labels on a workload's pods cannot be read. */
export function hasUnknownLabels(workload: Resource): boolean {
  const template = podTemplateOf(workload);
  if (workload.isUnreadable) return template !== undefined || TEMPLATE_PATHS.has(workload.kind ?? '');
  const metadata = template?.get('metadata');
  return template?.isUnknown === true || metadata?.isUnknown === true || metadata?.get('labels')?.holdsUnknown === true;
}

/** Whether some pod of a workload may have a label, its controller's own included. */
export function mayCarry(workload: Resource, [key, value]: Label): boolean {
  const labels = podLabelsOf(workload);
  const own = labels?.get(key);
  if (own) return own.isUnknown || own.text === value;
  if (CONTROLLER_LABELS.get(key)?.includes(workload.kind ?? '')) return fitsControllerLabel(workload, key, value);
  return workload.isUnreadable || (labels?.kind === 'map' ? labels.hasUnknownKey : hasUnknownLabels(workload));
}

function fitsControllerLabel({ kind, name }: Resource, key: string, value: string): boolean {
  if (name === undefined || !key.endsWith('-name')) return true;
  return kind === 'Job' ? value === name : value.replace(/-\d+$/, '') === name && value !== name;
}

/** The labels by which a Service picks its pods, unless it picks none or some are unknown. */
export function selectorOf({ root, group, kind }: Resource): Label[] | undefined {
  const selector = kind === 'Service' && group === '' ? root.at('spec', 'selector') : undefined;
  if (!selector?.fields.length || root.at('spec', 'type')?.text === 'ExternalName') return undefined;
  if (selector.fields.some((label) => label.hasUnknownName || label.string === undefined)) return undefined;
  return selector.fields.map(({ name, text }) => [name, text]);
}

/** Containers and sidecars, but not the init containers that end before those start. */
export function runningContainersOf(template: Node): Node[] {
  return [
    ...template.select('spec.containers[]'),
    ...template.select('spec.initContainers[]').filter((container) => container.get('restartPolicy')),
  ];
}
