// Sound kubeadm files that use most fields, and ways to damage them.
const TOKEN = 'abcdef.0123456789abcdef';
const KEY = 'ab'.repeat(32);

/** Without these kubeadm would ask the network, or the machine that runs the test, for a default. They are never left out or empty. */
const PINNED = [
  'kubernetesVersion',
  'localAPIEndpoint',
  'advertiseAddress',
  'nodeRegistration',
  'criSocket',
  'kubeConfigPath',
];

export function soundFiles(version, release) {
  const isNew = version === 'v1beta4';
  const header = (kind) => ({ apiVersion: `kubeadm.k8s.io/${version}`, kind });
  const args = (flags) => (isNew ? Object.entries(flags).map(([name, value]) => ({ name, value })) : flags);
  const endpoint = { advertiseAddress: '192.0.2.10', bindPort: 6443 };
  const node = {
    nodeRegistration: {
      name: 'control-1',
      criSocket: 'unix:///run/containerd/containerd.sock',
      imagePullPolicy: 'IfNotPresent',
      taints: [{ key: 'role', effect: 'NoSchedule' }],
      kubeletExtraArgs: args({ 'node-ip': '192.0.2.10' }),
    },
    skipPhases: ['preflight'],
    ...(isNew && { timeouts: { discovery: '5m' } }),
  };
  const init = {
    ...header('InitConfiguration'),
    ...node,
    localAPIEndpoint: endpoint,
    bootstrapTokens: [
      { token: TOKEN, ttl: '24h', usages: ['signing', 'authentication'], groups: ['system:bootstrappers:nodes'] },
    ],
    certificateKey: KEY,
  };
  const cluster = (etcd) => ({
    ...header('ClusterConfiguration'),
    kubernetesVersion: `v${release}.0`,
    controlPlaneEndpoint: 'api.example.com:6443',
    certificatesDir: '/etc/kubernetes/pki',
    imageRepository: 'registry.example.com/kubernetes',
    networking: { podSubnet: '10.244.0.0/16', serviceSubnet: '10.96.0.0/12', dnsDomain: 'cluster.local' },
    apiServer: {
      certSANs: ['api.example.com', '192.0.2.1'],
      extraArgs: args({ profiling: 'false' }),
      extraVolumes: [{ name: 'audit', hostPath: '/srv/audit', mountPath: '/srv/audit', readOnly: true }],
      ...(!isNew && { timeoutForControlPlane: '6m' }),
    },
    controllerManager: { extraArgs: args({ 'node-cidr-mask-size-ipv4': '24', 'allocate-node-cidrs': 'true' }) },
    featureGates: { RootlessControlPlane: false },
    dns: { imageRepository: 'registry.example.com/dns' },
    etcd,
    ...(isNew && { encryptionAlgorithm: 'RSA-2048', certificateValidityPeriod: '8760h' }),
  });
  const local = {
    dataDir: '/var/lib/etcd',
    serverCertSANs: ['etcd.example.com'],
    extraArgs: args({ 'heartbeat-interval': '250' }),
  };
  const external = {
    endpoints: ['https://etcd.example.com:2379'],
    caFile: '/etc/etcd/ca.crt',
    certFile: '/etc/etcd/a.crt',
    keyFile: '/etc/etcd/a.key',
  };
  const kubelet = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    maxPods: 110,
    syncFrequency: '1m',
    evictionHard: { 'memory.available': '100Mi' },
    authentication: { anonymous: { enabled: false } },
  };
  const proxy = {
    apiVersion: 'kubeproxy.config.k8s.io/v1alpha1',
    kind: 'KubeProxyConfiguration',
    mode: 'ipvs',
    ipvs: { strictARP: true, syncPeriod: '30s' },
  };
  const join = {
    ...header('JoinConfiguration'),
    ...node,
    caCertPath: '/etc/kubernetes/pki/ca.crt',
    discovery: {
      bootstrapToken: { token: TOKEN, apiServerEndpoint: 'api.example.com:6443', caCertHashes: [`sha256:${KEY}`] },
      ...(!isNew && { timeout: '2m' }),
    },
    controlPlane: { localAPIEndpoint: endpoint, certificateKey: KEY },
  };
  return [[init, cluster({ local }), kubelet, proxy], [init, cluster({ external })], [join]].map((documents) =>
    JSON.parse(JSON.stringify(documents)),
  );
}

