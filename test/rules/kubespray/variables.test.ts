import { componentVersion } from '../../../server/src/rules/kubespray/component-version';
import { kubeadmPatches } from '../../../server/src/rules/kubespray/kubeadm-patches';
import { misspeltVariable } from '../../../server/src/rules/kubespray/misspelt-variable';
import { removedVariable } from '../../../server/src/rules/kubespray/removed-variable';
import { unseenVariable } from '../../../server/src/rules/kubespray/unseen-variable';
import { wrongStructure } from '../../../server/src/rules/kubespray/wrong-structure';
import { wrongType } from '../../../server/src/rules/kubespray/wrong-type';
import { wrongValue } from '../../../server/src/rules/kubespray/wrong-value';
import { cluster, HOSTS, hosts, VARS } from '../../support/inventories';
import { testRule } from '../../support/rule-tester';

const patches = (enabled) => `«kubeadm_patches»:\n  enabled: ${enabled}\n  source_dir: "{{ inventory_dir }}/patches"\n`;
const unmarked = (text) => text.replace(/[«»]/g, '');

testRule(kubeadmPatches, {
  'empties a disabled mapping': cluster('2.27.0', patches(false), {
    severity: 'error',
    safe: true,
    fixed: { [VARS]: 'kubeadm_patches: []\n' },
  }),
  'takes the mapping up to 2.26': cluster('2.26.1', unmarked(patches(false))),
  'refuses a list up to 2.26': cluster('2.26.1', '«kubeadm_patches»: []', { message: /mapping/ }),
  'wants the folders of an enabled mapping': cluster('2.26.1', patches(true), { message: /no dest_dir/ }),
  'inlines the files of an enabled mapping': cluster('2.27.0', patches(true), {
    files: {
      'patches/etcd0+json.json': '[{"op": "remove", "path": "/a"}]',
      'patches/kube-scheduler+merge.yaml': "---\nmetadata:\n  # kept\n  labels: { a: '1' }\n",
      'patches/README.md': 'Notes.',
    },
    fixed: {
      [VARS]: `
        kubeadm_patches:
          - target: etcd
            type: json
            patch:
              - op: remove
                path: /a
          - target: kube-scheduler
            type: merge
            patch:
              metadata:
                # kept
                labels: { a: '1' }`,
    },
  }),
  'offers nothing when the files are out of view': cluster('2.27.0', patches(true), { fixed: false }),
  'offers nothing when Jinja would read a patch': cluster('2.27.0', patches(true), {
    files: { 'patches/etcd.yaml': 'a: "{{ b }}"\n' },
    fixed: false,
  }),
  'is quiet about a mapping that no cluster host gets': cluster('2.27.0', 'kubeadm_patches: []', {
    files: { 'group_vars/all.yml': unmarked(patches(false)) },
  }),
  'finds it in host_vars': cluster('2.27.0', 'a: 1', { files: { 'host_vars/cp1.yml': patches(false) } }),
  'follows a reference': cluster('2.27.0', 'kubeadm_patches: "{{ mine }}"\n«mine»:\n  enabled: false', { safe: false }),
  'checks the entries of a list': cluster(
    '2.27.0',
    'kubeadm_patches:\n  - «target»: etcd\n  - target: «apiserver»\n    type: «yaml»\n    patch: {a: 1}',
  ),
});

