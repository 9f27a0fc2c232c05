import assert from 'node:assert/strict';
import { maskedOldFile, maskedTextOf, redactAbout, shownYaml } from '../../server/src/engine/secrecy';
import { writtenResources } from '../../server/src/kubernetes/resource';
import { configMap, object, secret } from '../support/objects';
import { probe } from '../support/probe';
import { ROOT, workspaceOf } from '../support/workspace';

describe('a plain word in a file', () => {
  const LINE = 'colour: walnut\n';
  const cases: Record<string, [name: string, text: string, isShown: boolean]> = {
    'a YAML file without a header': ['a.yaml', LINE, true],
    'one with a broken document': ['a.yaml', `${LINE}---\na: [\n`, false],
    'a JSON file without a header': ['a.json', '{"colour": "walnut"}', false],
    'a JSON manifest': ['a.json', '{"kind": "ConfigMap", "metadata": {"name": "walnut"}}', true],
    'a file of no known name': ['settings', LINE, false],
    'a manifest of no known name': ['settings', configMap('walnut'), true],
    'a Secret of no known name': ['settings', secret('a', 'colour: walnut'), false],
    'a kustomization without an extension': ['Kustomization', 'namespace: walnut\n', true],
    'a kustomization under another name': ['kustomization.prod', 'namespace: walnut\n', true],
    'a file in a folder of kustomizations': ['kustomizations/settings', LINE, false],
    "a group's variables": ['group_vars/all', LINE, true],
    'an INI inventory': ['hosts.ini', '[web]\nn1 colour=walnut\n', true],
    'a password in an INI inventory': ['hosts.ini', '[web]\nn1 ansible_password=walnut\n', false],
    'an Ignition file': ['a.ign', '{"name": "walnut"}', true],
    'a password in an Ignition file': ['a.ign', '{"passwordHash": "walnut"}', false],
  };
  for (const [title, [name, text, isShown]] of Object.entries(cases))
    it(`is ${isShown ? 'shown' : 'hidden'} for ${title}, now and in an earlier version`, () => {
      const { db } = workspaceOf({ [name]: text });
      const path = `${ROOT}/${name}`;
      assert.deepEqual(
        [maskedTextOf(db, path), maskedOldFile(db, path, text).masked].map((masked) => masked.includes('walnut')),
        [isShown, isShown],
      );
    });
});

describe('a message about a Secret', () => {
  const files = { 'a.yaml': secret('a', 'one: walnut, two: expired'), 'b.yaml': configMap('b') };

  it('hides the word that it points at, and keeps its own words although another value is one of them', () => {
    const { db } = workspaceOf(files);
    const at = db.get(writtenResources, `${ROOT}/a.yaml`)[0].root.at('stringData', 'one');
    assert.equal(redactAbout(db, '"walnut" is "expired".', [at]), '"[redacted]" is "expired".');
  });

  it('hides a value of a related place', () => {
    const rule = probe(
      ({ resource, scope, report }) => {
        const at = scope.find({ kind: 'Secret', name: 'a' }).resources[0].root.at('stringData', 'one');
        report(resource.location, `Not "${at.text}".`, { related: [{ at, message: `It is "${at.text}"` }] });
      },
      { kinds: ['ConfigMap'] },
    );
    const [{ message, related }] = workspaceOf(files, { rules: [rule] }).allFindings();
    assert.deepEqual([message, related[0].message], ['Not "[redacted]".', 'It is "[redacted]"']);
  });
});

it('an object is shown without its secrets, and with quotes where kubectl needs them', () => {
  const { db } = workspaceOf({ 'a.yaml': object('v1', 'Secret', '"on"', 'stringData: {one: walnut}') });
  assert.equal(
    shownYaml(db.get(writtenResources, `${ROOT}/a.yaml`)[0].root),
    'apiVersion: v1\nkind: Secret\nmetadata:\n  name: "on"\nstringData:\n  one: "[redacted]"\n',
  );
});
