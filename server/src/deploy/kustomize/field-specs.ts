// Where Kustomize puts labels, namespaces and the like, and which fields it knows to hold another object's name.
import { onFirstUse } from '../../libraries';
import type { Node } from '../../text/tree';
import type { Identity } from './object';
import { itemsAt, textAt } from './trees';

/** Empty parts match any. */
export interface KindFilter {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
}

export interface FieldSpec extends KindFilter {
  readonly steps: readonly string[];
  readonly create: boolean;
  /** For a name reference, what it names. */
  readonly target?: KindFilter;
}

const PURPOSES = [
  'commonLabels',
  'templateLabels',
  'commonAnnotations',
  'namespace',
  'namePrefix',
  'nameSuffix',
  'images',
  'replicas',
  'nameReference',
] as const;
export type Purpose = (typeof PURPOSES)[number];

/** What `configurations` files add. */
export type Configuration = readonly (readonly [Purpose, FieldSpec])[];

export function appliesTo(filter: KindFilter, { group, version, kind }: Identity): boolean {
  return (
    (!filter.kind || filter.kind === kind) &&
    (!filter.group || filter.group === group) &&
    (!filter.version || filter.version === version)
  );
}

export function specsFor(purpose: Purpose, configuration: Configuration): readonly FieldSpec[] {
  const own = builtInSpecs()[purpose];
  const added = new Map(
    configuration.filter(([its]) => its === purpose).map(([, spec]) => [JSON.stringify(spec), spec]),
  );
  const isNew = (spec: FieldSpec) => spec.target !== undefined || !own.some((builtIn) => covers(builtIn, spec));
  return added.size === 0 ? own : [...own, ...[...added.values()].filter(isNew)];
}

function covers({ kind, steps }: FieldSpec, other: FieldSpec): boolean {
  return (!kind || kind === other.kind) && steps.join() === other.steps.join();
}

export function readConfiguration(root: Node): Configuration {
  const readReferences = (entry: Node) =>
    itemsAt(entry, 'fieldSpecs').map((spec) => ({ ...readSpec(spec), target: readFilter(entry) }));
  return PURPOSES.flatMap((purpose) => {
    const entries = itemsAt(root, purpose);
    const read: FieldSpec[] = purpose === 'nameReference' ? entries.flatMap(readReferences) : entries.map(readSpec);
    return read.map((spec) => [purpose, spec] as const);
  });
}

export function readSpec(node: Node): FieldSpec {
  return { ...readFilter(node), steps: stepsOf(textAt(node, 'path')), create: node.get('create')?.boolean === true };
}

function readFilter(node: Node): KindFilter {
  return { group: textAt(node, 'group'), version: textAt(node, 'version'), kind: textAt(node, 'kind') };
}