testRule(wrongType, {
  'finds a string where Kubespray asserts a boolean': hosts('2.27.0', `${HOSTS}[all:vars]\nhelm_enabled=«true»\n`, {
    severity: 'error',
    fixed: { 'inventory.ini': `${HOSTS}[all:vars]\nhelm_enabled=True\n` },
  }),
  'warns of other false strings': cluster(
    '2.27.0',
    'metrics_server_enabled: «"false"»\ncert_manager_enabled: «n»\nntp_enabled: "true"',
    {
      severity: 'warning',
    },
  ),
  'makes a list of a string': cluster('2.27.0', 'upstream_dns_servers: «10.0.0.2, 10.0.0.3»', {
    fixed: { [VARS]: 'upstream_dns_servers:\n  - 10.0.0.2\n  - 10.0.0.3\n' },
  }),
  'makes a mapping of labels': cluster('2.27.0', '«node_labels»:\n  - rack=a', {
    fixed: { [VARS]: 'node_labels:\n  rack: a\n' },
  }),
  'makes one of labels in a string': cluster('2.27.0', 'node_labels: «a=b,c=d»', {
    fixed: { [VARS]: 'node_labels:\n  a: b\n  c: d\n' },
  }),
  'finds a list left empty': cluster('2.27.0', '«upstream_dns_servers»:'),
  'finds a list that is no Python literal': hosts('2.27.0', `${HOSTS}[all:vars]\nupstream_dns_servers=«[a, b]»\n`, {
    message: /Python/,
  }),
  "knows when Cilium's word became a boolean": cluster('2.28.0', 'cilium_kube_proxy_replacement: «strict»', {
    fixed: { [VARS]: 'cilium_kube_proxy_replacement: true\n' },
  }),
  "is not misled by a default's type": cluster(
    '2.27.0',
    `
    cilium_kube_proxy_replacement: strict
    cilium_hubble_metrics: [dns]
    apiserver_extra_volumes: [{ name: a }]
    kube_apiserver_port: "6443"
    helm_enabled: "{{ stage == 'prod' }}"`,
  ),
  'asks for a boolean only where the role runs': cluster('2.27.0', 'azure_csi_use_instance_metadata:'),
  'asks for it there': cluster('2.27.0', 'azure_csi_enabled: true\nazure_csi_use_instance_metadata: «"true"»', {
    severity: 'error',
  }),
  'knows a shape from standing in for another variable': cluster(
    '2.27.0',
    '«kube_feature_gates»: { SidecarContainers: true }',
  ),
  'leaves a variable that nothing reads': cluster('2.28.1', 'cilium_operator_custom_args: --debug'),
  'takes the mapping that 2.21 wants, whatever its default': cluster(
    '2.21.0',
    'containerd_insecure_registries: { a: "http://a" }',
  ),
});

const mirrors = (entry) => `containerd_registries_mirrors:\n  - prefix: docker.io\n    mirrors:\n      - ${entry}\n`;

testRule(wrongStructure, {
  'finds a missing key': cluster('2.27.0', mirrors('«host»: https://a'), { message: /no attribute 'capabilities'/ }),
  'renames a misspelt key': cluster('2.27.0', mirrors('{ host: a, capabilities: pull, «skipverify»: true }'), {
    fixed: { [VARS]: mirrors('{ host: a, capabilities: pull, skip_verify: true }') },
  }),
  'takes further keys and templates': cluster(
    '2.27.0',
    `${mirrors('{ host: a, capabilities: [pull], header: {} }')}  - "{{ other }}"`,
  ),
  'finds a range that would be spelt out letter by letter': cluster(
    '2.27.0',
    'metallb_config:\n  address_pools:\n    primary:\n      ip_range: «10.0.0.0/24»\n  layer2: [primary]',
    { message: /ip_range must be a list/ },
  ),
  'finds keys that lost their indentation': cluster('2.27.0', '«loadbalancer_apiserver»:\naddress: 10.0.0.1', {
    message: /indented/,
  }),
  'finds a mapping of which nothing is read': cluster('2.27.0', '«loadbalancer_apiserver»:\n  ip: 10.0.0.1', {
    message: /address and port/,
  }),
  'finds taints and gates in other forms': cluster(
    '2.27.0',
    'node_taints:\n  - «key»: gpu\n  - «gpu=true»\n  - gpu=true:NoSchedule\nkube_feature_gates: [«A», B=true]',
  ),
  'finds a list in place of a string': cluster('2.27.0', '«additional_no_proxy»: [a, b]'),
  'leaves the top of a value to the rule on types': cluster(
    '2.27.0',
    'node_taints: gpu=true:NoSchedule\nkube_feature_gates:',
  ),
  'takes a part of a mapping that is merged': cluster(
    '2.27.0',
    'metallb_config:\n  address_pools:\n    primary: { auto_assign: false }',
    {
      files: { 'ansible.cfg': '[defaults]\nhash_behaviour = merge\n' },
    },
  ),
});

