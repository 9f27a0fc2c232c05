import type { Subject } from '../rows';

const GROUP = 'cluster.x-k8s.io';
const CONTROL_PLANE = `controlplane.${GROUP}/KubeadmControlPlane`;
const MACHINE_GROUPS = `${GROUP}/Machine{Deployment,Set,Pool} exp.${GROUP}/MachinePool`;
const OF_MACHINE = '{infrastructureRef,bootstrap.configRef}';

const JUDGED = { rule: 'cluster-api/reference', effect: 'the object is accepted, and no machine is made' } as const;
const OBJECT = { ...JUDGED, to: '*', kindAt: 'kind', groupAt: 'apiGroup apiVersion', ifAbsent: 'add-on' } as const;

export const clusterApi: Subject = {
  references: [
    { ...OBJECT, from: `${GROUP}/Cluster`, at: 'spec.{controlPlaneRef,infrastructureRef}' },
    { ...OBJECT, from: CONTROL_PLANE, at: 'spec.{machineTemplate,machineTemplate.spec}.infrastructureRef' },
    { ...OBJECT, from: `${GROUP}/Machine`, at: `spec.${OF_MACHINE}` },
    { ...OBJECT, from: MACHINE_GROUPS, at: `spec.template.spec.${OF_MACHINE}` },
    {
      ...JUDGED,
      from: `${GROUP}/{Machine,MachineHealthCheck} ${MACHINE_GROUPS}`,
      at: 'spec',
      nameAt: 'clusterName',
      to: `${GROUP}/Cluster`,
      ifAbsent: 'ignored',
    },
    {
      from: `addons.${GROUP}/ClusterResourceSet`,
      at: 'spec.resources[]',
      to: 'ConfigMap Secret',
      kindAt: 'kind',
      rule: 'cluster-api/resource-set',
      ifAbsent: 'ignored',
      effect: 'it is applied to no cluster',
    },
  ],
};
