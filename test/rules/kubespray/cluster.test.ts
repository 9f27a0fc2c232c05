import { conflict } from '../../../server/src/rules/kubespray/conflict';
import { emptyGroup } from '../../../server/src/rules/kubespray/empty-group';
import { etcdCount } from '../../../server/src/rules/kubespray/etcd-count';
import { hostName } from '../../../server/src/rules/kubespray/host-name';
import { missingVariable } from '../../../server/src/rules/kubespray/missing-variable';
import { networkRange } from '../../../server/src/rules/kubespray/network-range';
import { outsideCluster } from '../../../server/src/rules/kubespray/outside-cluster';
import { cluster, HOSTS, hosts, VARS } from '../../support/inventories';
import { testRule } from '../../support/rule-tester';

const STACKED = '[kube_control_plane]\na\n[etcd]\na\n';
const KUBEADM = { files: { 'group_vars/all.yml': 'etcd_deployment_type: kubeadm\n' } };
const VAULT = { files: { 'group_vars/all.yml': '$ANSIBLE_VAULT;1.1;AES256\n31\n' } };

testRule(emptyGroup, {
  'leaves an inventory alone whose one known group serves the playbook beside it': {
    files: {
      'hosts.ini': '[kube_control_plane]\na\n[workers]\nb\n',
      'tune.yml': '- hosts: kube_control_plane\n  tasks: []\n',
    },
  },
  'leaves the inventory of another distribution alone': {
    files: {
      'hosts.ini': '[kube_control_plane]\na\n[kube_node]\nb\n[k3s_cluster:children]\nkube_control_plane\nkube_node\n',
    },
  },
  'finds an empty control plane': hosts('2.28.0', '[«kube_control_plane»]\n[etcd]\na\n[kube_node]\na\n'),
  'renames a misspelt one': hosts('2.28.0', '[«kube_controlplane»]\na\n[etcd]\na\n[kube_node]\na\n', {
    fixed: { 'inventory.ini': `${STACKED}[kube_node]\na\n` },
  }),
  'finds etcd missing': hosts('2.28.0', '[«kube_control_plane»]\na\n', { message: /etcd, which is missing/ }),
  'lets kubeadm run etcd': hosts('2.28.0', '[kube_control_plane]\na\n', KUBEADM),
  'wants k8s_cluster up to 2.26': hosts('2.26.0', STACKED.replace('kube_control_plane', '«$&»'), {
    message: /k8s_cluster/,
  }),
  'wants a node up to 2.25.0': hosts('2.25.0', `${STACKED}[«kube_node»]\n[k8s_cluster:children]\nkube_control_plane\n`),
  'wants neither from 2.27': hosts('2.27.0', STACKED),
  'is quiet about a sample with no hosts': hosts('2.28.0', '[kube_control_plane]\n[etcd]\n'),
  'joins the files of a folder': hosts('2.28.0', '[kube_node]\nb\n', { files: { 'control.ini': STACKED } }),
});

testRule(outsideCluster, {
  'renames an old group that no longer works': hosts('2.28.0', `${STACKED}[«kube-node»]\nb\n`, {
    severity: 'warning',
    fixed: { 'inventory.ini': `${STACKED}[kube_node]\nb\n` },
  }),
  'only notes old names that work': hosts(
    '2.26.0',
    '[«kube-master»]\na\n[etcd]\na\n[«k8s-cluster»:children]\nkube-master\n',
    { severity: 'info' },
  ),
  'finds a part left out of k8s_cluster': hosts(
    '2.26.0',
    `${STACKED}[«kube_node»]\nb\n[k8s_cluster:children]\nkube_control_plane\n`,
    {
      message: /"b" is not/,
    },
  ),
  'finds a misspelt node group': hosts('2.28.0', `${STACKED}[«kube_nodes»]\nb\n`),
  "finds workers under another installer's name": hosts('2.28.0', `${STACKED}[«workers»]\nb\n`, {
    message: /kube_node/,
  }),
  'takes that name for hosts within the cluster': hosts('2.28.0', `${STACKED}[nodes]\na\n`),
  "leaves the owner's groups": hosts('2.28.0', `${HOSTS}[gpu_nodes]\nworker1\n[kube_nodes]\nworker1\n`),
});

testRule(etcdCount, {
  'counts through children and ranges': hosts(
    '2.27.0',
    '[kube_control_plane]\ncp[1:4]\n[«etcd»:children]\nkube_control_plane\n',
    {
      message: /4 hosts/,
    },
  ),
  'honours ignore_assert_errors': hosts('2.27.0', `${STACKED}b\n[all:vars]\nignore_assert_errors=True\n`),
  'counts the control plane when kubeadm runs etcd': hosts('2.28.0', '[«kube_control_plane»]\na\nb\n', KUBEADM),
  'did not before 2.28': hosts('2.27.0', '[kube_control_plane]\na\nb\n', KUBEADM),
  'keeps two inventories of a folder apart': hosts('2.27.0', STACKED, {
    files: { 'staging.ini': STACKED.replaceAll('a\n', 'b\n') },
  }),
});