testRule(wrongValue, {
  'finds an ip that is no address': hosts(
    '2.27.0',
    `${HOSTS}[kube_node]\nw3 ip=«10.0.0.3/24»\nw4 ip=«w4.example.com»\nw5 ip=fd00::5\n`,
  ),
  'finds a Cilium cluster id out of range': cluster('2.27.0', 'kube_network_plugin: cilium\ncilium_cluster_id: «256»'),
  'finds a Calico pool name and cluster id': cluster(
    '2.27.0',
    'calico_pool_name: «my pool»\npeer_with_calico_rr: true\ncluster_id: «rack1»',
  ),
  "leaves the owner's cluster_id": cluster('2.27.0', 'cluster_id: prod'),
  'finds admission plugins joined by commas': cluster('2.27.0', '«kube_apiserver_enable_admission_plugins»: ["A,B"]'),
  'offers the near value': cluster('2.27.0', 'container_manager: «cri-o»', {
    fixed: { [VARS]: 'container_manager: crio\n' },
  }),
  'knows when a value came': cluster('2.27.1', 'kube_proxy_mode: «nftables»', { message: /2\.28\.0 to 2\.31\.0/ }),
  'knows when a value went': cluster('2.22.0', 'kube_network_plugin: «canal»'),
  'sends old cloud providers to external': cluster('2.27.0', 'cloud_provider: «openstack»', {
    fixed: { [VARS]: 'cloud_provider: external\nexternal_cloud_provider: openstack\n' },
  }),
  'offers nothing where there is no external one': cluster('2.27.0', 'cloud_provider: «gce»', { fixed: false }),
  'takes them up to 2.26': cluster('2.26.0', 'cloud_provider: openstack'),
  'takes an empty provider': cluster('2.27.0', 'cloud_provider: ""\nexternal_cloud_provider: aws'),
  'checks an external provider': cluster('2.27.0', 'cloud_provider: external\nexternal_cloud_provider: «aws»'),
  'checks Calico only where it runs': cluster('2.27.0', 'kube_network_plugin: cilium\ncalico_ipip_mode: Off'),
  'finds a boolean in place of a word': cluster('2.27.0', 'calico_ipip_mode: «Off»'),
  'is less sure below a vault': cluster('2.27.0', 'dns_mode: «kubedns»', {
    files: {
      'group_vars/kube_node.yml': '$ANSIBLE_VAULT;1.1;AES256\n31\n',
      'group_vars/kube_control_plane.yml': '$ANSIBLE_VAULT;1.1;AES256\n31\n',
    },
    severity: 'warning',
  }),
});

testRule(componentVersion, {
  'drops the v': cluster('2.30.0', 'kube_version: «v1.33.7»', {
    fixed: { [VARS]: 'kube_version: 1.33.7\n' },
    safe: true,
  }),
  'adds the v': cluster('2.27.0', 'kube_version: «"1.31.4"»', {
    fixed: { [VARS]: 'kube_version: "v1.31.4"\n' },
    safe: true,
  }),
  'knows other components': cluster(
    '2.28.0',
    'cilium_version: «v1.17.3»\nhelm_version: «v3.16.4»\ncoredns_version: «v1.11.3»',
  ),
  'names the newest patch': cluster('2.27.0', 'kube_version: «v1.31.9»', {
    message: /newest 1\.31 is v1\.31\.4.*2\.27\.1/,
    safe: false,
  }),
  'keeps data for each patch tag': cluster('2.27.1', 'kube_version: v1.31.9'),
  'finds one below the minimum': cluster('2.27.0', 'kube_version: «v1.28.6»', { message: /v1\.29\.0 to v1\.29\.12/ }),
  'finds a minor alone': cluster('2.28.0', 'kube_version: «1.30»', { fixed: { [VARS]: 'kube_version: 1.30.13\n' } }),
  'lets an inventory extend the table up to 2.27': cluster(
    '2.27.0',
    'kube_version: v1.31.9\nkubelet_checksums: { amd64: { v1.31.9: abc } }',
  ),
  'does not from 2.28': cluster('2.28.0', 'kube_version: «1.32.9»\nkubelet_checksums: { amd64: { 1.32.9: abc } }'),
  'knows the oldest Cilium': cluster('2.28.0', 'kube_network_plugin: cilium\ncilium_version: «1.9.0»', {
    message: /or newer/,
  }),
  'finds an empty one': cluster('2.27.0', '«kube_version»:'),
  'checks Calico': cluster('2.27.0', 'calico_version: «v3.20.0»', { severity: 'error' }),
});

