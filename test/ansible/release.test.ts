import assert from 'node:assert/strict';
import { inventoriesOf } from '../../server/src/ansible/inventory/inventory';
import { knownReleases, pack, spanOf, unpack } from '../../server/src/ansible/kubespray/catalog/catalog';
import { extractFacts } from '../../server/src/ansible/kubespray/catalog/extract';
import { kubesprayTarget } from '../../server/src/ansible/kubespray/target';
import { HOSTS } from '../support/inventories';
import { findingsOf } from '../support/rule-tester';
import { memoryReader, ROOT, workspaceOf } from '../support/workspace';

const MAPPING = 'kubeadm_patches:\n  enabled: false\n';
const inventory = (variables, files = {}) => ({
  'inventory/a/hosts.ini': HOSTS,
  'inventory/a/group_vars/k8s_cluster.yml': variables,
  ...files,
});
const galaxy = (version) => `namespace: kubernetes_sigs\nname: kubespray\nversion: ${version}\n`;
const requirements = (version) =>
  `collections:\n  - name: https://github.com/kubernetes-sigs/kubespray\n    type: git\n    version: ${version}\n`;
const summary = (findings) => findings.map(({ severity, rule }) => `${severity} ${rule}`);

function targetOf(files, kubesprayVersion?) {
  const { db } = workspaceOf(files, { settings: { kubesprayVersion } });
  const { releases, basis } = db.get(kubesprayTarget, inventoriesOf(db, `${ROOT}/inventory/a/hosts.ini`)[0]!)!;
  return `${basis} ${spanOf(releases)}`;
}

describe('the release of an inventory', () => {
  const image = { Makefile: 'IMAGE = quay.io/kubespray/kubespray:v2.24.1\n' };
  const signs: [string, object, string, string?][] = [
    ['the setting, before all else', { 'galaxy.yml': galaxy('2.28.0') }, 'named 2.25.0', '2.25.0'],
    ['a minor release', {}, 'named 2.27.0 to 2.27.1', '2.27'],
    ['the nearest to an unknown one', {}, 'nearest 2.31.0', '2.40.0'],
    [
      'a checkout, before requirements.yml',
      { 'vendor/kubespray/galaxy.yml': galaxy('2.28.0'), 'requirements.yml': requirements('v2.25.0') },
      'named 2.28.0',
    ],
    ['the tags whose galaxy.yml is behind', { 'galaxy.yml': galaxy('2.22.1') }, 'named 2.23.0 to 2.23.1'],
    ['requirements.yml, before an image', { 'requirements.yml': requirements('v2.25.0'), ...image }, 'named 2.25.0'],
    ['a release branch', { 'collections/requirements.yml': requirements('release-2.26') }, 'named 2.26.0 to 2.26.1'],
    ['an image', { 'requirements.yml': requirements('master'), ...image }, 'named 2.24.1'],
    ['kube_version, and no README', { 'README.md': image.Makefile }, 'inferred 2.26.0 to 2.27.1'],
  ];
  for (const [title, files, expected, setting] of signs)
    it(`is ${title}`, () => assert.equal(targetOf(inventory('kube_version: v1.30.4\n', files), setting), expected));

  it('is any release when none has kube_version', () =>
    assert.equal(targetOf(inventory('kube_version: v1.2.3\n')), 'inferred 2.20.0 to 2.31.0'));

  it("goes by a checkout's contents, not its galaxy.yml", () => {
    const newer = { 'galaxy.yml': galaxy('2.26.0'), 'roles/kubeadm/defaults/main.yml': 'kubeadm_patches: []\n' };
    const older = {
      'galaxy.yml': galaxy('2.27.0'),
      'roles/kubeadm/tasks/main.yml': '- ping:\n  when: kubeadm_patches is defined and kubeadm_patches.enabled\n',
    };
    assert.deepEqual(summary(findingsOf(inventory(MAPPING, newer))), ['error kubespray/kubeadm-patches']);
    assert.deepEqual(summary(findingsOf(inventory(MAPPING, older))), []);
  });

  it("leaves Kubespray's own folders alone", () => {
    const broken = { 'tests/group_vars/all.yml': '- a\n', 'contrib/hosts.ini': '[a]\nb ansible_host=c d\n' };
    assert.equal(findingsOf(broken).length, 2);
    assert.deepEqual(findingsOf({ ...broken, 'galaxy.yml': galaxy('2.27.0') }), []);
  });
});

