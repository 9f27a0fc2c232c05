# Written for Kubespray 2.26. requirements.yml has since moved on to 2.27.
kube_version: v1.30.4
kube_network_plugin: cilium
kube_proxy_mode: ipvs

kubeadm_patches:
  enabled: false
  source_dir: "{{ inventory_dir }}/patches"
  dest_dir: "{{ kube_config_dir }}/patches"