testRule(hostName, {
  'leaves hosts outside the cluster': hosts(
    '2.28.0',
    `${STACKED}[kube_node]\n«w_[1:2]»\nw.example.com\n10.0.0.1\n[other]\nLB_1\n`,
  ),
});

testRule(networkRange, {
  'clears host bits': cluster('2.27.0', 'kube_pods_subnet: «10.1.0.1/16»', {
    fixed: { [VARS]: 'kube_pods_subnet: 10.1.0.0/16\n' },
  }),
  'finds a bare address': cluster('2.27.0', 'kube_service_addresses: «10.1.0.0»'),
  'compares with the default': cluster('2.27.0', 'kube_service_addresses: «10.233.0.0/16»', {
    severity: 'error',
    message: /the default/,
  }),
  'warns of the overlap that slips through': cluster('2.27.0', 'kube_pods_subnet: «10.0.0.0/8»', {
    severity: 'warning',
  }),
  'checks IPv6 when it is on': cluster('2.28.0', 'ipv6_stack: true\nkube_pods_subnet_ipv6: «fd00::1/64»'),
  'leaves IPv4 when it is off': cluster('2.28.0', 'ipv4_stack: false\nkube_pods_subnet: 10.1.0.1/16'),
  'counts node ranges': cluster('2.27.0', 'kube_network_plugin: flannel\nkube_pods_subnet: «10.1.0.0/23»', {
    message: /2 node ranges.*3 hosts/,
  }),
  'counts pods on the one host that has more': cluster('2.27.0', 'kube_network_plugin: flannel', {
    files: { 'host_vars/worker2.yml': 'kubelet_max_pods: «255»\n' },
  }),
  'takes the largest number that fits': cluster('2.27.0', 'kube_network_plugin: flannel\nkubelet_max_pods: 254'),
  'makes a number of a prefix': cluster('2.28.0', 'kube_network_plugin: flannel\nkube_network_node_prefix: «"24"»', {
    fixed: { [VARS]: 'kube_network_plugin: flannel\nkube_network_node_prefix: 24\n' },
  }),
  "finds Calico's pool outside the pod range": cluster('2.27.0', 'calico_pool_cidr: «10.5.0.0/16»'),
  'takes a pool within it': cluster('2.27.0', 'calico_pool_cidr: 10.233.64.0/20'),
  'finds a range that covers the nodes': cluster('2.27.0', 'kube_pods_subnet: «192.0.0.0/16»', {
    severity: 'warning',
    message: /"cp1"/,
  }),
  'finds a node within a default range': hosts('2.27.0', HOSTS.replace('192.0.2.2', '192.0.2.2 ip=«10.233.0.5»')),
  "lets other plugins share the nodes' network": cluster(
    '2.27.0',
    'kube_network_plugin: macvlan\nkube_pods_subnet: 192.0.0.0/16',
  ),
  'exempts Calico': cluster('2.27.0', 'kube_network_node_prefix: 26\nkube_pods_subnet: 10.1.0.0/26'),
  'is quiet about templates': cluster(
    '2.27.0',
    'kube_network_plugin: "{{ a if b else c }}"\nkube_network_node_prefix: 26\nkube_pods_subnet: "{{ net }}.1/16"',
  ),
});

const checkoutWith = (tasks) => ({
  'galaxy.yml': 'namespace: kubernetes_sigs\nname: kubespray\nversion: 2.31.0\n',
  'roles/a/defaults/main.yml': 'kube_owner: kube\nkube_proxy_remove: false\n',
  'roles/a/tasks/main.yml': tasks,
});
const KUBE_VIP = 'kube_vip_enabled: true\nkube_vip_arp_enabled: true';

