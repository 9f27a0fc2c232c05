import { familyTester } from '../../support/family-tester';

const test = familyTester('openshift', 'agent-config.yaml');
const host = (role, ip, mac = `"02:00:00:00:00:${ip.replace(/\D+$/, '').slice(-2)}"`) => `
  - role: ${role}
    interfaces: [{name: eno1, macAddress: ${mac}}]
    networkConfig: {interfaces: [{name: eno1, ipv4: {address: [{ip: ${ip}, prefix-length: 24}]}}]}`;
const config = (rendezvous, ...hosts) =>
  `apiVersion: v1beta1\nkind: AgentConfig\nmetadata: {name: lab}\nrendezvousIP: ${rendezvous}\nhosts:${hosts.join('')}`;
const files = {
  'install-config.yaml': `
    apiVersion: v1
    baseDomain: example.com
    controlPlane: {name: master, replicas: 1}
    compute: [{name: worker, replicas: 1}]
    networking: {machineNetwork: [{cidr: 192.0.2.0/24}]}`,
};
const [master, worker] = [host('master', '192.0.2.11'), host('worker', '192.0.2.21')];

test('agent-config', {
  'accepts hosts that fit the install-config': { text: config('192.0.2.11', master, worker), files },
  'finds the rendezvous address on a worker': {
    text: config('«192.0.2.21»', master, worker),
    message: /control plane host/,
  },
  'finds a MAC address twice': config('192.0.2.11', master, host('worker', '192.0.2.21', '«"02:00:00:00:00:11"»')),
  'finds an unknown role': config('192.0.2.11', host('«control-plane»', '192.0.2.11')),
  'finds more hosts than replicas': {
    text: config('192.0.2.11', master, host('«master»', '192.0.2.12')),
    files,
    message: /2 hosts have the role master, but install-config.yaml asks for 1 replica/,
  },
  "reads the install-config's keys in any letter case": {
    text: config('192.0.2.11', ...[11, 12, 13, 14, 15].map((last) => host('master', `192.0.2.${last}`))),
    files: {
      'install-config.yaml':
        'apiVersion: v1\nbaseDomain: example.com\ncontrolplane: {name: master, replicas: 5}\nplatform: {none: {}}',
    },
  },
  'warns of addresses outside the machine network': {
    text: config('«198.51.100.11»', host('master', '«198.51.100.11»')),
    files,
    severity: 'warning',
  },
  'mends a misspelt field': {
    text: config('192.0.2.11', master).replace('rendezvousIP', '«rendevousIP»'),
    fixed: config('192.0.2.11', master),
  },
});
