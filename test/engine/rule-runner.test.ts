import { resourcesInFolder } from '../../server/src/deploy/scopes/loose-scope';
import { defineQuery } from '../../server/src/project/query';
import assert from 'node:assert/strict';
import { indexIsComplete } from '../../server/src/project/files';
import { safeFix } from '../../server/src/rules/rule';
import { replaceSpan, replaceValue } from '../../server/src/text/edit/edits';
import { sourceInside } from '../../server/src/text/yaml/embedded';
import { wrongType } from '../../server/src/rules/schema/wrong-type';
import { configMap } from '../support/manifests';
import { probe } from '../support/probe';
import { ROOT, workspaceOf } from '../support/workspace';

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
    assert.deepEqual([...workspace.notChecked().keys()], ['test/probe, which failed']);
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

  it('holds back what could not be checked too, and not what a pass found in the object alone', () => {
    const nameOf = ({ resource }) => resource.name;
    const rules = [
      probe(({ scope, notChecked }) => notChecked(`pods, which are ${scope.ofKind('Pod').is}`)),
      probe((context) => context.scope && context.once(nameOf)),
      probe((context) => context.report(context.resource.location, context.once(nameOf))),
    ];
    const workspace = workspaceOf({ 'a.yaml': configMap('a') }, { rules });
    workspace.db.set(indexIsComplete, false);
    assert.deepEqual([workspace.allFindings().length, workspace.notChecked().size], [1, 0]);
  });

  it('says that pulled schemas cannot be read', () => {
    const workspace = workspaceOf({ 'a.yaml': configMap('a'), '.kubeproof-schemas.jsonl': 'no JSON\n' });
    workspace.checkAll();
    assert.match([...workspace.notChecked().keys()].join(), /schemas pull/);
  });

  it('tests a condition once for the rules that share it', () => {
    let tests = 0;
    const when = () => tests++ < 0;
    const rules = [probe(() => undefined, { when }), probe(() => undefined, { when })];
    workspaceOf({ 'a.yaml': configMap('a') }, { rules }).checkAll();
    assert.equal(tests, 1);
  });

  it('gives a finding the severity of its rule, unless the rule holds it back or a setting moves it', () => {
    const severityOf = ([details, level]: [object, string?]) => {
      const rule = probe(({ resource, report }) => report(resource.location, '', details));
      const settings = { rules: level ? { 'test/probe': level } : {} };
      return workspaceOf({ 'a.yaml': configMap('a') }, { rules: [rule], settings }).allFindings()[0].severity;
    };
    const cases: [given: [object, string?], expected: string][] = [
      [[{}], 'error'],
      [[{ uncertain: true }], 'warning'],
      [[{ uncertain: true, severity: 'hint' }], 'hint'],
      [[{}, 'info'], 'info'],
      [[{ uncertain: true }, 'info'], 'info'],
      [[{ severity: 'info' }, 'warning'], 'info'],
    ];
    assert.deepEqual(
      cases.map(([given]) => severityOf(given)),
      cases.map(([, expected]) => expected),
    );
  });

  it('offers no fix that changes nothing, or that has an edit with no exact place in the file', () => {
    const rule = probe(({ resource, report }) => {
      const [plain, quoted] = resource.root.get('data').fields;
      const edits = {
        empty: [],
        inexact: [...replaceValue(plain, 'x'), ...replaceSpan(sourceInside(quoted).span(0, 1), 'x')],
        placed: replaceValue(plain, 'x'),
      };
      report(plain, '', { fix: Object.entries(edits).map(([title, own]) => safeFix(title, own)) });
    });
    const [{ fixes }] = workspaceOf({ 'a.yaml': configMap('a', 'k: v', 'j: "v"') }, { rules: [rule] }).allFindings();
    assert.deepEqual(
      fixes.map(({ title }) => title),
      ['placed'],
    );
  });

  it('runs a shared pass once for an object', () => {
    const runs: string[] = [];
    const passes = ['one', 'two'].map((name) => () => runs.push(name));
    const rule = probe((context) => passes.forEach((pass) => context.once(pass)));
    workspaceOf({ 'a.yaml': configMap('a') }, { rules: [rule, rule] }).checkAll();
    assert.deepEqual(runs, ['one', 'two']);
  });

  it('skips a rule whose condition is not met, or whose preset is off', () => {
    const saying = (message, more) => probe(({ resource, report }) => report(resource.location, message), more);
    const rules = [
      saying('met', { when: () => true }),
      saying('unmet', { when: () => false }),
      saying('on', { preset: 'best-practice' }),
      saying('off', { preset: 'pod-security' }),
    ];
    const workspace = workspaceOf({ 'a.yaml': configMap('a') }, { rules, settings: { presets: ['best-practice'] } });
    assert.deepEqual(
      workspace.allFindings().map(({ message }) => message),
      ['met', 'on'],
    );
  });

  it('reruns on an object that overlays share only the rules that said something or looked at the scope', () => {
    const runs: string[] = [];
    const counted = (name, check) => probe((context) => (runs.push(name), check(context)));
    const rules = [
      counted('quiet', () => undefined),
      counted('looking', ({ scope }) => scope),
      counted('reporting', ({ resource, report }) => report(resource.location, '')),
      counted('skipping', ({ notChecked }) => notChecked('this')),
    ];
    const overlay = 'resources: [../base]\n';
    const files = {
      'base/a.yaml': configMap('a'),
      'base/kustomization.yaml': 'resources: [a.yaml]\n',
      'one/kustomization.yaml': overlay,
      'two/kustomization.yaml': overlay,
    };
    workspaceOf(files, { rules, isSingleRun: true }).checkAll();
    assert.deepEqual(runs.join(' '), 'quiet looking reporting skipping looking reporting skipping');
  });

  it('makes a fix inside an anchor unsafe, as it reaches the aliases too', () => {
    const [finding] = workspaceOf({ 'a.yaml': configMap('a', 'x: &flag yes', 'z: *flag') }).allFindings();
    assert.equal(finding.fixes[0].isSafe, false);
  });
});

describe('an object that two overlays share', () => {
  function messagesOf(rules, others = {}, isSingleRun = true) {
    const files = {
      'base/a.yaml': configMap('a'),
      'base/kustomization.yaml': 'resources: [a.yaml]\n',
      'one/kustomization.yaml': 'resources: [../base]\n',
      'two/kustomization.yaml': 'resources: [../base]\n',
      ...others,
    };
    const workspace = workspaceOf(files, { rules, isSingleRun });
    return workspace.allFindings().map(({ message }) => message);
  }
  const saying = (message, when) => probe(({ resource, report }) => report(resource.location, message), { when });

  it('is judged by all the rules whose condition only the second meets', () => {
    const when = ({ scope }) => scope.name === 'two';
    assert.deepEqual(messagesOf([saying('A.', when), saying('B.', when)]), ['A. (In two.)', 'B. (In two.)']);
  });

  it('is judged again where the second has other settings', () => {
    const rule = saying('Old.', ({ release }) => release.version === '1.30');
    assert.deepEqual(messagesOf([rule], { 'two/.kubeproof.yaml': 'kubernetesVersion: "1.30"\n' }), ['Old. (In two.)']);
  });

  it('is judged by every rule in both while it is edited, so that each is rerun when what it read changes', () => {
    let runs = 0;
    messagesOf([probe(() => runs++)], {}, false);
    assert.equal(runs, 2);
  });
});
