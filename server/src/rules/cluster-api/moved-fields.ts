// The fields that have another place in v1beta2 than in v1beta1.
import type { Resource } from '../../kubernetes/resource';
import { onFirstUse } from '../../libraries';
import type { Node } from '../../text/tree';
import { kubeadmSpecOf, machineSpecOf } from './objects';

/** From the path in v1beta1 to the path in v1beta2, which is empty for a field that was dropped. */
export type Moves = Readonly<Record<string, string>>;

const tables = onFirstUse(() => {
  const timeouts = (from: string, to: string): Moves =>
    Object.fromEntries(['nodeDrainTimeout', 'nodeVolumeDetachTimeout', 'nodeDeletionTimeout'].map((name) => [from + name, `${to}deletion.${name}Seconds`]));
  const machines = { minReadySeconds: 'template.spec.minReadySeconds', machineNamingStrategy: 'machineNaming' };
  const topologyMember = { ...timeouts('', ''), machineHealthCheck: 'healthCheck' };
  return {
    machine: timeouts('', ''),
    topologyMember,
    topologyDeployment: { ...topologyMember, strategy: 'rollout.strategy' },
    kubeadm: {
      'clusterConfiguration.apiServer.timeoutForControlPlane': 'initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds',
      'joinConfiguration.discovery.timeout': 'joinConfiguration.timeouts.tlsBootstrapSeconds',
      'initConfiguration.bootstrapTokens[].ttl': 'initConfiguration.bootstrapTokens[].ttlSeconds',
      'clusterConfiguration.networking': '',
      'clusterConfiguration.kubernetesVersion': '',
      'clusterConfiguration.clusterName': '',
      useExperimentalRetryJoin: '',
    },
    byKind: new Map<string, Moves>([
      ['Cluster', { 'topology.class': 'topology.classRef.name', 'topology.classNamespace': 'topology.classRef.namespace', 'topology.rolloutAfter': '' }],
      ['KubeadmControlPlane', {
        ...timeouts('machineTemplate.', 'machineTemplate.spec.'),
        'machineTemplate.infrastructureRef': 'machineTemplate.spec.infrastructureRef',
        'machineTemplate.readinessGates': 'machineTemplate.spec.readinessGates',
        machineNamingStrategy: 'machineNaming',
        remediationStrategy: 'remediation',
        rolloutAfter: 'rollout.after',
        rolloutBefore: 'rollout.before',
        rolloutStrategy: 'rollout.strategy',
      }],
      ['MachineDeployment', { ...machines, strategy: 'rollout.strategy', rolloutAfter: 'rollout.after', progressDeadlineSeconds: '', revisionHistoryLimit: '' }],
      ['MachineSet', { ...machines, deletePolicy: 'deletion.order' }],
      ['MachinePool', { minReadySeconds: machines.minReadySeconds }],
      ['MachineHealthCheck', {
        maxUnhealthy: 'remediation.triggerIf.unhealthyLessThanOrEqualTo',
        unhealthyRange: 'remediation.triggerIf.unhealthyInRange',
        remediationTemplate: 'remediation.templateRef',
        nodeStartupTimeout: 'checks.nodeStartupTimeoutSeconds',
        unhealthyConditions: 'checks.unhealthyNodeConditions',
      }],
      ['ClusterClass', {
        'infrastructure.ref': 'infrastructure.templateRef',
        'controlPlane.ref': 'controlPlane.templateRef',
        'controlPlane.machineInfrastructure.ref': 'controlPlane.machineInfrastructure.templateRef',
        'workers.machineDeployments[].template.bootstrap.ref': 'workers.machineDeployments[].bootstrap.templateRef',
        'workers.machineDeployments[].template.infrastructure.ref': 'workers.machineDeployments[].infrastructure.templateRef',
      }],
    ]),
  };
});

/** The parts of an object in which something moved, each with its moves. */
export function movesIn(resource: Resource): [holder: Node, moves: Moves][] {
  const { root, kind = '' } = resource;
  const { byKind, machine, kubeadm, topologyMember, topologyDeployment } = tables();
  const parts: [Node | undefined, Moves][] = [
    [root.get('spec'), byKind.get(kind) ?? {}],
    [machineSpecOf(resource), machine],
    [kubeadmSpecOf(resource), kubeadm],
    [root.at('spec', 'topology', 'controlPlane'), topologyMember],
    ...root.select('spec.topology.workers.machineDeployments[]').map((entry): [Node, Moves] => [entry, topologyDeployment]),
  ];
  return parts.filter((part): part is [Node, Moves] => part[0] !== undefined);
}
