import assert from 'node:assert/strict';
import { suppressionFixes } from '../../server/src/engine/suppressions';
import { indexIsComplete } from '../../server/src/project/files';
import { settingsFor } from '../../server/src/project/settings';
import { invalidConfig } from '../../server/src/rules/kubeproof/invalid-config';
import { unusedSuppression } from '../../server/src/rules/kubeproof/unused-suppression';
import { wrongType } from '../../server/src/rules/schema/wrong-type';
import { applyEdits } from '../../server/src/text/edit/file-edits';
import { configMap, deployment } from '../support/manifests';
import { probe } from '../support/probe';
import { findingsOf, testRule } from '../support/rule-tester';
import { nameOf, ROOT, workspaceOf } from '../support/workspace';

const faulty = (name) => configMap(name, 'debug: yes');
const summary = (files, testCase?) =>
  findingsOf(files, testCase).map(({ file, rule, severity }) => `${nameOf(file)} ${severity} ${rule}`);

describe('.kubeproof.yaml', () => {
  it('sets severities, ignores paths and overrides folders', () => {
    const config = `
      version: 1
      ignore: [vendor/]
      rules:
        schema/wrong-type: warning
      overrides:
        - paths: [legacy/]
          rules:
            schema/wrong-type: off`;
    const files = {
      '.kubeproof.yaml': config,
      'app/a.yaml': faulty('a'),
      'vendor/b.yaml': faulty('b'),
      'legacy/c.yaml': faulty('c'),
    };
    assert.deepEqual(summary(files), ['app/a.yaml warning schema/wrong-type']);
  });

  it('is refined by inner files, and outranked by flags', () => {
    const files = {
      '.kubeproof.yaml': 'kubernetesVersion: 1.30\nopenshiftVersion: 4.10\n',
      'new/.kubeproof.yaml': 'kubernetesVersion: "1.33"\n',
    };
    const versions = (settings, file) => {
      const { kubernetesVersion, openshiftVersion } = settingsFor(
        workspaceOf(files, { settings }).db,
        `${ROOT}/${file}`,
      );
      return [kubernetesVersion, openshiftVersion];
    };
    assert.deepEqual(
      [versions({}, 'a.yaml'), versions({}, 'new/a.yaml'), versions({ kubernetesVersion: '1.31' }, 'new/a.yaml')],
      [
        ['1.30', '4.10'],
        ['1.33', '4.10'],
        ['1.31', '4.10'],
      ],
    );
  });

  it('judges a base for the release of each overlay that builds it', () => {
    const files = {
      '.kubeproof.yaml': 'kubernetesVersion: "1.34"\noverrides:\n  - paths: [old/]\n    kubernetesVersion: "1.29"\n',
      'base/web.yaml': `${deployment('web')}      resources: {limits: {cpu: 1}}\n`,
      'base/kustomization.yaml': 'resources: [web.yaml]\n',
      'old/kustomization.yaml': 'resources: [../base]\n',
      'new/kustomization.yaml': 'resources: [../base]\n',
    };
    assert.deepEqual(
      findingsOf(files).map(({ file, rule, scopes }) => [nameOf(file), rule, scopes]),
      [['base/web.yaml', 'schema/unknown-field', ['old']]],
    );
  });

  it('switches a family off', () => {
    assert.deepEqual(summary({ '.kubeproof.yaml': 'rules:\n  schema/*: off\n', 'a.yaml': faulty('a') }), []);
  });
});

testRule(invalidConfig, {
  'names each mistake': {
    files: {
      '.kubeproof.yaml':
        '«kubernetesversion»: 1\npresets: [«strict»]\nignore: «vendor»\ncrdFolders: [«nowhere»]\nrules:\n  yaml/syntax: «loud»\noverrides:\n  - «rules»: {}\n',
    },
    message: [
      /Did you mean "kubernetesVersion"/,
      /baseline, restricted or best-practice/,
      /Expected a list/,
      /no folder "nowhere"/,
      /hint or off/,
      /needs "paths"/,
    ],
  },
  'refuses a format that it does not know': {
    files: { '.kubeproof.yaml': 'version: «2»\n' },
    message: /reads format version 1, not 2/,
  },
  'tells the format from a release of Kubernetes': {
    files: { '.kubeproof.yaml': 'version: «1.30»\n' },
    message: /goes in "kubernetesVersion"/,
  },
  'takes the format in quotes': { files: { '.kubeproof.yaml': 'version: "1"\n' } },
  'says how to write a pattern': {
    files: { '.kubeproof.yaml': 'ignore: [«*.json»]\n' },
    message: /starts with "\*" in quotes/,
  },
  'notices settings under a name that is not read': {
    files: { '.kubeproof.yml': '«»ignore: [vendor]\n' },
    message: /Rename the file to ".kubeproof.yaml"/,
  },
  'leaves a file of that name alone that holds no settings': { files: { 'kubeproof.yaml': '# nothing yet\n' } },
  'takes a folder that is there': { files: { '.kubeproof.yaml': 'crdFolders: [crds]\n', 'crds/a.yaml': '' } },
  'leaves a workflow of that name alone': { files: { '.github/workflows/kubeproof.yml': 'on: push\njobs: {}\n' } },
  'is reported even when it ignores itself': { files: { '.kubeproof.yaml': 'ignore: ["*"]\n«typo»: 1\n' } },
});

