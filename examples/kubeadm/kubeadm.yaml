# Three faults: the pods share addresses with the Services, the audit policy is not mounted, and v1beta4 wants a list of arguments.
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.0
controlPlaneEndpoint: api.example.com:6443
networking:
  podSubnet: 10.100.0.0/16
apiServer:
  extraArgs:
    - name: audit-policy-file
      value: /etc/kubernetes/audit.yaml
scheduler:
  extraArgs:
    bind-address: 0.0.0.0 # for Prometheus