const ANY_VALUE = ['word', 'Two Words', 'UPPER', 7, 1.5, true, ['word'], { word: 'word' }, '', null, [], {}];
const HOSTS = [
  'API.example.com',
  'https://a.example.com',
  'a.example.com:80',
  'a.example.com:70000',
  '*.example.com',
  'a_b',
  '192.0.2.7',
  '192.0.2.256',
  '192.0.2.7/24',
  '2001:db8::1',
  '[2001:db8::1]:443',
];
const SUBNETS = [
  '10.0.0.0/7',
  '10.0.0.0/8',
  '10.0.0.0/24',
  '10.0.0.0/25',
  '10.0.0.0/29',
  '10.0.0.1/16',
  '10.0.0.0',
  'fd00::/56',
  'fd00::/112',
  '10.0.0.0/16,fd00::/56',
  '10.0.0.0/16, fd00::/108',
  '10.0.0.0/16,10.1.0.0/16',
];
const VALUES_BY_NAME = [
  [/Subnet$/, SUBNETS],
  [/SANs|Endpoint$|Address$|Domain$|^name$|^endpoints$/, HOSTS],
  [
    /Repository$/,
    [
      'localhost:5000',
      'a.example.com/B',
      'https://a.example.com',
      'a.example.com/b/',
      'a.example.com/b:1',
      'a.example.com:5000/b_c',
    ],
  ],
  [/Dir$|File$|Path$/, ['relative/a.crt', '/a.pem', '/a.crt']],
  [/^ttl$|Period$|Frequency$|^timeout/, ['1d', '0', '90', '1h30m']],
  [/Port$/, [0, -1, 65535, 65536, '6443']],
  [/^token$|Key$/, ['ABCDEF.0123456789abcdef', 'abcdef.0123', 'zzzzzz.zzzzzzzzzzzzzzzz', 'ab'.repeat(16)]],
  [/^value$|^node-cidr|^allocate/, ['15', '26', '33', 'false']],
  [/^kubernetesVersion$/, ['v1.34', 'v1.20.0', '1.34.1']],
] as const;

/** Changes the documents in one place, and says how. */
export function mutate(documents, pick) {
  const places = documents
    .flatMap((document) => placesIn(document, document.kind))
    .filter(({ key }) => key !== 'apiVersion' && key !== 'kind');
  const { holder, key, name, path } = pick(places);
  const isPinned = PINNED.includes(name) || path.endsWith('nodeRegistration.name');
  const special = VALUES_BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  const way = pick(['value', 'value', 'special', 'special', 'special', 'special', 'rename', 'drop', 'drop', 'whole']);

  if (way === 'whole') return pick(WHOLE_FILE_CHANGES)(documents, pick);
  if (way === 'drop' && !isPinned) {
    if (Array.isArray(holder)) holder.splice(key, 1);
    else delete holder[key];
    return `drop ${path}`;
  }
  if (way === 'rename' && !Array.isArray(holder) && !isPinned) {
    const other = pick([`${key}s`, key.toUpperCase(), key.slice(1)]);
    holder[other] = holder[key];
    delete holder[key];
    return `rename ${path} to ${other}`;
  }
  // kubeadm would look a word up as a release label.
  const general = name === 'kubernetesVersion' ? [1.34] : isPinned ? ANY_VALUE.slice(0, 7) : ANY_VALUE;
  holder[key] = structuredClone(pick((way === 'special' && typeof holder[key] !== 'object' && special) || general));
  return `set ${path} to ${JSON.stringify(holder[key])}`;
}

const WHOLE_FILE_CHANGES = [
  (documents, pick) => `repeat ${documents[documents.push(structuredClone(pick(documents))) - 1].kind}`,
  (documents, pick) => {
    const version = pick(['v1beta1', 'v1beta2', 'v1beta3', 'v1beta4']);
    for (const document of documents)
      document.apiVersion = document.apiVersion.replace(/(?<=^kubeadm\.k8s\.io\/).*/, version);
    return `relabel as ${version}`;
  },
  (documents) => {
    const { etcd, discovery } = documents.find((document) => document.etcd ?? document.discovery);
    Object.assign(
      etcd ?? discovery,
      etcd
        ? { local: {}, external: { endpoints: ['https://a.example.com'] } }
        : { file: { kubeConfigPath: 'https://a.example.com' } },
    );
    return 'add the alternative';
  },
];

function placesIn(holder, above, inherited = '') {
  return Object.entries(holder).flatMap(([key, value]) => {
    const place = {
      holder,
      key: Array.isArray(holder) ? Number(key) : key,
      name: Array.isArray(holder) ? inherited : key,
      path: `${above}.${key}`,
    };
    return typeof value === 'object' && value !== null
      ? [place, ...placesIn(value, place.path, place.name)]
      : [place, place];
  });
}