testRule(conflict, {
  'finds kube-vip against two defaults': cluster('2.27.0', 'kube_vip_enabled: true\nkube_vip_arp_enabled: «true»', {
    severity: 'error',
    message: /kube_proxy_strict_arp/,
  }),
  'mends MetalLB': cluster('2.27.0', 'metallb_enabled: true\nkube_proxy_strict_arp: «false»', {
    fixed: { [VARS]: 'metallb_enabled: true\nkube_proxy_strict_arp: true\n' },
  }),
  'takes iptables': cluster('2.27.0', `${KUBE_VIP}\nkube_proxy_mode: iptables`),
  'is quiet when a vault may set the rest': cluster('2.27.0', KUBE_VIP, VAULT),
  'is quiet when vars beside the playbook set the rest': {
    settings: { kubesprayVersion: '2.27.0' },
    files: { 'prod/hosts.ini': HOSTS, [`prod/${VARS}`]: KUBE_VIP, [VARS]: 'kube_proxy_strict_arp: true\n' },
  },
  'is quiet when ansible.cfg lays the inventory over another': {
    settings: { kubesprayVersion: '2.27.0' },
    files: {
      'prod/ansible.cfg': '[defaults]\ninventory = ../base,hosts.ini\n',
      'prod/hosts.ini': HOSTS,
      [`prod/${VARS}`]: KUBE_VIP,
      [`base/${VARS}`]: 'kube_proxy_strict_arp: true\n',
    },
  },
  'is quiet when the inventory below sets the rest': {
    files: { 'prod/hosts.ini': HOSTS, [`prod/${VARS}`]: 'kube_proxy_strict_arp: true\n', [VARS]: KUBE_VIP },
  },
  "knows that etcd hosts miss the cluster's variables": cluster('2.27.0', 'container_manager: docker', {
    files: {
      'inventory.ini': HOSTS.replace('[etcd]\ncp1', '[etcd]\netcd1'),
      'group_vars/etcd.yml': 'etcd_deployment_type: «docker»\n',
    },
  }),
  'takes Docker on both': cluster('2.27.0', 'container_manager: docker', {
    files: { 'group_vars/etcd.yml': 'etcd_deployment_type: docker\n' },
  }),
  'finds runtimes that exclude sandboxes': cluster(
    '2.27.0',
    'container_manager: docker\nkata_containers_enabled: «true»\ngvisor_enabled: «true»',
  ),
  'finds the rest': cluster(
    '2.27.0',
    'download_localhost: «true»\nkube_external_ca_mode: true\nauto_renew_certificates: «true»\ncalico_ipip_mode: «Always»',
  ),
  'takes IP in IP alone': cluster('2.27.0', 'calico_ipip_mode: Always\ncalico_vxlan_mode: Never'),
  'wants an external provider named': cluster('2.27.0', 'cloud_provider: «external»'),
  'wants VXLAN on Azure': cluster('2.26.0', 'cloud_provider: azure\ncalico_vxlan_mode: «Never»'),
  'finds two BGP sources': cluster(
    '2.31.0',
    'kube_vip_enabled: true\nkube_vip_bgp_enabled: true\nkube_vip_bgp_sourceip: 10.0.0.1\nkube_vip_bgp_sourceif: «eth0»',
  ),
  'knows that the modes decide on RBAC': cluster('2.27.0', 'dashboard_enabled: true\n«authorization_modes»: [Node]'),
  'takes modes with RBAC': cluster('2.27.0', 'dashboard_enabled: true\nauthorization_modes: [Node, RBAC]'),
  'wants strict ARP even without kube-proxy, as the tags do': cluster(
    '2.31.0',
    'metallb_enabled: «true»\nkube_proxy_remove: true',
  ),
  'does not in a checkout whose assert spares it': cluster(
    undefined,
    'metallb_enabled: true\nkube_proxy_remove: true',
    {
      files: checkoutWith(
        '- fail: { msg: a }\n  when:\n    - not kube_proxy_strict_arp\n    - not (kube_proxy_remove | default(false))\n',
      ),
    },
  ),
  'takes any owner with Cilium in the tags': cluster('2.31.0', 'kube_network_plugin: cilium\nkube_owner: kube'),
  'wants root in a checkout that asserts it': cluster(undefined, 'kube_network_plugin: cilium\nkube_owner: «kube»', {
    files: checkoutWith("- assert:\n    that: kube_owner == 'root'\n"),
  }),
});

const VSPHERE = 'cloud_provider: external\nexternal_cloud_provider: «vsphere»\n';

testRule(missingVariable, {
  'finds an empty list': cluster('2.21.0', 'metallb_enabled: «true»\nmetallb_ip_range: []', {
    message: /metallb_ip_range/,
  }),
  'wants peers for BGP': cluster(
    '2.21.0',
    'metallb_enabled: true\nmetallb_ip_range: [10.0.0.0/24]\nmetallb_protocol: «bgp»',
  ),
  'wants neither later': cluster('2.27.0', 'metallb_enabled: true\nmetallb_protocol: bgp'),
  'takes a chart in place of manifests': cluster(
    '2.28.0',
    'kube_network_plugin: custom_cni\ncustom_cni_chart_release_name: cilium',
  ),
  'wants a key for IPsec': cluster('2.28.0', 'cilium_deploy_additionally: true\ncilium_encryption_enabled: «true»'),
  'warns of a provider that is half set up': cluster('2.28.0', `${VSPHERE}external_vsphere_datacenter: dc1`, {
    severity: 'warning',
    message: /external_vsphere_vcenter_ip/,
  }),
  'only notes one that is set up elsewhere': cluster('2.28.0', VSPHERE, { severity: 'info' }),
  'only notes it with no hosts in view': {
    settings: { kubesprayVersion: '2.28.0' },
    files: { [VARS]: 'kube_network_plugin: «custom_cni»\n' },
    severity: 'info',
  },
  'only notes credentials': cluster('2.28.0', 'upcloud_csi_enabled: «true»\nupcloud_username: ""', {
    severity: 'info',
  }),
  'is quiet about defaults from the environment': cluster(
    '2.28.0',
    'cloud_provider: external\nexternal_cloud_provider: openstack',
  ),
  'is quiet beside a vault': cluster('2.28.0', 'kube_network_plugin: custom_cni\ngcp_pd_csi_enabled: true', VAULT),
});
