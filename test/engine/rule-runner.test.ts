import assert from 'node:assert/strict';
import { indexIsComplete } from '../../server/src/project/files';
import { resourceRule } from '../../server/src/rules/rule';
import { wrongType } from '../../server/src/rules/schema/wrong-type';
import { configMap } from '../support/manifests';
import { ROOT, workspaceOf } from '../support/workspace';

const probe = (check, more = {}) =>
  resourceRule({ id: 'test/probe', severity: 'error', summary: '', why: '', example: { files: {} }, check, ...more });

describe('running rules', () => {
  it('lets a rule that throws cost only itself on that document, and says so', () => {
    const throwing = probe(({ resource, report }) =>
      resource.name === 'a' ? assert.fail('boom') : report(resource.location, 'ran'),
    );
    const workspace = workspaceOf(
      { 'a.yaml': `${configMap('a', 'x: yes')}---\n${configMap('b', 'x: z')}` },
      { rules: [throwing, wrongType] },
    );
    assert.deepEqual(
      workspace.allFindings().map(({ rule }) => rule),
      ['kubeproof/rule-failed', 'schema/wrong-type', 'test/probe'],
    );
    assert.match(workspace.allFindings()[0].message, /test\/probe failed.*boom/);
  });

  it('reruns only the edited document and what looked it up', () => {
    let checked: string[] = [];
    const looking = probe(({ resource, scope }) => {
      checked.push(resource.name);
      if (resource.name === 'reader') scope.find({ kind: 'ConfigMap', name: 'b' });
    });
    const file = (value) =>
      ['a', 'b', 'c'].map((name) => configMap(name, `x: ${name === 'b' ? value : 'z'}`)).join('---\n');
    const workspace = workspaceOf(
      { 'many.yaml': file('old'), 'reader.yaml': configMap('reader'), 'other.yaml': configMap('other') },
      { rules: [looking] },
    );
    workspace.checkAll();
    checked = [];
    workspace.setText(`${ROOT}/many.yaml`, file('longer than before'));
    workspace.checkAll();
    assert.deepEqual(checked.sort(), ['b', 'reader']);
  });

  it('holds back what rests on other files until they are read', () => {
    const workspace = workspaceOf(
      { 'a.yaml': configMap('a') },
      { rules: [probe(({ resource, report }) => report(resource.location, 'absent'), { needsIndex: true })] },
    );
    workspace.db.set(indexIsComplete, false);
    assert.equal(workspace.allFindings().length, 0);
    workspace.db.set(indexIsComplete, true);
    assert.equal(workspace.allFindings().length, 1);
  });

  it('makes a fix inside an anchor unsafe, as it reaches the aliases too', () => {
    const [finding] = workspaceOf({ 'a.yaml': configMap('a', 'x: &flag yes', 'z: *flag') }).allFindings();
    assert.equal(finding.fixes[0].isSafe, false);
  });
});
