import type { Node } from '../../../text/tree';
import type { Resource } from '../../resource';
import { selectorOf } from '../../workloads/pods';
import { PODS, type Subject } from '../rows';

const RENAMED_IN = 'Pod */{Deployment,DaemonSet,StatefulSet,Job,CronJob}';
const DATA = { from: PODS, optional: 'optional', kustomize: { from: `${RENAMED_IN} */ReplicaSet PodTemplate` } };
const SETTING = { from: PODS, kustomize: { from: `${RENAMED_IN} ReplicationController` } };

const ENV = { ...DATA, use: 'env', effect: 'the container cannot start (CreateContainerConfigError)' } as const;
const VOLUME = {
  ...DATA,
  use: 'volume',
  keysAt: 'items[].key',
  effect: 'the pod cannot start (MountVolume.SetUp failed)',
} as const;
const ACCOUNT = {
  to: 'ServiceAccount',
  use: 'account',
  effect: 'no pod is made (error looking up service account)',
} as const;
export const SCALE = { to: '*', kindAt: 'kind', use: 'scale', effect: 'nothing is scaled (FailedGetScale)' } as const;
const CONTAINERS = '{initContainers,containers}[]';

/** A StatefulSet's claim template takes the place of the volume with its name. */
function isMounted(source: Node, { root }: Resource): boolean {
  const claims = root.select('spec.volumeClaimTemplates[].metadata.name');
  return !claims.some(({ text }) => text === source.parent?.get('name')?.text);
}

export const workloads: Subject = {
  clusterWide: 'PriorityClass RuntimeClass',
  passive: 'autoscaling.k8s.io/*',
  references: [
    { ...ENV, at: `${CONTAINERS}.env[].valueFrom.configMapKeyRef`, to: 'ConfigMap', keysAt: 'key' },
    { ...ENV, at: `${CONTAINERS}.env[].valueFrom.secretKeyRef`, to: 'Secret', keysAt: 'key' },
    { ...ENV, at: `${CONTAINERS}.envFrom[].configMapRef`, to: 'ConfigMap' },
    { ...ENV, at: `${CONTAINERS}.envFrom[].secretRef`, to: 'Secret' },
    { ...VOLUME, at: 'volumes[].{configMap,projected.sources[].configMap}', to: 'ConfigMap', when: isMounted },
    { ...VOLUME, at: 'volumes[].secret', nameAt: 'secretName', to: 'Secret', when: isMounted },
    { ...VOLUME, at: 'volumes[].projected.sources[].secret', to: 'Secret' },
    {
      ...SETTING,
      at: 'volumes[].persistentVolumeClaim',
      nameAt: 'claimName',
      to: 'PersistentVolumeClaim',
      when: isMounted,
      effect: 'the pod stays Pending (persistentvolumeclaim not found)',
    },
    {
      ...DATA,
      at: 'imagePullSecrets[]',
      to: 'Secret',
      use: 'pull',
      ifAbsent: 'harmless',
      effect: 'the image is pulled without these credentials (FailedToRetrieveImagePullSecret)',
    },
    { ...SETTING, ...ACCOUNT, nameAt: 'serviceAccountName' },
    { from: PODS, ...ACCOUNT, nameAt: 'serviceAccount', when: (spec) => !spec.get('serviceAccountName') },
    {
      ...SETTING,
      nameAt: 'priorityClassName',
      to: 'scheduling.k8s.io/PriorityClass',
      rule: 'cluster/missing-reference',
      effect: 'no pod is made (no PriorityClass with name)',
    },
    {
      from: PODS,
      nameAt: 'runtimeClassName',
      to: 'node.k8s.io/RuntimeClass',
      rule: 'cluster/missing-reference',
      effect: 'no pod is made (pod rejected: RuntimeClass)',
    },
    {
      from: 'apps/StatefulSet',
      at: 'spec',
      nameAt: 'serviceName',
      to: 'Service',
      use: 'dns',
      optional: true,
      effect: 'the pods get no DNS names',
      kustomize: true,
    },
    {
      ...SCALE,
      from: 'autoscaling/HorizontalPodAutoscaler',
      at: 'spec.scaleTargetRef',
      kustomize: { to: '*/{Deployment,ReplicationController,ReplicaSet,StatefulSet}' },
    },
    { ...SCALE, from: 'autoscaling.k8s.io/VerticalPodAutoscaler', at: 'spec.targetRef' },
    { from: 'ServiceAccount', at: 'imagePullSecrets[]', to: 'Secret', kustomize: true },
    {
      from: 'serving.knative.dev/Service',
      at: 'spec.template.spec.containers[].env[].valueFrom.secretKeyRef',
      to: 'Secret',
      kustomize: true,
    },
  ],
  selectors: [
    {
      from: 'Service',
      at: 'spec.selector',
      selects: 'pods',
      portsAt: 'spec.ports[].targetPort',
      when: (_labels, service) => selectorOf(service) !== undefined,
    },
    {
      from: 'policy/PodDisruptionBudget',
      at: 'spec.selector.matchLabels',
      selects: 'pods',
      effect: 'no pod is protected from eviction',
    },
  ],
};
