import { resourcesInFolder } from '../../server/src/deploy/scopes/loose-scope';
import { defineQuery } from '../../server/src/project/query';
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
    const count = defineQuery('count', (db, folder: string) => resourcesInFolder(db, folder).length);
    const pass = ({ db }) => db.get(count, ROOT);
    const workspace = workspaceOf(
      { 'a.yaml': configMap('a') },
      {
        rules: [
          probe(({ resource, scope, report }) => report(resource.location, `scope ${scope.ofKind('Pod').is}`)),
          probe(({ resource, db, report }) => report(resource.location, `query ${db.get(count, ROOT)}`)),
          probe(({ resource, db, report }) => report(resource.location, `kept ${db.get(count, ROOT)}`)),
          probe((context) => context.report(context.resource.location, `pass ${context.once(pass)}`)),
          probe((context) => context.report(context.resource.location, `shared ${context.once(pass)}`)),
          probe(({ resource, report }) => report(resource.location, 'alone')),
        ],
      },
    );
    const messages = () => workspace.allFindings().map(({ message }) => message);
    workspace.db.set(indexIsComplete, false);
    assert.deepEqual(messages(), ['alone']);
    workspace.db.set(indexIsComplete, true);
    assert.deepEqual(messages(), ['alone', 'kept 1', 'pass 1', 'query 1', 'scope unseen', 'shared 1']);
  });

  it('makes a fix inside an anchor unsafe, as it reaches the aliases too', () => {
    const [finding] = workspaceOf({ 'a.yaml': configMap('a', 'x: &flag yes', 'z: *flag') }).allFindings();
    assert.equal(finding.fixes[0].isSafe, false);
  });
});