describe('an inferred release', () => {
  it('gives a warning that names the setting where every fitting release fails', () => {
    const [finding, ...others] = findingsOf(inventory(`kube_version: v1.31.1\n${MAPPING}`)).filter(
      ({ severity }) => severity !== 'info',
    );
    assert.deepEqual([finding!.severity, finding!.fixes[0]!.isSafe, others], ['warning', false, []]);
    assert.match(finding!.message, /2\.27\.0 to 2\.27\.1.*--kubespray-version/);
  });

  it('gives an error where every known release fails', () => {
    assert.deepEqual(summary(findingsOf(inventory('dns_mode: kubedns\n'))), ['error kubespray/wrong-value']);
  });

  it('names a release in a message that holds only for some', () => {
    assert.match(
      findingsOf(inventory('kube_version: 1.29.5\n'))[0]!.message,
      /^Kubespray 2\.27\.1 writes kube_version with a leading "v"/,
    );
    assert.match(findingsOf(inventory('dns_mode: kubedns\n'))[0]!.message, /^Kubespray does not take/);
  });

  it('lets a release branch have newer patch versions than its last tag, but no other minor version', () => {
    const onBranch = (variables) =>
      summary(findingsOf(inventory(variables, { 'requirements.yml': requirements('release-2.29') })));
    assert.deepEqual(onBranch('kube_version: 1.33.12\ncontainerd_version: 2.9.1\n'), []);
    assert.deepEqual(onBranch('kube_version: 1.36.0\n'), ['error kubespray/component-version']);
    assert.deepEqual(onBranch('kube_version: v1.33.12\n'), ['error kubespray/component-version']);
  });

  it('gives only notes for a release that is newer than the catalog', () => {
    const files = inventory(`${MAPPING}kube_network_plugin: future\nkube_version: 1.44.0\n`);
    const findings = findingsOf(files, { settings: { kubesprayVersion: '2.40.0' } });
    assert.deepEqual([...new Set(findings.map(({ severity }) => severity))], ['info']);
    assert.equal(findings.length, 3);
  });

  it('notes what changes in newer releases', () => {
    const findings = findingsOf(inventory(`kube_version: v1.30.4\n${MAPPING}`));
    assert.deepEqual(summary(findings), ['info kubespray/component-version', 'info kubespray/kubeadm-patches']);
    assert.match(findings[1]!.message, /newer release: Kubespray 2\.27\.0/);
  });

  it('finds a v that no release takes', () => {
    assert.deepEqual(
      findingsOf(inventory('kube_version: v1.32.2\n')).map(({ severity, fixes }) => [severity, fixes[0]!.title]),
      [['warning', 'Use "1.32.2"']],
    );
  });
});

describe('the catalog', () => {
  it('has every tag, and survives packing', () => {
    assert.equal(knownReleases().length, 25);
    assert.deepEqual(unpack(pack(knownReleases())), knownReleases());
  });

  it('holds no templates', () => assert.doesNotMatch(JSON.stringify(pack(knownReleases())), /\{\{|\{%/));

  it('is read from defaults, uses, asserts and the sample', () => {
    const files = {
      'roles/kubespray_defaults/defaults/main.yml':
        'mode: a\nextras: []\nkube_version: "{{ (kubelet_checksums[\'amd64\'] | dict2items)[0].key }}"\n',
      'roles/kubespray_defaults/vars/main/sums.yml':
        'kubelet_checksums:\n  amd64: { 1.40.1: abc, 1.40.0: def }\n  arm: { 1.39.0: 0 }\n',
      'roles/a/tasks/main.yml':
        "- assert:\n    that:\n      - mode in ['a', 'b']\n      - old_name is not defined\n- debug:\n  loop: \"{{ extras | dict2items }}\"\n",
      'roles/a/templates/a.j2': '{{ proxy_list }}',
      'inventory/sample/group_vars/all.yml': '# proxy_list:\n#   - a\ndead_name: 1\n',
    };
    const { variables } = extractFacts(
      memoryReader(new Map(Object.entries(files).map(([name, text]) => [`/k/${name}`, text]))),
      '/k',
      new Set(),
    );
    const facts = (name, ...keys) => keys.map((key) => variables.get(name)![key]);
    assert.deepEqual(facts('mode', 'default', 'values'), ['a', ['a', 'b']]);
    assert.deepEqual(
      [facts('extras', 'shapes'), facts('proxy_list', 'origin', 'shapes')],
      [[['map']], ['optional', ['list']]],
    );
    assert.deepEqual([facts('old_name', 'isRefused'), facts('dead_name', 'origin')], [[true], ['unread']]);
    assert.deepEqual(
      [...facts('kube_version', 'default', 'hasV'), variables.get('kube_version')!.checksums!.versions],
      ['1.40.1', false, ['1.40.1', '1.40.0']],
    );
  });
});
