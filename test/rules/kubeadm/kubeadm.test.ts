import { documents, familyTester } from '../../support/family-tester';
import { dedent } from '../../support/workspace';

const test = familyTester('kubeadm', 'kubeadm.yaml');
const document =
  (kind) =>
  (body = '', version = 'v1beta4') =>
    `apiVersion: ${version.replace(/v1/, 'kubeadm.k8s.io/v1')}\nkind: ${kind}\n${dedent(body)}`;
const [cluster, init, join] = ['ClusterConfiguration', 'InitConfiguration', 'JoinConfiguration'].map(document);
const kubelet = (body) => `apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n${body}`;
const flag = (name, value, component = 'apiServer') =>
  `${component}:\n  extraArgs:\n    - {name: ${name}, value: ${value}}\n`;
const on = (kubernetesVersion) => ({ kubernetesVersion });

test('api-version', {
  'names the release that removed a version': {
    text: cluster('kubernetesVersion: v1.34.0', '«v1beta2»'),
    severity: 'error',
    message: /from 1\.27 on/,
  },
  'only warns when the file itself is for an older release': {
    text: cluster('kubernetesVersion: v1.20.0', '«v1beta2»'),
    severity: 'warning',
    fixed: false,
  },
  'is quiet when the settings choose that release': { text: cluster('', 'v1beta2'), settings: on('1.25') },
  'refuses v1beta4 before 1.31': { text: cluster('kubernetesVersion: v1.29.0', '«v1beta4»'), severity: 'error' },
  'lets kubeadm 1.31 install 1.30': cluster('kubernetesVersion: v1.30.0'),
  'refuses v1beta3 from 1.37 on': {
    text: cluster('', '«v1beta3»'),
    settings: on('1.37'),
    severity: 'error',
  },
  'migrates a whole file and keeps its comments': {
    text: documents(
      init('', '«v1beta3»'),
      cluster(
        `
      apiServer:
        timeoutForControlPlane: 8m
        extraArgs:
          # for the auditors
          audit-log-maxage: "30" # days
          profiling: 'false'`,
        '«v1beta3»',
      ),
    ),
    severity: 'hint',
    fixed: documents(
      init('timeouts:\n  controlPlaneComponentHealthCheck: 8m'),
      cluster(`
      apiServer:
        extraArgs:
          # for the auditors
          - name: audit-log-maxage
            value: "30" # days
          - name: profiling
            value: 'false'`),
    ),
  },
  'offers no migration that would lose a timeout': {
    text: cluster('apiServer: {timeoutForControlPlane: 8m}', '«v1beta3»'),
    fixed: false,
  },
  'drops what went with v1beta2': {
    text: cluster('dns:\n  type: CoreDNS\n', '«v1beta2»'),
    fixed: cluster('dns: {}\n'),
  },
  'mends a misspelt kind': { text: document('«ClusterConfigration»')(), fixed: cluster() },
  "knows the kubelet's one version": 'apiVersion: «kubelet.config.k8s.io/v1»\nkind: KubeletConfiguration',
  "leaves the group's other kinds alone":
    'apiVersion: kubelet.config.k8s.io/v1\nkind: CredentialProviderConfig\nproviders: []',
});

test('unknown-field', {
  'moves a field that is indented too little': {
    text: cluster('networking:\n  dnsDomain: cluster.local\n«podSubnet»: 10.244.0.0/16\n'),
    fixed: cluster('networking:\n  dnsDomain: cluster.local\n  podSubnet: 10.244.0.0/16\n'),
  },
  'says where a field of v1beta3 went': {
    text: cluster('apiServer: {«timeoutForControlPlane»: 4m}'),
    message: /controlPlaneComponentHealthCheck/,
    severity: 'error',
  },
  'only warns of what a newer release may have': { text: cluster('«somethingNew»: 1'), severity: 'warning' },
  'is sure for a release that it knows': {
    text: cluster('«somethingNew»: 1'),
    settings: on('1.34'),
    severity: 'error',
  },
  'refuses a kubelet field in a kubeadm file': {
    text: documents(cluster(), kubelet('«maxPod»: 1')),
    severity: 'error',
  },
  'only warns where the lenient kubelet reads it': { text: kubelet('«maxPod»: 1'), severity: 'warning' },
  'lets a patch directive pass': kubelet('$patch: replace'),
});

