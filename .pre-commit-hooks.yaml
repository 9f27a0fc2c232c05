- id: kubeproof
  name: kubeproof
  description: Check Kubernetes manifests, certificates and Ansible inventories.
  entry: kubeproof check
  language: node
  files: (?i)\.(ya?ml|json|ini|ign|tpl)$|(^|/)(group_vars|host_vars)/|(^|/)(hosts|inventory|kubeconfig)$
  require_serial: true
