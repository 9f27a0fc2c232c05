// What the Cluster API rules share.
import { referencesJudgedBy, referencesOf } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace, type Match, type Scope } from '../../kubernetes/scope/scope';
import type { Node } from '../../text/tree';
import { resourceRule, type ResourceContext, type ResourceRule } from '../rule';
import { mayHaveOtherFields } from '../shared/fields';

export const GROUP = 'cluster.x-k8s.io';
export const CLUSTER_NAME_LABEL = `${GROUP}/cluster-name`;

export const MACHINE_GROUPS = ['MachineDeployment', 'MachineSet', 'MachinePool'];
/** Where each kind holds kubeadm's configurations. */
const KUBEADM_SPECS = new Map([
  ['KubeadmControlPlane', 'spec.kubeadmConfigSpec'],
  ['KubeadmControlPlaneTemplate', 'spec.template.spec.kubeadmConfigSpec'],
  ['KubeadmConfig', 'spec'],
  ['KubeadmConfigTemplate', 'spec.template.spec'],
]);
export const KUBEADM_KINDS = [...KUBEADM_SPECS.keys()];
export const CORE_KINDS = [
  'Cluster',
  'ClusterClass',
  'Machine',
  'MachineHealthCheck',
  'ClusterResourceSet',
  ...MACHINE_GROUPS,
  ...KUBEADM_KINDS,
];

const CORE_GROUPS = /^((controlplane|bootstrap|addons|exp)\.)?cluster\.x-k8s\.io$/;

/** Other operators have kinds named Cluster and Machine too. */
export function clusterApiRule(rule: Omit<ResourceRule, 'subject'>): ResourceRule {
  return resourceRule({
    ...rule,
    check(context: ResourceContext) {
      if (CORE_GROUPS.test(context.resource.group ?? '')) rule.check(context);
    },
  });
}

export function kubeadmSpecOf({ root, kind = '' }: Resource): Node | undefined {
  const path = KUBEADM_SPECS.get(kind);
  return path === undefined ? undefined : root.select(path)[0];
}

/** What describes one machine. */
export function machineSpecOf({ root, kind = '' }: Resource): Node | undefined {
  if (kind === 'Machine') return root.get('spec');
  return MACHINE_GROUPS.includes(kind) ? root.at('spec', 'template', 'spec') : undefined;
}

/** The references to other objects, in either API version's place. */
export function objectReferencesOf(resource: Resource): Node[] {
  return referencesJudgedBy(resource, 'cluster-api/reference').flatMap(({ holder, kindNode }) =>
    kindNode ? holder : [],
  );
}

export function findCluster(scope: Scope, name: string, namespace?: string): Match {
  return scope.find({ kind: 'Cluster', group: GROUP, name, namespace });
}

export function clusterLabelOf({ root }: Resource): string | undefined {
  return root.at('metadata', 'labels', CLUSTER_NAME_LABEL)?.string;
}

export function controlPlanesOf(cluster: Resource, scope: Scope): readonly Resource[] {
  const link = referencesOf(cluster).find(({ kind }) => kind === 'KubeadmControlPlane');
  return link ? scope.find({ ...link, group: undefined }).resources : [];
}

/** Without a control plane provider, the KubeadmConfigs of plain Machines configure the cluster. */
export function plainConfigsOf(cluster: Resource, scope: Scope): readonly Resource[] {
  const configuresIt = (config: Resource) =>
    mayShareNamespace(config, cluster.namespace) &&
    config.root.at('spec', 'clusterConfiguration', 'etcd') !== undefined &&
    clusterNameOfConfig(config, scope) === cluster.name;
  return cluster.root.at('spec', 'controlPlaneRef') ? [] : scope.ofKind('KubeadmConfig', configuresIt).resources;
}

/** By a KubeadmConfig's label, or by the Machine that it bootstraps. */
export function clusterNameOfConfig(config: Resource, scope: Scope): string | undefined {
  const { name, namespace } = config;
  const usesIt = (machine: Resource) =>
    mayShareNamespace(machine, namespace) && machine.root.at('spec', 'bootstrap', 'configRef', 'name')?.text === name;
  const [machine] = clusterLabelOf(config) ? [] : scope.ofKind('Machine', usesIt).resources;
  return machine ? (machine.root.at('spec', 'clusterName')?.string ?? clusterLabelOf(machine)) : clusterLabelOf(config);
}

/** Whether a control plane has its etcd on its own machines or outside; undefined if that is unknown. */
export function etcdOf(controlPlane: Resource): 'stacked' | 'external' | undefined {
  let node = controlPlane.root;
  const spec = KUBEADM_SPECS.get(controlPlane.kind ?? '') ?? 'spec';
  for (const name of [...spec.split('.'), 'clusterConfiguration', 'etcd', 'external']) {
    const next = node.get(name);
    if (!next) return mayHaveOtherFields(node) ? undefined : 'stacked';
    node = next;
  }
  return node.isUnknown ? undefined : 'external';
}