testRule(removedVariable, {
  'migrates insecure registries': cluster('2.24.1', '«containerd_insecure_registries»:\n  "a:5000": http://a:5000', {
    severity: 'warning',
    fixed: {
      [VARS]: `
        containerd_registries_mirrors:
          - prefix: a:5000
            mirrors:
              - host: http://a:5000
                capabilities:
                  - pull
                  - resolve
                skip_verify: true`,
    },
  }),
  'migrates a MetalLB range': cluster('2.22.0', '«metallb_ip_range»:\n  - 10.0.0.0/24', { message: /metallb_config/ }),
  'names successors': cluster('2.27.0', '«kube_master_cpu_reserved»: 1\n«kubelet_node_custom_flags»: [a]', {
    message: [/kube_cpu_reserved/, /kubelet_custom_flags/],
  }),
  'is an error where an assert refuses it': cluster('2.28.0', '«etcd_kubeadm_enabled»: true\n«ipip»: true', {
    severity: 'error',
    fixed: { [VARS]: 'etcd_deployment_type: kubeadm\nipip: true\n' },
  }),
  'knows the assert of 2.31': cluster('2.31.0', '«kubelet_static_pod_path»: /a', { severity: 'error' }),
  'warns of add-ons that went silently': cluster(
    '2.31.0',
    '«ingress_nginx_enabled»: true\n«deploy_netchecker»: true\n«weave_password»: a\n«krew_enabled»: true',
    { severity: 'warning' },
  ),
  'only notes what was off anyway, or is deprecated': cluster(
    '2.31.0',
    '«dashboard_enabled»: false\n«enable_dual_stack_networks»: true',
    {
      severity: 'info',
    },
  ),
  'only notes a line with no value': cluster('2.27.0', '«azure_tenant_id»:', { severity: 'info' }),
  'knows what is not there yet': cluster('2.27.0', '«ipv6_stack»: true', { message: /comes with 2\.28\.0/ }),
  'leaves a name that the owner reads': cluster('2.31.0', 'dashboard_enabled: true', {
    files: { 'site.yml': '- hosts: all\n  roles:\n    - role: mine\n      when: dashboard_enabled\n' },
  }),
});

testRule(misspeltVariable, {
  renames: cluster('2.27.0', '«kube_pod_subnet»: 10.1.0.0/16', {
    fixed: { [VARS]: 'kube_pods_subnet: 10.1.0.0/16\n' },
  }),
  'finds other slips': cluster(
    '2.27.0',
    '«enable_helm»: true\n«kube-proxy-mode»: ipvs\n«kube_service_address»: 10.2.0.0/16\n«metric_server_enabled»: true\n«crio_registry»: []',
  ),
  "leaves the owner's names": cluster(
    '2.27.0',
    'my_kube_version: a\ncsi_version: a\nnfs_enabled: true\nkube_vip_address2: a\netcd_offsite_bucket: a',
  ),
  'leaves a name that a template reads': cluster('2.27.0', 'ntp_server: a\nntp_servers: ["{{ ntp_server }}"]'),
});

testRule(unseenVariable, {
  'is quiet when etcd runs on cluster hosts': cluster('2.28.0', 'etcd_quota_backend_bytes: "4294967296"'),
  'finds a table that role vars outrank': cluster('2.28.0', '«kubelet_checksums»: { amd64: {} }'),
});
