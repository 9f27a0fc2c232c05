import { kubesprayFirstHost } from '../../../server/src/rules/change/kubespray-first-host';
import { kubespraySetting } from '../../../server/src/rules/change/kubespray-setting';
import { kubesprayVersion } from '../../../server/src/rules/change/kubespray-version';
import { testChanges } from '../../support/changes';

const VARS = 'prod/group_vars/k8s_cluster.yml';
const settings = { kubesprayVersion: '2.30.0' };
const hosts = (controlPlane = 'a\nb\nc', etcd = '[etcd]\na\nb\nc', net = '10.0.0') =>
  `[all]\n${['a', 'b', 'c', 'd'].map((name, i) => `${name} ansible_host=${net}.${i + 1}\n`).join('')}\n[kube_control_plane]\n${controlPlane}\n\n${etcd}\n\n[kube_node]\na\nb\n`;
const cluster = (vars) => ({ 'prod/hosts.ini': hosts(), [VARS]: vars });
const step = (from, to) => ({
  settings,
  before: cluster(`kube_version: ${from}\n`),
  after: { [VARS]: `kube_version: ${to}\n` },
});
const pinned = (version) =>
  `collections:\n  - name: https://github.com/kubernetes-sigs/kubespray\n    type: git\n    version: v${version}\n`;

testChanges(kubesprayVersion, {
  'a skipped minor release': { ...step('1.32.11', '«1.34.3»'), severity: 'error', message: /Upgrade to 1.33 first/ },
  'one minor release': step('1.32.11', '1.33.7'),
  'an earlier patch': step('1.33.7', '1.33.5'),
  'back by one': { ...step('1.33.7', '«1.32.11»'), severity: 'warning' },
  'back by two': { ...step('1.34.3', '«1.32.11»'), severity: 'error' },
  'a version that is filled in later': step('1.32.11', "\"{{ lookup('env', 'V') }}\""),
  'a removed line, which brings the default': {
    settings,
    before: cluster('a: 1\nkube_version: 1.32.11\nb: 2\n'),
    after: { [VARS]: '«a: 1»\nb: 2\n' },
    message: /by the default of Kubespray 2.30.0, goes from 1.32 to 1.34/,
  },
  'a pin that skips a Kubespray release': {
    before: { ...cluster('a: 1\n'), 'requirements.yml': pinned('2.28.0') },
    after: { 'requirements.yml': pinned('2.30.0'), 'prod/hosts.ini': hosts().replace('kube_control_plane', '«$&»') },
    message: /from 1.32 to 1.34/,
  },
  'an inventory that moves': {
    settings,
    before: cluster('kube_version: 1.32.11\n'),
    after: {
      'prod/hosts.ini': null,
      [VARS]: null,
      'live/hosts.ini': hosts(),
      'live/group_vars/all.yml': 'kube_version: «1.34.3»\n',
    },
  },
  'other machines in the same place': {
    settings,
    before: cluster('kube_version: 1.32.11\n'),
    after: { 'prod/hosts.ini': hosts(undefined, undefined, '10.9.9'), [VARS]: 'kube_version: 1.34.3\n' },
  },
});

testChanges(kubespraySetting, {
  'another plugin': {
    settings,
    before: cluster('a: 1\n'),
    after: { [VARS]: 'kube_network_plugin: «cilium»\n' },
    message: /from the default "calico" to "cilium"/,
    severity: 'error',
  },
  'the default, spelt out': {
    settings,
    before: cluster('a: 1\n'),
    after: { [VARS]: 'container_manager: containerd\n' },
  },
  "one host's runtime": {
    settings,
    before: cluster('a: 1\n'),
    after: { 'prod/host_vars/b.yml': 'container_manager: «crio»\n' },
  },
  "a new host's runtime": {
    settings,
    before: cluster('a: 1\n'),
    after: { 'prod/hosts.ini': `${hosts()}d\n`, 'prod/host_vars/d.yml': 'container_manager: crio\n' },
  },
  'a value that moves to another file': {
    settings,
    before: cluster('kube_pods_subnet: 10.1.0.0/16\n'),
    after: { [VARS]: null, 'prod/group_vars/all.yml': 'kube_pods_subnet: 10.1.0.0/16\n' },
  },
});

testChanges(kubesprayFirstHost, {
  'a new first host': {
    settings,
    before: cluster('a: 1\n'),
    after: { 'prod/hosts.ini': hosts('«d»\nb\nc') },
    message: /"d" comes first/,
  },
  'old hosts in another order, and a new one last': {
    settings,
    before: cluster('a: 1\n'),
    after: { 'prod/hosts.ini': hosts('c\na\nd') },
  },
  'etcd as the parent of the control plane': {
    settings,
    before: cluster('a: 1\n'),
    after: { 'prod/hosts.ini': hosts('b\na\nc', '[etcd:children]\nkube_control_plane') },
  },
});
