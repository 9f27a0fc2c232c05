# Three faults: a reference in the manner of v1beta1, an even number of etcd members, and a kubeconfig that the controllers cannot see.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: shop
  namespace: fleet
spec:
  controlPlaneRef:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    name: shop-control-plane
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: shop-control-plane
  namespace: fleet
spec:
  replicas: 2
  version: v1.34.0
  machineTemplate:
    spec:
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: DockerMachineTemplate
        name: shop-control-plane
---
apiVersion: v1
kind: Secret
metadata:
  name: shop-kubeconfig
  namespace: fleet
type: cluster.x-k8s.io/secret
data:
  value: ${KUBECONFIG_BASE64}
