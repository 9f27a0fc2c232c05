import { familyTester } from '../../support/family-tester';

const test = familyTester(
  'openshift',
  'install-config.yaml',
  (text) => `apiVersion: v1\n${text.includes('baseDomain') ? '' : 'baseDomain: example.com\n'}${text}`,
);
const on = (openshiftVersion) => ({ openshiftVersion });
const machines = (cidr) => `networking: {machineNetwork: [{cidr: ${cidr}}]}\n`;
const vips = (platform, api, ingress, more = '') =>
  `platform: {${platform}: {apiVIPs: [${api}], ingressVIPs: [${ingress}]${more}}}\n`;
const pods = (...entries) =>
  `networking:\n  clusterNetwork:\n${entries.map(([cidr, prefix]) => `    - {cidr: "${cidr}", hostPrefix: ${prefix}}\n`).join('')}`;

test('unknown-field', {
  'takes keys in any letter case, as Go does': 'SSHKey: ""\nnetworking: {NetworkType: OVNKubernetes}',
  "mends a slip among a platform's settings": {
    text: 'platform: {baremetal: {«apiVIPss»: []}}',
    fixed: 'platform: {baremetal: {apiVIPs: []}}',
    severity: 'warning',
  },
  'only notes a setting that another release may have': {
    text: 'platform: {baremetal: {«dnsVIP»: 10.0.0.7}}',
    severity: 'info',
  },
  "reads a pool's settings": 'controlPlane: {platform: {vsphere: {«memoryMiB»: 16384, osDisk: {diskSizeGB: 120}}}}',
  "leaves a rare platform's settings alone": 'platform: {powervs: {anything: a}}',
  'mends a slip': { text: '«imageDigestSource»: []', fixed: 'imageDigestSources: []' },
});

test('wrong-type', {
  'lets a number stand for a string': 'metadata: {name: 2025}',
  'wants bare service networks': 'networking: {serviceNetwork: [{«cidr»: 172.30.0.0/16}]}',
  'wants a number for a disk': 'compute: [{name: worker, platform: {aws: {rootVolume: {size: «120Gi»}}}}]',
  'wants a list of pools': '«compute»: {name: worker}',
});

test('invalid-value', { 'reads a key in another case': { text: 'Publish: «internal»', fixed: 'Publish: Internal' } });

test('cluster-name', {
  'counts characters': { text: `metadata: {name: «${'a'.repeat(55)}»}`, message: /no more than 54/ },
  'wants a letter first on GCP': 'metadata: {name: «1lab»}\nplatform: {gcp: {}}',
  'takes a digit first elsewhere, and a final dot':
    'metadata: {name: 1lab}\nbaseDomain: example.com.\nplatform: {aws: {}}',
  'takes no dot on premises': { text: 'metadata: {name: «lab.east»}\nplatform: {vsphere: {}}', severity: 'warning' },
  'only notes a blank': { text: 'metadata: {name: «CLUSTER_NAME»}', severity: 'info' },
  'wants a lower-case domain': 'metadata: {name: lab}\nbaseDomain: «Example.com»',
});

test('platform', {
  'refuses two': 'platform: {aws: {}, «none»: {}}',
  'fills an empty one in': { text: 'platform:\n  «none»:\n', fixed: 'platform:\n  none: {}\n', safe: true },
  'is quiet about a placeholder': 'platform: ${PLATFORM}',
});

test('machine-pool', {
  'wants a control plane': 'controlPlane: {name: master, replicas: «0»}',
  'takes edge on AWS': 'compute: [{name: worker}, {name: edge}]\nplatform: {aws: {}}',
  'refuses it elsewhere': 'compute: [{name: worker}, {name: «edge»}]\nplatform: {none: {}}',
  'refuses a pool twice': 'compute: [{name: worker}, {name: «worker»}]',
});

test('invalid-network', {
  'clears host bits': { text: machines('«192.168.1.5/24»'), fixed: machines('192.168.1.0/24') },
  'wants a prefix length': machines('«192.168.1.0»'),
  'bounds service networks': 'networking: {serviceNetwork: [«172.0.0.0/8»]}',
  'takes one for each family': 'networking: {serviceNetwork: [172.30.0.0/16, «172.31.0.0/16»]}',
  'lets AWS hand out the IPv6 range of the machines': `
    platform: {aws: {}}
    networking: {serviceNetwork: [172.30.0.0/16, "fd02::/112"], clusterNetwork: [{cidr: 10.128.0.0/14}, {cidr: "fd01::/48"}]}`,
  'wants both families everywhere': {
    text: 'networking:\n  serviceNetwork: [172.30.0.0/16, "fd02::/112"]\n  «machineNetwork»: [{cidr: 10.0.0.0/16}]\n  clusterNetwork: [{cidr: 10.128.0.0/14}, {cidr: "fd01::/48"}]',
    message: /requires an IPv6 network/,
  },
});

