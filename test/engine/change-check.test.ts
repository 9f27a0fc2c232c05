import assert from 'node:assert/strict';
import { indexIsComplete } from '../../server/src/project/files';
import { changeRule } from '../../server/src/rules/change/change-rule';
import { hasStoredObject } from '../../server/src/rules/cluster/stored-object';
import { setEarlierSide } from '../support/changes';
import { claim, flux } from '../support/deployers';
import { checkAgainst, objectsIn, startMockCluster } from '../support/mock-cluster';
import { configMap, secret, together } from '../support/objects';
import { probe } from '../support/probe';
import { ROOT, workspaceOf } from '../support/workspace';

function changed(before, after, rules?) {
  const workspace = workspaceOf({ ...before, ...after }, { rules });
  setEarlierSide(workspace.db, before);
  workspace.checkAll();
  return workspace;
}

const messagesOf = (workspace) => workspace.allFindings().map(({ message }) => message);
const reasonsOf = (workspace) => [...workspace.notChecked().keys()];
const [BEFORE, AFTER] = [{ 'a.yaml': configMap('a') }, { 'a.yaml': configMap('a', 'mode: slow') }];

describe('a rule for the whole change', () => {
  const ruleThat = (checkChange) =>
    changeRule({ id: 'test/change', severity: 'error', summary: '', why: '', example: { files: {} }, checkChange });
  const failing = ruleThat(() => assert.fail('boom'));

  it('costs the check of the change if it fails, and that is said', () => {
    const workspace = changed(BEFORE, AFTER, [failing]);
    assert.deepEqual(reasonsOf(workspace), ['what applying will do, as Kubeproof failed: boom']);
    assert.deepEqual(messagesOf(workspace), []);
  });

  it('does not run while nothing has changed', () => assert.deepEqual(reasonsOf(changed(BEFORE, {}, [failing])), []));

  it('does not run without an earlier commit', () => {
    const workspace = workspaceOf(AFTER, { rules: [failing] });
    workspace.checkAll();
    assert.deepEqual(reasonsOf(workspace), []);
  });

  it('runs once a file is edited', () => {
    const workspace = changed(BEFORE, {}, [failing]);
    workspace.setText(`${ROOT}/a.yaml`, AFTER['a.yaml']);
    workspace.checkAll();
    assert.equal(reasonsOf(workspace).length, 1);
  });

  it('waits until all files are read', () => {
    const workspace = changed(BEFORE, AFTER, [failing]);
    workspace.db.set(indexIsComplete, false);
    workspace.checkAll();
    assert.deepEqual(reasonsOf(workspace), []);
  });

  it('leaves deletions not checked only while a changed file is broken', () =>
    assert.deepEqual(
      [AFTER, { 'a.yaml': `${configMap('a')}x: [\n` }].map((after) => reasonsOf(changed(BEFORE, after, []))),
      [[], ['what is deleted, as a changed file is not well-formed']],
    ));
});

describe('a rule for updates', () => {
  const updateRule = (more = {}) =>
    probe(({ resource, report }) => report(resource.location, `${resource.label} is updated.`), {
      when: hasStoredObject,
      ...more,
    });

  it('runs on the changed objects of its kinds', () => {
    const file = (data) => ({ 'a.yaml': together(configMap('same'), configMap('a', data), secret('a', data)) });
    const workspace = changed(file('mode: fast'), file('mode: slow'), [updateRule({ kinds: ['Secret'] })]);
    assert.deepEqual(messagesOf(workspace), ['Secret "a" is updated.']);
  });

  it('is the only sort that sees the earlier form of an object', () => {
    const seen: unknown[] = [];
    const noting = ({ earlier }) => seen.push(earlier);
    changed(BEFORE, AFTER, [probe(noting), probe(noting, { when: () => true })]);
    assert.deepEqual(seen, [undefined, undefined]);
  });

  it('names the overlay of an object, and reports for that overlay in the base', () => {
    const base = (data) => ({ 'base/a.yaml': configMap('a', data) });
    const workspace = changed(
      {
        ...base('mode: fast'),
        'base/kustomization.yaml': 'resources: [a.yaml]\n',
        'prod/kustomization.yaml': 'resources: [../base]\n',
      },
      base('mode: slow'),
      [updateRule()],
    );
    assert.deepEqual(
      workspace.allFindings((path) => path === `${ROOT}/prod/kustomization.yaml`).map(({ message }) => message),
      ['ConfigMap "a" is updated. (In prod.)'],
    );
  });

  it('does not run where a generated name gains or loses its hash', () => {
    const generated = (value, isHashed) => ({
      'kustomization.yaml': `configMapGenerator: [{name: a, literals: [key=${value}], options: {disableNameSuffixHash: ${!isHashed}}}]\n`,
    });
    const countFor = ([before, after]: boolean[]) =>
      messagesOf(changed(generated('old', before), generated('new', after), [updateRule()])).length;
    const hashes = [
      [false, false],
      [true, false],
      [false, true],
    ];
    assert.deepEqual(hashes.map(countFor), [1, 0, 0]);
  });

  it('is reported on the object if it fails', () => {
    const workspace = changed(BEFORE, AFTER, [probe(() => assert.fail('boom'), { when: hasStoredObject })]);
    assert.deepEqual(
      workspace.allFindings().map(({ rule, start, end }) => `${rule} ${AFTER['a.yaml'].slice(start, end)}`),
      ['kubeproof/rule-failed a'],
    );
  });
});

describe('a change that is also checked against a cluster', () => {
  const files = (size, options) => flux({ 'wiki/a.yaml': claim('a').replace('1Gi', size) }, options);
  async function rulesFoundWith(options) {
    const cluster = await startMockCluster({ objects: objectsIn(claim('a')) });
    const { workspace } = await checkAgainst(cluster, files('1Gi', options));
    setEarlierSide(workspace.db, files('2Gi', options));
    return workspace
      .allFindings()
      .map(({ rule }) => rule)
      .filter((rule) => rule === 'cluster/immutable-field' || rule === 'change/recreated-data');
  }

  it('is no refused update if the cluster holds the new form already', async () =>
    assert.deepEqual(await rulesFoundWith('prune: true'), []));

  it('still tells of data that a forced update deletes', async () =>
    assert.deepEqual(await rulesFoundWith('force: true'), ['change/recreated-data']));
});