test('wrong-type', {
  'quotes a version': { text: cluster('clusterName: «1.30»'), fixed: cluster('clusterName: "1.30"') },
  'respells days': {
    text: cluster('certificateValidityPeriod: «365d»'),
    fixed: cluster('certificateValidityPeriod: 8760h'),
  },
  'is quiet about placeholders': init('localAPIEndpoint:\n  bindPort: ${PORT}'),
});

test('extra-args', {
  'converts a mapping and quotes its values': {
    text: cluster('scheduler:\n  «extraArgs»:\n    profiling: false\n    empty:\n    text: |\n      a\n      b\n'),
    fixed: cluster(
      'scheduler:\n  extraArgs:\n    - name: profiling\n      value: "false"\n    - name: empty\n      value: ""\n    - name: text\n      value: |\n        a\n        b\n',
    ),
    safe: true,
  },
  'converts a list in v1beta3': {
    text: cluster('scheduler:\n  «extraArgs»:\n    - {name: v, value: "2"}\n', 'v1beta3'),
    fixed: cluster('scheduler:\n  extraArgs:\n    v: "2"\n', 'v1beta3'),
  },
  'does not fold a repeated name away': {
    text: cluster('scheduler: {«extraArgs»: [{name: v, value: a}, {name: v, value: b}]}', 'v1beta3'),
    fixed: false,
  },
  'wants strings': { text: cluster(flag('profiling', '«false»')), fixed: cluster(flag('profiling', '"false"')) },
  'warns of dashes': { text: cluster(flag('«--v»', '"2"')), severity: 'warning', fixed: cluster(flag('v', '"2"')) },
  'wants a name': init('nodeRegistration: {kubeletExtraArgs: [{«value»: a}]}'),
});

test('invalid-value', {
  'only notes blanks that a script fills in': {
    text: cluster('controlPlaneEndpoint: «LB_ADDRESS:6443»\napiServer: {certSANs: [«api.<domain>», «$(hostname)»]}'),
    severity: 'info',
  },
  'strips a scheme': {
    text: cluster('controlPlaneEndpoint: «https://api.example.com:6443»'),
    fixed: cluster('controlPlaneEndpoint: api.example.com:6443'),
  },
  'takes capitals only where kubeadm lowers them': cluster(
    'apiServer: {certSANs: [API.example.com, «a.example.com:6443»]}\netcd: {local: {peerCertSANs: [«ETCD»]}}',
  ),
  'wants an address to advertise': init('localAPIEndpoint: {advertiseAddress: «node-1», bindPort: «70000»}'),
  "adds the socket's scheme": {
    text: init('nodeRegistration: {criSocket: «/run/a.sock»}'),
    severity: 'warning',
    fixed: init('nodeRegistration: {criSocket: unix:///run/a.sock}'),
  },
  'keeps a certificate key out of the message': {
    text: init('certificateKey: «0123456789abcdef»'),
    message: /the value is not/,
  },
});

test('bootstrap', {
  'keeps a token out of the message': {
    text: init('bootstrapTokens: [{token: «ABCDEF.0123456789abcdef»}]'),
    message: /the value is not a bootstrap token/,
  },
  'wants one way of discovery': document('«JoinConfiguration»')(),
  'accepts a file': join('discovery: {file: {kubeConfigPath: /etc/cluster.conf}}'),
  'warns of a bare hash': {
    text: join(
      `discovery: {bootstrapToken: {token: abcdef.0123456789abcdef, apiServerEndpoint: 'a:6443', caCertHashes: [«${'ab'.repeat(32)}»]}}`,
    ),
    severity: 'warning',
  },
});

