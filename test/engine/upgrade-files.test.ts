import assert from 'node:assert/strict';
import { FileUpgrade } from '../../server/src/engine/upgrade/files';
import { stepsBetween } from '../../server/src/engine/upgrade/route';
import { configMap, object } from '../support/objects';
import { nameOf, workspaceOf } from '../support/workspace';

const upgradeOf = (files, settings = {}) =>
  new FileUpgrade(workspaceOf(files, { settings }), (path) => !path.includes('/other/'));
const kubeadm = (version) =>
  `apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\nkubernetesVersion: ${version}\n`;
const inventory = (folder, variables, kubespray?) => ({
  [`${folder}/hosts.ini`]: '[kube_control_plane]\nn1\n[etcd]\nn1\n[kube_node]\nn1\n',
  [`${folder}/group_vars/all.yml`]: `${variables}\n`,
  ...(kubespray && { [`${folder}/.kubeproof.yaml`]: `kubesprayVersion: ${kubespray}\n` }),
});

describe('the release that an upgrade starts from', () => {
  const cases = {
    'the setting': ['1.33', { 'a.yaml': kubeadm('v1.31.4') }, { kubernetesVersion: '1.33' }],
    'the oldest that a file installs': ['1.30', { 'a.yaml': kubeadm('v1.31.4'), 'b.yaml': kubeadm('v1.30.1') }],
    'not that of a file left out': ['1.31', { 'a.yaml': kubeadm('v1.31.4'), 'other/b.yaml': kubeadm('v1.30.1') }],
    "an inventory's kube_version": ['1.29', inventory('a', 'kube_version: v1.29.5\ncni_version: v1.3.0')],
    'unknown where no file installs one': [undefined, { 'a.yaml': configMap('a'), ...inventory('b', 'a: 1') }],
  };
  for (const [title, [expected, files, settings]] of Object.entries(cases))
    it(`is ${title}`, () => assert.equal(upgradeOf(files, settings).presentRelease, expected));
});

describe('the release of Kubespray that an upgrade starts from', () => {
  it("is the oldest of the inventories'", () => {
    const files = { ...inventory('a', 'a: 1', '2.27.0'), ...inventory('b', 'a: 1', '2.25.0') };
    assert.deepEqual(upgradeOf(files).kubesprayRelease('1.29'), { version: '2.25.0', isAssumed: false });
  });

  it('is assumed to be the first that installs the present Kubernetes, where nothing names one', () =>
    assert.deepEqual(upgradeOf(inventory('a', 'a: 1')).kubesprayRelease('1.31'), {
      version: '2.27.0',
      isAssumed: true,
    }));

  it('is none without an inventory', () =>
    assert.equal(upgradeOf({ 'a.yaml': configMap('a') }).kubesprayRelease('1.31'), undefined));
});

describe('the steps of an upgrade', () => {
  const routeOf = (...args: Parameters<typeof stepsBetween>) =>
    stepsBetween(...args).map(({ kubernetes, kubespray }) => [kubernetes, ...kubespray].join(' '));

  it('name no Kubespray where none is in use', () =>
    assert.deepEqual(routeOf('1.29', '1.31', undefined), ['1.30', '1.31']));

  it('keep a Kubespray for as long as it installs the next release', () =>
    assert.deepEqual(routeOf('1.29', '1.32', '2.27.0'), ['1.30 2.27.0', '1.31 2.27.0', '1.32 2.28.1']));

  const findingsBy = (upgrade, ...steps) =>
    upgrade
      .findingsBy(steps.map(([kubernetes, ...kubespray]) => ({ kubernetes, kubespray })))
      .map((found) => found.map(({ file, rule }) => `${nameOf(file)} ${rule}`));

  it('list a fault once, and at the start only what is about releases', () => {
    const level = object(
      'flowcontrol.apiserver.k8s.io/v1beta3',
      'PriorityLevelConfiguration',
      'a',
      'spec: {type: Exempt}',
    );
    const upgrade = upgradeOf({
      'level.yaml': level,
      'other/level.yaml': level,
      'old.yaml': object('rbac.authorization.k8s.io/v1beta1', 'Role', 'a'),
      'typo.yaml': configMap('a', 'debug: yes'),
    });
    assert.deepEqual(findingsBy(upgrade, ['1.31'], ['1.32'], ['1.33']), [
      ['old.yaml version/removed-api'],
      ['level.yaml version/removed-api'],
      [],
    ]);
  });

  it('judge variables by the last Kubespray of a step, and leave out the kube_version that is to change', () => {
    const upgrade = upgradeOf(inventory('a', 'kube_version: v1.29.5\nkrew_enabled: true'));
    assert.deepEqual(findingsBy(upgrade, ['1.29', '2.25.0'], ['1.32', '2.26.1', '2.27.1', '2.28.1']), [
      [],
      ['a/group_vars/all.yml kubespray/removed-variable'],
    ]);
  });
});
