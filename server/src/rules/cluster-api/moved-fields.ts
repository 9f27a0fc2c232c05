// The fields that have another place in v1beta2 than in v1beta1.
import type { Resource } from '../../kubernetes/resource';
import { onFirstUse } from '../../libraries';
import type { Node } from '../../text/tree';
import { kubeadmSpecOf } from './objects';

/** From the path in v1beta1 to the path in v1beta2, which is empty for a field that was dropped. */
export type Moves = Readonly<Record<string, string>>;

/** By kind, and then by the path of the map that holds them. */
const tables = onFirstUse((): Readonly<Record<string, Readonly<Record<string, Moves>>>> => {
  const machines = { minReadySeconds: 'template.spec.minReadySeconds', machineNamingStrategy: 'machineNaming' };
  const controlPlane = {
    ...timeouts('machineTemplate.', 'machineTemplate.spec.'),
    'machineTemplate.infrastructureRef': 'machineTemplate.spec.infrastructureRef',
    'machineTemplate.readinessGates': 'machineTemplate.spec.readinessGates',
    'machineTemplate.taints': 'machineTemplate.spec.taints',
    machineNamingStrategy: 'machineNaming',
    remediationStrategy: 'remediation',
    rolloutAfter: 'rollout.after',
    rolloutBefore: 'rollout.before',
    rolloutStrategy: 'rollout.strategy',
  };
  const member = { ...timeouts(), machineHealthCheck: 'healthCheck' };
  const topologyMember = { ...member, 'variables.overrides[].definitionFrom': '' };
  const classMember = { ...member, namingStrategy: 'naming' };
  const workerClass = {
    ...classMember,
    'template.bootstrap.ref': 'bootstrap.templateRef',
    'template.infrastructure.ref': 'infrastructure.templateRef',
  };
  return {
    Cluster: {
      'spec.topology': {
        class: 'classRef.name',
        classNamespace: 'classRef.namespace',
        rolloutAfter: '',
        'variables[].definitionFrom': '',
      },
      'spec.topology.controlPlane': topologyMember,
      'spec.topology.workers.machineDeployments[]': { ...topologyMember, strategy: 'rollout.strategy' },
      'spec.topology.workers.machinePools[]': topologyMember,
    },
    ClusterClass: {
      spec: {
        'infrastructure.ref': 'infrastructure.templateRef',
        infrastructureNamingStrategy: 'infrastructure.naming',
      },
      'spec.controlPlane': {
        ...classMember,
        ref: 'templateRef',
        'machineInfrastructure.ref': 'machineInfrastructure.templateRef',
      },
      'spec.workers.machineDeployments[]': { ...workerClass, strategy: 'rollout.strategy' },
      'spec.workers.machinePools[]': workerClass,
      'spec.patches[].external': {
        generateExtension: 'generatePatchesExtension',
        validateExtension: 'validateTopologyExtension',
      },
      'spec.variables[]': { metadata: 'deprecatedV1Beta1Metadata' },
    },
    KubeadmControlPlane: { spec: controlPlane },
    KubeadmControlPlaneTemplate: { 'spec.template.spec': controlPlane },
    Machine: { spec: timeouts() },
    MachineDeployment: {
      spec: {
        ...machines,
        strategy: 'rollout.strategy',
        rolloutAfter: 'rollout.after',
        progressDeadlineSeconds: '',
        revisionHistoryLimit: '',
      },
      'spec.template.spec': timeouts(),
    },
    MachineSet: { spec: { ...machines, deletePolicy: 'deletion.order' }, 'spec.template.spec': timeouts() },
    MachinePool: { spec: { minReadySeconds: machines.minReadySeconds }, 'spec.template.spec': timeouts() },
    MachineHealthCheck: {
      spec: {
        maxUnhealthy: 'remediation.triggerIf.unhealthyLessThanOrEqualTo',
        unhealthyRange: 'remediation.triggerIf.unhealthyInRange',
        remediationTemplate: 'remediation.templateRef',
        nodeStartupTimeout: 'checks.nodeStartupTimeoutSeconds',
        unhealthyConditions: 'checks.unhealthyNodeConditions',
        unhealthyMachineConditions: 'checks.unhealthyMachineConditions',
      },
    },
  };
});

const KUBEADM_MOVES: Moves = {
  'clusterConfiguration.apiServer.timeoutForControlPlane':
    'initConfiguration.timeouts.controlPlaneComponentHealthCheckSeconds',
  'joinConfiguration.discovery.timeout': 'joinConfiguration.timeouts.tlsBootstrapSeconds',
  'initConfiguration.bootstrapTokens[].ttl': 'initConfiguration.bootstrapTokens[].ttlSeconds',
  'clusterConfiguration.networking': '',
  'clusterConfiguration.kubernetesVersion': '',
  'clusterConfiguration.clusterName': '',
  '*.apiVersion': '',
  '*.kind': '',
  useExperimentalRetryJoin: '',
};

/** The parts of an object in which something moved, each with its moves. */
export function movesIn(resource: Resource): [holder: Node, moves: Moves][] {
  const byPath = Object.entries(tables()[resource.kind ?? ''] ?? {});
  const own = byPath.flatMap(([path, moves]) =>
    resource.root.select(path).map((holder): [Node, Moves] => [holder, moves]),
  );
  const kubeadm = kubeadmSpecOf(resource);
  return kubeadm ? [...own, [kubeadm, KUBEADM_MOVES]] : own;
}

function timeouts(from = '', to = ''): Moves {
  const names = ['nodeDrainTimeout', 'nodeVolumeDetachTimeout', 'nodeDeletionTimeout'];
  return Object.fromEntries(names.map((name) => [from + name, `${to}deletion.${name}Seconds`]));
}