test('network-overlap', {
  'counts the defaults': { text: machines('«172.30.4.0/24»'), message: /default serviceNetwork 172\.30\.0\.0\/16/ },
  'reads the deprecated names': 'networking: {machineCIDR: 192.168.0.0/16, serviceCIDR: «192.168.4.0/24»}',
  'assumes no default behind a placeholder':
    'networking:\n  machineNetwork: ${MACHINES}\n  serviceNetwork: [10.0.0.0/16]',
  'warns of the Docker bridge': { text: machines('«172.17.4.0/24»'), severity: 'warning' },
  'knows the subnets of OVN': { text: machines('«100.64.0.0/24»'), settings: on('4.20'), severity: 'error' },
  'knows its masquerade subnet': machines('«169.254.0.0/24»'),
  'follows a moved join subnet':
    'networking: {machineNetwork: [{cidr: 100.64.0.0/24}], ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.70.0.0/16}}}',
  'leaves them to other plugins': 'networking: {networkType: Calico, machineNetwork: [{cidr: 100.64.0.0/24}]}',
  'keeps the provisioning network apart': 'platform: {baremetal: {provisioningNetworkCIDR: «10.0.1.0/24»}}',
  'unless it is disabled':
    'platform: {baremetal: {provisioningNetwork: Disabled, provisioningNetworkCIDR: 10.0.1.0/24}}',
});

test('host-prefix', {
  'wants one value for IPv4': pods(['10.128.0.0/14', 23], ['10.132.0.0/14', '«24»']),
  'wants 64 for IPv6': {
    text: pods(['10.128.0.0/14', 23], ['fd01::/48', '«56»']),
    fixed: pods(['10.128.0.0/14', 23], ['fd01::/48', 64]),
  },
  'lets another plugin do without': 'networking: {networkType: Cilium, clusterNetwork: [{cidr: 10.128.0.0/14}]}',
});

test('network-type', {
  'is right on 4.5': { text: 'networking: {networkType: OpenShiftSDN}', settings: on('4.5') },
  'warns when no release is set': {
    text: 'networking: {networkType: «OpenShiftSDN»}',
    severity: 'warning',
    message: /openshiftVersion/,
  },
  'is an error from 4.15': { text: 'networking: {networkType: «Kuryr»}', settings: on('4.15'), severity: 'error' },
  'catches a slip': 'networking: {networkType: «OVNKubernets»}',
  "takes a third party's": 'networking: {networkType: Calico}',
});

test('virtual-ip', {
  'wants them different': vips('vsphere', '10.0.0.5', '«10.0.0.5»'),
  'wants both': 'platform: {vsphere: {«apiVIP»: 10.0.0.5}}',
  'lets vSphere place them anywhere': vips('vsphere', '192.0.2.5', '192.0.2.6'),
  'but not in an agent install': {
    text: vips('vsphere', '«192.0.2.5»', '10.0.0.6'),
    files: { 'agent-config.yaml': 'kind: AgentConfig' },
  },
  "lifts both for a user's load balancer": vips(
    'baremetal',
    '192.0.2.5',
    '192.0.2.5',
    ', loadBalancer: {type: UserManaged}',
  ),
  "knows oVirt's spelling": 'platform: {ovirt: {api_vip: «192.0.2.5», ingress_vip: 10.0.0.6}}',
  'wants the primary family first': `networking: {serviceNetwork: [172.30.0.0/16, "fd02::/112"]}\n${vips('vsphere', '«"fd00::5"», 10.0.0.5', '10.0.0.6, "fd00::6"')}`,
  'takes one of each family': vips('nutanix', '10.0.0.5, «10.0.0.7»', '«ingress»'),
});

const zoned = (platform, zones) => `compute: [{name: worker, platform: {${platform}: {zones: [${zones}]}}}]\n`;