test('etcd', {
  'refuses local beside external': cluster('etcd: {local: {}, «external»: {endpoints: ["http://a:2379"]}}'),
  'wants HTTPS with certificates': cluster('etcd: {external: {endpoints: [«"http://a:2379"»], caFile: /a.crt}}'),
});

test('duplicate-kind', {
  'leaves a file of kubelet examples alone': documents(kubelet('maxPods: 1'), kubelet('maxPods: 2')),
  'counts a component in a kubeadm file': documents(
    cluster(),
    kubelet(''),
    kubelet('').replace(/KubeletConfiguration/, '«$&»'),
  ),
});

const smallPods = (mark) => `networking: {podSubnet: ${mark('10.244.0.0/25')}}\n`;
const [marked, plain] = [(text) => `«${text}»`, (text) => text];

test('subnet', {
  'follows the node mask of the family': cluster(
    smallPods(plain) + flag('node-cidr-mask-size-ipv4', '"26"', 'controllerManager'),
  ),
  'knows that kubeadm ignores the general flag': {
    text: cluster(smallPods(marked) + flag('node-cidr-mask-size', '"26"', 'controllerManager')),
    message: /reads only/,
  },
  'warns where the general flag fails later': {
    text: cluster(
      `networking: {podSubnet: «10.244.0.0/24»}\n${flag('node-cidr-mask-size', '"22"', 'controllerManager')}`,
    ),
    severity: 'warning',
  },
  'is quiet when nodes get no ranges': cluster(
    smallPods(plain) + flag('allocate-node-cidrs', '"false"', 'controllerManager'),
  ),
  'is quiet when the mask is unknown': cluster(
    smallPods(plain) + flag('node-cidr-mask-size-ipv4', '"${MASK}"', 'controllerManager'),
  ),
  'bounds the service subnet': cluster('networking: {serviceSubnet: «10.0.0.0/8»}'),
});

test('subnet-overlap', {
  'notes a node among the pods': {
    text: documents(
      init('localAPIEndpoint: {advertiseAddress: 192.168.1.10}'),
      cluster('networking: {podSubnet: «192.168.0.0/16»}'),
    ),
    severity: 'info',
  },
  'counts the default service subnet': {
    text: cluster('networking: {podSubnet: «10.0.0.0/8»}'),
    message: /default serviceSubnet 10\.96\.0\.0\/12/,
  },
  'lets ranges touch': cluster('networking: {podSubnet: 10.112.0.0/12}'),
  'is quiet when the other is unknown': cluster('networking: {podSubnet: 10.96.0.0/16, serviceSubnet: "${SERVICES}"}'),
  'clears host bits': {
    text: cluster('networking: {podSubnet: «10.244.1.0/16»}'),
    fixed: cluster('networking: {podSubnet: 10.244.0.0/16}'),
  },
});

test('feature-gate', {
  'names the releases of a gate that is gone': {
    text: cluster('kubernetesVersion: v1.34.0\nfeatureGates: {«EtcdLearnerMode»: true}'),
    message: /1\.27 to 1\.32/,
    severity: 'error',
  },
  'accepts it for its own release': cluster('kubernetesVersion: v1.31.0\nfeatureGates: {EtcdLearnerMode: true}'),
  'knows the gates that went after 1.34': {
    text: cluster('kubernetesVersion: v1.37.0\nfeatureGates: {«NodeLocalCRISocket»: true, «PublicKeysECDSA»: true}'),
    message: /to 1\.36/,
    severity: 'error',
  },
  'only notes an unknown gate of a newer release': {
    text: cluster('kubernetesVersion: v1.99.0\nfeatureGates: {«Future»: true}'),
    severity: 'info',
  },
});