function stepsOf(path: string): string[] {
  return path
    .replace(/^\//, '')
    .split(/(?<!\\)\//)
    .map((step) => step.replaceAll('\\/', '/'));
}

/** A kind is written `Kind`, `group/Kind` or, in the core group, `v1/Kind`. */
function filterOf(written: string): KindFilter {
  const [kind = '', before = ''] = written.split('/').reverse();
  return { kind, group: before === 'v1' ? '' : before, version: before === 'v1' ? before : '' };
}

/** Every path in every kind; both are lists with spaces between. */
export function specs(kinds: string, paths: string, create = false): FieldSpec[] {
  return kinds
    .split(' ')
    .flatMap((kind) => paths.split(' ').map((path) => ({ ...filterOf(kind), steps: stepsOf(path), create })));
}

/** Every path below every parent. */
function below(parents: string, paths: string): string {
  return parents
    .split(' ')
    .flatMap((parent) => paths.split(' ').map((path) => `${parent}/${path}`))
    .join(' ');
}

export const claimTemplateLabels = () => specs('apps/StatefulSet', 'spec/volumeClaimTemplates[]/metadata/labels', true);

const builtInSpecs = onFirstUse((): Record<Purpose, readonly FieldSpec[]> => {
  const metadata = (field: string, statefulSet: string) => [
    ...specs('', `metadata/${field}`, true),
    ...specs(
      `v1/ReplicationController Deployment ReplicaSet DaemonSet ${statefulSet} batch/Job`,
      `spec/template/metadata/${field}`,
      true,
    ),
    ...specs(
      'batch/CronJob',
      `spec/jobTemplate/metadata/${field} spec/jobTemplate/spec/template/metadata/${field}`,
      true,
    ),
  ];
  const terms =
    'preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm requiredDuringSchedulingIgnoredDuringExecution';
  const placement = below(
    'spec/template/spec',
    `${below('affinity/podAffinity affinity/podAntiAffinity', terms)} topologySpreadConstraints`,
  );
  const templateLabels = [...metadata('labels', 'apps/StatefulSet'), ...claimTemplateLabels()];
  return {
    templateLabels,
    commonLabels: [
      ...templateLabels,
      ...specs('v1/Service v1/ReplicationController', 'spec/selector', true),
      ...specs('Deployment ReplicaSet DaemonSet apps/StatefulSet', 'spec/selector/matchLabels', true),
      ...specs('apps/Deployment apps/StatefulSet', below(placement, 'labelSelector/matchLabels')),
      ...specs('batch/Job policy/PodDisruptionBudget', 'spec/selector/matchLabels'),
      ...specs('batch/CronJob', 'spec/jobTemplate/spec/selector/matchLabels'),
      ...specs(
        'networking.k8s.io/NetworkPolicy',
        below('spec spec/ingress/from spec/egress/to', 'podSelector/matchLabels'),
      ),
    ],
    commonAnnotations: metadata('annotations', 'StatefulSet'),
    namespace: [
      ...specs('Namespace', 'metadata/name', true),
      ...specs('apiregistration.k8s.io/APIService', 'spec/service/namespace', true),
      ...specs(
        'apiextensions.k8s.io/CustomResourceDefinition',
        'spec/conversion/webhook/clientConfig/service/namespace',
      ),
    ],
    namePrefix: specs('', 'metadata/name'),
    nameSuffix: specs('', 'metadata/name'),
    images: specs('', 'spec/volumes[]/image/reference spec/template/spec/volumes[]/image/reference'),
    replicas: specs('Deployment ReplicationController ReplicaSet StatefulSet', 'spec/replicas', true),
    nameReference: nameReferences(),
  };
});

function nameReferences(): FieldSpec[] {
  const to = (targets: string, ...places: FieldSpec[][]) =>
    targets.split(' ').flatMap((target) => places.flat().map((spec) => ({ ...spec, target: filterOf(target) })));
  const inPods = (paths: string, otherKind: string) => [
    ...specs('Pod', below('spec', paths)),
    ...specs(`Deployment DaemonSet StatefulSet Job ${otherKind}`, below('spec/template/spec', paths)),
    ...specs('CronJob', below('spec/jobTemplate/spec/template/spec', paths)),
  ];
  const readers = (source: string, more: string) => {
    const inContainer = `env/valueFrom/${source}KeyRef/name envFrom/${source}Ref/name`;
    const paths = `${below('containers initContainers', inContainer)} volumes/projected/sources/${source}/name ${more}`;
    return [
      ...inPods(paths, 'ReplicaSet'),
      ...specs('PodTemplate', below('template/spec', paths)),
      ...specs('Role ClusterRole', 'rules/resourceNames'),
    ];
  };
  const nginx = 'metadata/annotations/nginx.ingress.kubernetes.io\\';
  const [rbac, admission] = ['rbac.authorization.k8s.io', 'admissionregistration.k8s.io'];
  const bindings = `${rbac}/RoleBinding ${rbac}/ClusterRoleBinding`;
  return [
    ...to(
      'Deployment ReplicationController ReplicaSet StatefulSet',
      specs('HorizontalPodAutoscaler', 'spec/scaleTargetRef/name'),
    ),
    ...to('v1/ConfigMap', readers('configMap', 'volumes/configMap/name')),
    ...to(
      'v1/ConfigMap',
      specs('Node', 'spec/configSource/configMap'),
      specs('Ingress', `${nginx}/fastcgi-params-configmap`),
    ),
    ...to(
      'v1/Secret',
      readers('secret', 'volumes/secret/secretName imagePullSecrets/name'),
      specs(
        'Ingress',
        `spec/tls/secretName metadata/annotations/ingress.kubernetes.io\\/auth-secret ${below(nginx, 'auth-secret auth-tls-secret')}`,
      ),
      specs('ServiceAccount', 'imagePullSecrets/name'),
      specs('StorageClass', below('parameters', 'secretName adminSecretName userSecretName secretRef')),
      specs('serving.knative.dev/Service', 'spec/template/spec/containers/env/valueFrom/secretKeyRef/name'),
      specs('PersistentVolume', 'spec/azureFile/secretName'),
    ),
    ...to(
      'v1/Service',
      specs('apps/StatefulSet', 'spec/serviceName'),
      specs(
        'Ingress',
        `${below('spec/rules/http/paths/backend', 'serviceName service/name')} spec/backend/serviceName spec/defaultBackend/service/name`,
      ),
      specs('apiregistration.k8s.io/APIService', 'spec/service/name'),
      specs(
        below(admission, 'ValidatingWebhookConfiguration MutatingWebhookConfiguration'),
        'webhooks/clientConfig/service',
      ),
    ),
    ...to(`${rbac}/Role`, specs(`${rbac}/RoleBinding`, 'roleRef/name')),
    ...to(`${rbac}/ClusterRole`, specs(bindings, 'roleRef/name')),
    ...to('v1/ServiceAccount', specs(bindings, 'subjects'), inPods('serviceAccountName', 'ReplicationController')),
    ...to('v1/PersistentVolumeClaim', inPods('volumes/persistentVolumeClaim/claimName', 'ReplicationController')),
    ...to(
      'v1/PersistentVolume',
      specs('PersistentVolumeClaim', 'spec/volumeName'),
      specs('ClusterRole', 'rules/resourceNames'),
    ),
    ...to(
      'storage.k8s.io/StorageClass',
      specs('PersistentVolume PersistentVolumeClaim', 'spec/storageClassName'),
      specs('StatefulSet', 'spec/volumeClaimTemplates/spec/storageClassName'),
    ),
    ...to('scheduling.k8s.io/PriorityClass', inPods('priorityClassName', 'ReplicationController')),
    ...to(
      `${admission}/ValidatingAdmissionPolicy`,
      specs(`${admission}/ValidatingAdmissionPolicyBinding`, 'spec/policyName'),
    ),
  ];
}