test('platform-settings', {
  'wants a region': 'platform: {«gcp»: {projectID: shop}}',
  'keeps zones in it': `${zoned('aws', 'eu-west-1a, «eu-west-2a»')}platform: {aws: {region: eu-west-1}}`,
  'is quiet about an unknown one': `${zoned('aws', 'eu-west-1a')}platform: {aws: {region: "\${REGION}"}}`,
  'takes the numbered zones of Azure': `${zoned('azure', '"1"')}platform: {azure: {region: westeurope}}`,
  'finds a pool of another platform': `${zoned('«aws»', '')}platform: {none: {}}`,
  'wants the subnets of an existing network': {
    text: 'platform: {gcp: {region: a, «network»: b, computeSubnet: c}}',
    message: /needs controlPlaneSubnet/,
  },
  'takes either way to name them': 'platform: {aws: {region: a, hostedZone: b, vpc: {subnets: [{id: c}]}}}',
  'leaves private clusters and credentials to clouds': {
    text: 'publish: «Internal»\n«credentialsMode»: Manual\nplatform: {none: {}}',
    severity: 'warning',
  },
});

const domains = (more) =>
  `platform: {vsphere: {vcenters: [{server: vcenter.example.com}], failureDomains: [{name: east, zone: a, ${more}}]}}`;

test('failure-domain', {
  'wants the name of a domain, not its tag': {
    text: zoned('vsphere', '«a»') + domains(''),
    fixed: zoned('vsphere', 'east') + domains(''),
  },
  'wants full paths': domains('topology: {computeCluster: «main», datastore: /east/datastore/fast}'),
  'is quiet about an unknown vCenter': domains('server: other.example.com').replace(
    'vcenter.example.com',
    '"${VCENTER}"',
  ),
});

const provisioning = (settings) => `platform: {baremetal: {${settings}}}`;

test('provisioning-network', {
  'counts the default network': {
    text: provisioning('bootstrapProvisioningIP: «10.0.0.2»'),
    message: /default provisioning network/,
  },
  'unless it is disabled': provisioning('provisioningNetwork: Disabled, bootstrapProvisioningIP: 10.0.0.2'),
  'keeps it clear of the machines': machines('«172.22.0.0/16»') + provisioning(''),
  'keeps addresses out of the DHCP range': provisioning(
    'provisioningDHCPRange: "172.22.0.3,172.22.0.99", clusterProvisioningIP: «172.22.0.3»',
  ),
  'wants that range joined by a comma': provisioning('provisioningDHCPRange: «172.22.0.10-172.22.0.99»'),
});

const hosts = (workers, mark, ...entries) =>
  `controlPlane: {replicas: 1}\ncompute: [{name: worker, replicas: ${workers}}]\nplatform: {baremetal: {${mark}: [${entries.join(', ')}]}}`;

test('baremetal-hosts', {
  'shares hosts without a role out': hosts(1, 'hosts', '{name: a}', '{name: b}'),
  'counts by role': {
    text: hosts(1, '«hosts»', '{name: a, role: master}', '{name: b, role: master}'),
    message: /\(0\) to support 1 compute replica/,
  },
  'finds a MAC address twice in any case': hosts(
    0,
    'hosts',
    '{bootMACAddress: "02:00:00:00:00:0a"}',
    '{bootMACAddress: «"02:00:00:00:00:0A"»}',
  ),
  'leaves the count to an agent install': {
    text: hosts(3, 'hosts', '{name: a}'),
    files: { 'agent-config.yaml': 'kind: AgentConfig' },
  },
});

const SECRET = '{"auths":{"quay.io":{"auth":"c2VjcmV0"}}}';
const HIDES_SECRET = /^(?!.*(c2VjcmV0|quay|redacted))/;

test('pull-secret', {
  'quotes bare JSON': { text: `«pullSecret»: ${SECRET}`, fixed: `pullSecret: '${SECRET}'`, message: HIDES_SECRET },
  'finds it cut short': { text: `«pullSecret»: '${SECRET.slice(0, -1)}'`, message: HIDES_SECRET },
  'finds base64': { text: `«pullSecret»: ${Buffer.from(SECRET).toString('base64')}`, message: /is base64/ },
  'wants credentials': { text: '«pullSecret»: \'{"auths":{"quay.io":{"email":"c2VjcmV0"}}}\'', message: HIDES_SECRET },
  'wants a registry': '«pullSecret»: \'{"auths":{}}\'',
  'takes a credential store': 'pullSecret: \'{"auths":{"quay.io":{"credsStore":"pass"}}}\'',
  'only warns of a placeholder': {
    text: '«pullSecret»: \'{"auths": ...}\'',
    severity: 'warning',
    message: /placeholder/,
  },
  'only warns when it is left out': { text: '«pullSecret»: ""', severity: 'warning' },
  'is quiet about a placeholder': "pullSecret: '{{ secret }}'",
});

