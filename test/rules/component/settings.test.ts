import { documents, familyTester } from '../../support/family-tester';

const test = familyTester('component', 'config.yaml');
const on = (kubernetesVersion) => ({ kubernetesVersion });
const kubeadm = (version, name, value = '"1"', component = 'apiServer') => `
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: ClusterConfiguration
  kubernetesVersion: v${version}.0
  ${component}:
    extraArgs:
      - {name: ${name}, value: ${value}}
      - {name: v, value: "2"}`;
const gates = (version, value) => kubeadm(version, 'feature-gates', `"${value}"`);
const pod = (words, mounts = '[]', image = 'registry.k8s.io/kube-apiserver:v1.34.3') => `
  apiVersion: v1
  kind: Pod
  metadata: {name: kube-apiserver}
  spec:
    containers:
      - name: main
        image: ${image}
        command: [kube-apiserver, ${words}]
        volumeMounts: ${mounts}
    volumes: [{name: files, hostPath: {path: /etc/kubernetes}}]`;

test('unknown-flag', {
  'names the release that removed a flag': {
    text: kubeadm('1.33', '«cloud-provider»', 'external'),
    message: /"--cloud-provider" was removed in 1\.33/,
    severity: 'error',
    fixed: kubeadm('1.33', 'x').replace(/.*name: x.*\n/, ''),
  },
  'takes it in the release before': kubeadm('1.32', 'cloud-provider', 'external'),
  "goes by the file's own release, not the setting": { text: kubeadm('1.32', 'cloud-provider'), settings: on('1.34') },
  'names the release that brings one': {
    text: kubeadm('1.31', '«requestheader-uid-headers»'),
    message: /came with 1\.32/,
  },
  'mends a slip': { text: kubeadm('1.34', '«audit-log-maxag»'), fixed: kubeadm('1.34', 'audit-log-maxage') },
  'knows whose flag it is': { text: kubeadm('1.34', '«max-pods»'), message: /a flag of kubelet/ },
  'takes hidden flags': kubeadm('1.34', 'enable-logs-handler'),
  'takes underscores for dashes': kubeadm('1.34', 'audit_log_maxage'),
  'only warns of a name that might be hidden': { text: kubeadm('1.34', '«frobnicate»'), severity: 'warning' },
  'only notes it where no program was asked': { text: kubeadm('1.36', '«frobnicate»'), severity: 'info' },
  'gives no error in a release newer than it knows': { text: kubeadm('1.99', '«cloud-provider»'), severity: 'warning' },
  'does not judge a release older than its table': kubeadm('1.22', 'insecure-port'),
  "takes the kubelet's release from the ClusterConfiguration": documents(
    kubeadm('1.35', 'profiling'),
    `apiVersion: kubeadm.k8s.io/v1beta3
kind: InitConfiguration
nodeRegistration: {kubeletExtraArgs: {«pod-infra-container-image»: pause, node-ip: 192.0.2.1}}`,
  ),
  'reads a static pod, also around placeholders': {
    text: pod('"--«insecure-port»=0", "--«insecure-bind-address»=${IP}", --profiling, "false", "--${FLAG}"'),
    severity: 'error',
  },
  "leaves another project's build alone": pod('--own-flag=1', '[]', 'example.com/kube-apiserver:v0.30.1'),
  'reads Cluster API': {
    text: `
      apiVersion: controlplane.cluster.x-k8s.io/v1beta1
      kind: KubeadmControlPlane
      metadata: {name: shop}
      spec:
        version: v1.34.1
        kubeadmConfigSpec:
          clusterConfiguration: {apiServer: {extraArgs: {«cloud-provider»: external}}}
          joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {cloud-provider: external, «cloud-config»: /a}}}`,
    severity: 'error',
  },
  'reads k3s and RKE2': {
    text: 'kubelet-arg+:\n  - max-pods=200\n  - --«network-plugin»=cni\nkube-proxy-arg: «proxy-mod»=ipvs\n',
    settings: on('1.34'),
    severity: 'error',
  },
  'only notes what some release takes, if none is named': {
    text: 'kube-apiserver-arg: [«cloud-provider»=external]\n',
    severity: 'info',
  },
});

test('feature-gate', {
  'removes one gate of several': {
    text: gates('1.34', 'WatchList=true,«TTLAfterFinished»=true'),
    fixed: gates('1.34', 'WatchList=true'),
    message: /TTLAfterFinished/,
  },
  'finds a locked gate': { text: gates('1.33', '«SidecarContainers»=false'), message: /locked to true since 1\.33/ },
  'takes its own value, and a component before it': gates('1.33', 'kube:SidecarContainers=true'),
  'takes either value before the lock': gates('1.32', 'SidecarContainers=false'),
  'wants a boolean': {
    text: gates('1.34', '«WatchList»,«APIServerIdentity»=yes'),
    message: [/missing bool/, /true or false/],
  },
  'warns of an announced removal': { text: gates('1.37', '«AnyVolumeDataSource»=true'), severity: 'warning' },
  'reads a KubeletConfiguration': {
    text: 'apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nfeatureGates: {«NodeSwapp»: true}',
    settings: on('1.34'),
    message: /Did you mean "NodeSwap"/,
  },
  'names the gate in a static pod': { text: pod('"--feature-gates=«PodSecurity»=true"'), message: /"PodSecurity"/ },
});

test('admission-plugin', {
  'names a removed plugin': {
    text: kubeadm('1.34', 'enable-admission-plugins', '"NodeRestriction,«PodSecurityPolicy»"'),
    message: /"PodSecurityPolicy"/,
    fixed: kubeadm('1.34', 'enable-admission-plugins', '"NodeRestriction"'),
  },
  'finds one that is both on and off': {
    text: pod('--enable-admission-plugins=Priority, --disable-admission-plugins, «Priority»'),
    message: /Priority is both enabled and disabled/,
  },
});

test('unmounted-file', {
  'finds a file outside every mount': {
    text: pod('«--audit-policy-file=/etc/kubernetes-audit/policy.yaml»', '[{name: files, mountPath: /etc/kubernetes}]'),
    message: /No volume mounts "\/etc\/kubernetes-audit\/policy.yaml"/,
  },
  'takes a file within one, and standard output': pod(
    '--audit-policy-file=/etc/kubernetes/policy.yaml, --audit-log-path=-',
    '[{name: files, mountPath: /etc/kubernetes/}]',
  ),
  'finds a log in a read-only volume': pod(
    '--audit-log-path=/var/log/audit.log',
    '[{name: files, mountPath: /var/log, readOnly: «true»}]',
  ),
  'is quiet if a mount is unknown': pod('--audit-policy-file=/a', '[{name: files, mountPath: "${FOLDER}"}]'),
});

familyTester('kubespray', 'group_vars/k8s_cluster.yml')('component-setting', {
  "judges by the release's default kube_version": {
    text: `
      kube_kubeadm_apiserver_extra_args: {«cloud-provider»: external}
      kubelet_custom_flags: ["--«container-runtime»=remote", "--node-labels={{ labels }}"]
      kube_apiserver_enable_admission_plugins: [NodeRestriction, «PodSecurityPolicy»]`,
    settings: { kubesprayVersion: '2.29.0' },
    message: [/cloud-provider/, /container-runtime/, /PodSecurityPolicy/],
  },
  'judges by kube_version where it is set': {
    text: 'kube_version: 1.32.5\nkube_kubeadm_apiserver_extra_args: {cloud-provider: external}',
    settings: { kubesprayVersion: '2.29.0' },
  },
});