describe('suppression comments', () => {
  it('cover the next line of content, and only the rules named', () => {
    const text = configMap(
      'a',
      '# kubeproof-disable-next-line yaml/duplicate-key, schema/wrong-type -- on purpose',
      '# a note',
      'x: yes',
      'z: no',
    );
    assert.deepEqual(
      findingsOf({ 'a.yaml': text }).map(({ start, end }) => text.slice(start, end)),
      ['yaml/duplicate-key', 'no'],
    );
  });

  it('cover a whole file', () => {
    assert.deepEqual(summary({ 'a.yaml': `${faulty('a')}---\n# kubeproof-disable-file schema/*\n${faulty('b')}` }), []);
  });

  it('cover a finding at the very start or end of what they reach', () => {
    const text = `${configMap('a', 'x: z')}# kubeproof-disable-file test/probe`;
    const rule = probe(({ resource: { root }, report }) =>
      [0, text.length].forEach((offset) => report(root.source.span(offset, offset), 'Here.')),
    );
    assert.deepEqual(workspaceOf({ 'a.yaml': text }, { rules: [rule] }).allFindings(), []);
  });

  it('do not hide the finding of another rule that lies on them', () => {
    const text = `# kubeproof-disable-file schema/wrong-type\n${faulty('a')}`;
    const start = text.indexOf('schema/');
    const rule = probe(({ resource, report }) => report(resource.root.source.span(start, start + 1), 'Here.'));
    assert.deepEqual(
      workspaceOf({ 'a.yaml': text }, { rules: [rule, wrongType] })
        .allFindings()
        .map(({ rule: id }) => id),
      ['test/probe'],
    );
  });

  it('come with a fix that removes them where they are unused', () => {
    const [{ fixes }] = findingsOf({ 'a.yaml': `# kubeproof-disable-file yaml/syntax\n${configMap('a', 'x: z')}` });
    assert.equal(fixes[0].title, 'Remove the suppression');
  });

  it('cover nothing above them', () => {
    const text = configMap('a', 'x: yes', '# kubeproof-disable-next-line', 'z: no');
    assert.deepEqual(
      findingsOf({ 'a.yaml': text }).map(({ start, end }) => text.slice(start, end)),
      ['yes'],
    );
  });

  it('are offered only where a comment can stand', () => {
    const reachesAt = (name, text, rule = 'test/probe') => {
      const finding = { file: `${ROOT}/${name}`, start: text.indexOf('here'), rule };
      return suppressionFixes(workspaceOf({ [name]: text }).db, finding as never).map(({ title }) =>
        title.split(' ').at(-1),
      );
    };
    const block = (header) => `first: 1\n---\na: ${header}\n  b: here\n`;
    assert.deepEqual(
      [
        reachesAt('a.yaml', block('')),
        reachesAt('a.yaml', block('|')),
        reachesAt('a.yaml', 'here\n'),
        reachesAt('hosts.ini', 'one\nhere\n'),
        reachesAt('a.yaml', ' { "a": "here" }'),
        reachesAt('a.json', '["here"]'),
        reachesAt('a.yaml', block(''), 'kubeproof/rule-failed'),
      ],
      [['line', 'file'], ['file'], ['line', 'file'], ['line', 'file'], [], [], []],
    );
  });

  it('are offered as fixes that work', () => {
    const text = faulty('a').replaceAll('\n', '\r\n');
    const workspace = workspaceOf({ 'a.yaml': text });
    const results = suppressionFixes(workspace.db, workspace.allFindings()[0]).map(({ edits }) =>
      applyEdits(text, edits),
    );
    assert.deepEqual(
      results.map((result) => summary({ 'a.yaml': result })),
      [[], []],
    );
    assert.ok(results[0].endsWith('data:\r\n  # kubeproof-disable-next-line schema/wrong-type\r\n  debug: yes\r\n'));
  });
});

testRule(unusedSuppression, {
  'removes one name of several': {
    files: { 'a.yaml': configMap('a', '# kubeproof-disable-next-line schema/wrong-type, «yaml/syntax»', 'x: yes') },
    fixed: { 'a.yaml': configMap('a', '# kubeproof-disable-next-line schema/wrong-type', 'x: yes') },
  },
  'says that it suppresses nothing, although it covers its own line': {
    files: { 'a.yaml': `# «kubeproof-disable-file»\n${configMap('a', 'x: z')}` },
    message: /^This suppresses nothing\.$/,
  },
  'is quiet about a rule that needs helm or a cluster, and about a family with such a rule': {
    files: {
      'a.yaml': `# kubeproof-disable-file helm/release-error, cluster/immutable-field, helm/*\n${configMap('a', 'x: z')}`,
    },
  },
  'is quiet in the template of a chart, where other values may need it': {
    files: {
      'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'templates/a.yaml': `# kubeproof-disable-file yaml/syntax\n${configMap('a', 'x: "{{ .Values.x }}"')}`,
    },
  },
  'is quiet until all files are read': {
    files: { 'a.yaml': `# kubeproof-disable-file yaml/syntax\n${configMap('a', 'x: z')}` },
    prepare: (db) => db.set(indexIsComplete, false),
  },
  'names the rule that was meant': {
    files: { 'a.yaml': `# kubeproof-disable-file «wrong-type»\n${configMap('a', 'x: z')}` },
    message: /Did you mean "schema\/wrong-type"/,
  },
  'is quiet about a rule that is off': {
    files: { 'a.yaml': `# kubeproof-disable-file yaml/syntax\n${configMap('a', 'x: z')}` },
    settings: { rules: { 'yaml/syntax': 'off' } },
  },
});