const publicKey = (type, ...parts) => {
  const encoded = [Buffer.from(type), ...parts].flatMap((part) => [Buffer.from([0, 0, 0, part.length]), part]);
  return `${type} ${Buffer.concat(encoded).toString('base64')}`;
};
const ED25519 = publicKey('ssh-ed25519', Buffer.alloc(32, 1));

test('ssh-key', {
  'takes options and further keys': `sshKey: |\n  no-pty ${ED25519} core@lab\n  ${ED25519}`,
  'notes a line without a key': { text: `«sshKey»: |\n  # team\n  ${ED25519}`, severity: 'info' },
  'only warns of a placeholder': { text: '«sshKey»: ssh-ed25519 AAAA...', severity: 'warning' },
  'finds a key cut short': { text: `«sshKey»: ${ED25519.slice(0, -8)}`, message: /cut short/ },
  'finds a private key': {
    text: '«sshKey»: |\n  <<pem login.key>>',
    certificates: { login: { subject: 'CN=login' } },
    message: /private key/,
  },
  'refuses Ed25519 with FIPS': `fips: true\n«sshKey»: ${ED25519}`,
  'takes RSA with FIPS': `fips: true\nsshKey: ${publicKey('ssh-rsa', Buffer.from([1, 0, 1]), Buffer.alloc(128, 1))}`,
});

const mirror = (text, list = 'imageDigestSources') => `${list}: [{source: quay.io/okd/release, mirrors: [${text}]}]\n`;

test('image-mirror', {
  'takes a bare host with a port': mirror('"mirror.example.com:5000"'),
  'strips a tag': {
    text: mirror('«"mirror.example.com:5000/okd:4.15"»'),
    fixed: mirror('"mirror.example.com:5000/okd"'),
  },
  'refuses both lists': mirror('a.example.com') + mirror('a.example.com', '«imageContentSources»'),
  'knows that old installers ignore the new list': {
    text: mirror('a.example.com', '«imageDigestSources»'),
    settings: on('4.10'),
    severity: 'warning',
  },
});

const exceptions = (text) => `proxy: {httpProxy: "http://proxy:3128", noProxy: ${text}}`;

test('proxy', {
  'wants a URL': '«proxy»: {noProxy: example.com}',
  'hides the URL that it refuses': { text: 'proxy: {httpProxy: «"user:c2VjcmV0@proxy:3128"»}', message: HIDES_SECRET },
  'takes HTTPS only for httpsProxy': 'proxy: {httpProxy: «"https://proxy"», httpsProxy: "https://proxy"}',
  'finds a proxy among the pods': 'proxy: {httpProxy: «"http://10.128.0.9:3128"»}',
  'rewrites wildcards and spaces': {
    text: exceptions('«"*.example.com, 10.0.0.0/16,"»'),
    fixed: exceptions('".example.com,10.0.0.0/16"'),
  },
  'takes a lone star': exceptions('"*"'),
});

const certificates = {
  ca: { subject: 'CN=lab', ca: true },
  server: { subject: 'CN=registry', issuer: 'ca', san: ['registry.example.com'] },
  twin: { subject: 'CN=lab', issuer: 'ca', v1: true },
  old: { subject: 'CN=old', ca: true, fromDay: -20, toDay: -10 },
};
const bundle = (content, mark = '«additionalTrustBundle»', header = '|') => ({
  text: `${mark}: ${header}\n  ${content}\n`,
  certificates,
});

test('trust-bundle', {
  'finds a block that is indented too far': {
    text: '«additionalTrustBundle»: |\n  <<pem ca.crt>>\n    <<pem ca.crt>>\n  <<pem ca.crt>>\n',
    fixed: 'additionalTrustBundle: |\n  <<pem ca.crt ca.crt ca.crt>>\n',
    certificates,
    severity: 'warning',
  },
  'names the CA to put in': {
    ...bundle('<<pem server.crt>>'),
    severity: 'warning',
    message: /CA that issued it, .*lab/,
  },
  'sees through equal names': { ...bundle('<<pem twin.crt>>'), message: /only looks self-signed/ },
  'lets a server certificate stand beside its CA': bundle('<<pem server.crt ca.crt>>', 'additionalTrustBundle'),
  'refuses a blank line at the end': {
    ...bundle('<<pem ca.crt>>\n', undefined, '|+'),
    message: /blank line/,
    safe: true,
  },
  'refuses a key': { ...bundle('<<pem ca.crt ca.key>>'), message: /private key/, fixed: false },
  'decodes base64': { ...bundle('<<b64 ca.crt>>'), severity: 'error', safe: true },
  'finds it expired': { ...bundle('<<pem old.crt>>'), message: /expired/ },
});
