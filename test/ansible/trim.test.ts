import assert from 'node:assert/strict';
import { inventoriesOf } from '../../server/src/ansible/inventory/inventory';
import { knownReleases } from '../../server/src/ansible/kubespray/catalog/catalog';
import { clusterOf } from '../../server/src/ansible/kubespray/cluster';
import { trimming } from '../../server/src/ansible/kubespray/trim';
import { find } from '../../server/src/ansible/variables/precedence';
import { applyEdits, placeEdit } from '../../server/src/text/edit/file-edits';
import { HOSTS, VARS } from '../support/inventories';
import { dice } from '../support/random';
import { ROOT, workspaceOf } from '../support/workspace';

const RELEASE = '2.28.0';

function open(files) {
  const { db } = workspaceOf(files, { settings: { kubesprayVersion: RELEASE } });
  return { db, inventories: inventoriesOf(db, `${ROOT}/group_vars/all`) };
}

function trimmed(files, isChosen = () => true) {
  const { db, inventories } = open(files);
  const edits = trimming(db, inventories)
    .removals.filter(isChosen)
    .flatMap((removal) => removal.edits);
  const editsOf = (name, text) =>
    edits.filter(({ source }) => source.file === `${ROOT}/${name}`).map((edit) => placeEdit(edit, text));
  return Object.fromEntries(
    Object.entries<string>(files).map(([name, text]) => [name, applyEdits(text, editsOf(name, text))]),
  );
}

describe('trimming an inventory', () => {
  const after = (text, others = {}) => trimmed({ 'hosts.ini': HOSTS, [VARS]: text, ...others })[VARS];

  it('removes what repeats a default, and keeps the rest with its comments', () => {
    assert.equal(
      after('# DNS\ndns_mode: coredns\nkube_proxy_mode: iptables # ours\nkube_version: 1.32.5\nmine: 1\n'),
      '# DNS\nkube_proxy_mode: iptables # ours\nkube_version: 1.32.5\nmine: 1\n',
    );
  });

  const reasonsToStay = {
    'covers another value': { 'group_vars/all.yml': 'dns_mode: manual\n' },
    'may cover a value in a vault': { 'group_vars/all.yml': '$ANSIBLE_VAULT;1.1;AES256\n31\n' },
    "the owner's playbook reads": { 'site.yml': '- hosts: all\n  when: dns_mode == "coredns"\n' },
    'another inventory needs': { 'staging.ini': `${HOSTS}[all:vars]\ndns_mode=manual\n` },
  };
  for (const [title, others] of Object.entries(reasonsToStay))
    it(`keeps a line that ${title}`, () => assert.equal(after('dns_mode: coredns\n', others), 'dns_mode: coredns\n'));

  it('keeps a line beside a playbook, which covers the inventories below', () => {
    const files = { [VARS]: 'dns_mode: coredns\n', 'prod/hosts.ini': `${HOSTS}[all:vars]\ndns_mode=manual\n` };
    assert.deepEqual(trimmed(files), files);
  });

  it('keeps an anchor, and the second of two values', () => {
    for (const text of ['dns_mode: &mode coredns\nmine: *mode\n', 'dns_mode: manual\ndns_mode: coredns\n'])
      assert.equal(after(text), text);
  });

  it("changes no host's value, whichever lines are chosen", () => {
    const choices = {
      dns_mode: ['coredns', 'manual'],
      kube_proxy_mode: ['ipvs', 'iptables'],
      kube_network_node_prefix: [24, 25],
    };
    const { variables } = knownReleases().find(({ version }) => version === RELEASE)!;
    const valuesIn = (files) => {
      const { db, inventories } = open(files);
      const hosts = clusterOf(db, inventories[0]!, true).everyCohort.flatMap(({ layers, members }) =>
        members.map((member) => [member.host.name, [...layers, ...member.layers]] as const),
      );
      const valueOf = (layers, name) => find(layers, name).field?.value ?? variables.get(name)!.default;
      return Object.fromEntries(
        hosts.map(([host, layers]) => [host, Object.keys(choices).map((name) => valueOf(layers, name))]),
      );
    };
    const { chance, pick } = dice(3);
    const some = (between, end) =>
      Object.entries(choices)
        .map(([name, values]) => (chance(0.4) ? `${name}${between}${pick([values[0], ...values])}${end}` : ''))
        .join('');
    let changedFiles = 0;
    for (let run = 0; run < 150; run++) {
      const files = {
        'hosts.ini': `${HOSTS}[all]\ncp1 ${some('=', ' ')}\ncp1 ${some('=', ' ')}\n[all:vars]\n${some('=', '\n')}[kube_node:vars]\n${some('=', '\n')}`,
      };
      for (const name of [
        'group_vars/all',
        'group_vars/k8s_cluster',
        'group_vars/etcd',
        'group_vars/kube_node',
        'host_vars/worker1',
      ])
        files[`${name}.yml`] = some(': ', '\n');
      const result = trimmed(files, () => chance(0.8));
      changedFiles += Object.keys(files).filter((name) => files[name] !== result[name]).length;
      assert.deepEqual(valuesIn(result), valuesIn(files), JSON.stringify(files));
    }
    assert.ok(changedFiles > 100);
  });
});