test('kubernetes-version', {
  'accepts a label': cluster('kubernetesVersion: stable-1.34'),
  'accepts the release before': { text: cluster('kubernetesVersion: v1.33.0'), settings: on('1.34') },
  'refuses an older one': {
    text: cluster('kubernetesVersion: «v1.32.0»'),
    settings: on('1.34'),
    message: />= 1\.33\.0/,
  },
});

const volume = (path) => `  extraVolumes:\n    - {name: a, hostPath: /srv, mountPath: ${path}}\n`;

const logging = (...volumes) =>
  cluster(`${flag('audit-log-path', '/var/log/audit/api.log')}  extraVolumes: [${volumes.join(', ')}]`);
const mount = (name, path, readOnly) => `{name: ${name}, hostPath: ${path}, mountPath: ${path}, readOnly: ${readOnly}}`;

test('unmounted-file', {
  'wants a log to be writable': {
    text: logging(mount('a', '/var/log', '«true»')),
    fixed: logging(mount('a', '/var/log', false)),
  },
  'goes by the innermost volume': logging(mount('a', '/var/log', true), mount('b', '/var/log/audit', false)),
  'adds a mount': {
    text: cluster(flag('audit-policy-file', '«/etc/audit.yaml»')),
    fixed: cluster(`${flag('audit-policy-file', '/etc/audit.yaml')}  extraVolumes:
    - name: audit-policy-file
      hostPath: /etc/audit.yaml
      mountPath: /etc/audit.yaml
      readOnly: true
      pathType: File\n`),
  },
  'goes by the path in the pod': cluster(flag('audit-policy-file', '«/srv/audit.yaml»') + volume('/etc/audit')),
  'does not take a prefix for a folder': cluster(
    flag('audit-policy-file', '«/etc/audit-2/a.yaml»') + volume('/etc/audit'),
  ),
  'accepts a mount with a slash at its end': cluster(
    flag('audit-policy-file', '/etc/audit/a.yaml') + volume('/etc/audit/'),
  ),
  'follows certificatesDir': cluster(`certificatesDir: /srv/pki\n${flag('oidc-ca-file', '/srv/pki/oidc.crt')}`),
  'knows that kubeadm 1.30 mounts all of /etc/pki': cluster(
    `kubernetesVersion: v1.30.3\n${flag('oidc-ca-file', '/etc/pki/oidc.crt')}`,
  ),
  'knows that kubeadm 1.31 does not': cluster(
    `kubernetesVersion: v1.31.4\n${flag('oidc-ca-file', '«/etc/pki/oidc.crt»')}`,
  ),
  'knows that the scheduler sees no certificates': cluster(flag('config', '«/etc/kubernetes/pki/a.yaml»', 'scheduler')),
  'is quiet when patches may mount it': documents(
    init('patches: {directory: /patches}'),
    cluster(flag('audit-policy-file', '/etc/audit.yaml')),
  ),
  'lets a log go to standard output': cluster(flag('audit-log-path', '/dev/stdout')),
});

test('component-value', {
  'compares the image thresholds': kubelet('imageGCHighThresholdPercent: 70\nimageGCLowThresholdPercent: «75»'),
  'wants addresses for DNS': kubelet('clusterDNS: [10.96.0.10, «kube-dns»]'),
});

const resolving = (subnet, server) =>
  documents(cluster(`networking: {serviceSubnet: "${subnet}"}`), kubelet(`clusterDNS: [${server}]`));

test('cluster-dns', {
  'moves it to the new subnet': {
    text: resolving('172.20.0.0/16', '«10.96.0.10»'),
    fixed: resolving('172.20.0.0/16', '172.20.0.10'),
  },
  'takes it in a smaller subnet': resolving('10.96.0.0/16', '10.96.0.10'),
  'takes a cache on the node': resolving('172.20.0.0/16', '169.254.20.10'),
  'is quiet about an unknown subnet': resolving('${SERVICES}', '10.96.0.10'),
});
