import { objectExample } from '../shared/examples';

/** A Cluster, for the examples of the rules about its Secrets. */
export const CLUSTER = `
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: Cluster
  metadata:
    name: shop
  spec:
    controlPlaneRef:
      apiGroup: controlplane.cluster.x-k8s.io
      kind: KubeadmControlPlane
      name: shop`;

const V1BETA2 = 'cluster.x-k8s.io/v1beta2';

export const clusterExample = objectExample('cluster.yaml', V1BETA2, 'Cluster', 'shop');
export const workersExample = objectExample('workers.yaml', V1BETA2, 'MachineDeployment', 'shop-workers');
export const controlPlaneExample = objectExample(
  'control-plane.yaml',
  `controlplane.${V1BETA2}`,
  'KubeadmControlPlane',
  'shop',
);
