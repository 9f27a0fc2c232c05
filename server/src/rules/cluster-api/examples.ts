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
