import assert from 'node:assert/strict';
import { checkJson, folderWith } from '../support/cli';
import { HOSTS, VARS } from '../support/inventories';
import { deployment, service } from '../support/manifests';

/** As an earlier release wrote them, in which each of these messages had other words. */
const ENTRIES = [
  {
    file: 'group_vars/k8s_cluster.yml',
    rule: 'kubespray/conflict',
    fingerprint: 'a2adcb872a18dc96f53709032a5cf1f0',
    count: 1,
  },
  {
    file: 'group_vars/k8s_cluster.yml',
    rule: 'kubespray/wrong-value',
    fingerprint: '88b33cda39a06a3fd8e4b5207b53f37d',
    count: 1,
  },
  { file: 'web.yaml', rule: 'reference/selector', fingerprint: '78906a5352f4797ce0f46f59983c4bdb', count: 1 },
];

describe('a baseline', () => {
  it('silences a finding whose message has changed', () => {
    const folder = folderWith({
      'web.yaml': `${deployment('web')}---\n${service('web').replace('app: web', 'app: wep')}`,
      'inventory.ini': HOSTS,
      [VARS]: 'kube_network_plugin: weave\ndownload_localhost: true\n',
      'old.json': JSON.stringify({ version: 1, findings: ENTRIES }),
    });
    const rules = (...more) =>
      checkJson(folder, ['--kubespray-version', '2.29.0', ...more]).findings.map(({ rule }) => rule);
    assert.deepEqual(rules().sort(), ENTRIES.map(({ rule }) => rule).sort());
    assert.deepEqual(rules('--baseline', 'old.json'), []);
  });
});
