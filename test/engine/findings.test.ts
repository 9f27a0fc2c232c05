import assert from 'node:assert/strict';
import type { Finding } from '../../server/src/engine/finding';
import { suppressionFixes } from '../../server/src/engine/suppressions';
import { CLUSTER_FOLDER, pathsInFocus } from '../../server/src/project/files';
import { safeFix } from '../../server/src/rules/rule';
import { literalDialect } from '../../server/src/text/dialects';
import { replaceSpan, replaceValue } from '../../server/src/text/edit/edits';
import { Source } from '../../server/src/text/source';
import { bootstrapped } from '../support/gitops';
import { configMap, object } from '../support/objects';
import { probe } from '../support/probe';
import { ROOT, workspaceOf } from '../support/workspace';

const pathOf = (name) => `${ROOT}/${name}`;
const modeOf = (resource) => resource.root.at('data', 'mode');

describe('a finding in a base that two overlays use', () => {
  const files = {
    'base/a.yaml': configMap('a'),
    'base/kustomization.yaml': 'resources: [a.yaml]\n',
    'two/kustomization.yaml': 'resources: [../base]\n',
    'one/kustomization.yaml': 'resources: [../base]\n',
  };
  /** `values` gives, for each overlay that reports, the value that its fix writes. */
  function merged(values) {
    const rule = probe(({ resource, scope, report }) => {
      const value = values[scope.name];
      if (value) report(modeOf(resource), 'Wrong.', { fix: safeFix('Fix', replaceValue(modeOf(resource), value)) });
    });
    return workspaceOf(files, { rules: [rule] })
      .allFindings((path) => path === pathOf('one/kustomization.yaml'))
      .map(({ message, fixes }) => [message, fixes[0].isSafe]);
  }

  it('is told once, and its fix is safe if both agree on it', () =>
    assert.deepEqual(merged({ one: 'slow', two: 'slow' }), [['Wrong. (In one and two.)', true]]));

  it('has an unsafe fix if they disagree', () =>
    assert.deepEqual(merged({ one: 'slow', two: 'safe' }), [['Wrong. (In one and two.)', false]]));

  it('has a safe fix if both offer it, among others', () => {
    const rule = probe(({ resource, report }) =>
      report(modeOf(resource), 'Wrong.', {
        fix: ['slow', 'safe'].map((value) => safeFix(value, replaceValue(modeOf(resource), value))),
      }),
    );
    const [{ fixes }] = workspaceOf(files, { rules: [rule] }).allFindings();
    assert.deepEqual(
      fixes.map(({ isSafe }) => isSafe),
      [true, true],
    );
  });

  it('has an unsafe fix if one of its edits reaches an overlay without the fault', () => {
    const rule = probe(({ resource, scope, report }) => {
      if (resource.name !== 'own') return;
      const both = [resource, ...scope.find({ kind: 'ConfigMap', name: 'a' }).resources];
      const edits = both.flatMap((each) => replaceValue(modeOf(each), 'slow'));
      report(modeOf(resource), 'Wrong.', { fix: safeFix('Fix', edits) });
    });
    const own = { 'one/kustomization.yaml': 'resources: [../base, own.yaml]\n', 'one/own.yaml': configMap('own') };
    const [{ fixes }] = workspaceOf({ ...files, ...own }, { rules: [rule] }).allFindings();
    assert.equal(fixes[0].isSafe, false);
  });

  it('names its scopes in order, whichever gave the more severe report', () => {
    const rule = probe(({ resource, scope, report }) =>
      report(modeOf(resource), 'Wrong.', { uncertain: scope.name === 'one' }),
    );
    const [{ severity, scopes }] = workspaceOf(files, { rules: [rule] }).allFindings();
    assert.deepEqual([severity, scopes], ['error', ['one', 'two']]);
  });

  it('keeps the title of a batch of fixes', () => {
    const rule = probe(({ resource, report }) =>
      report(modeOf(resource), 'Wrong.', { fix: safeFix('Fix', replaceValue(modeOf(resource), 'slow'), 'Fix all') }),
    );
    assert.equal(workspaceOf(files, { rules: [rule] }).allFindings()[0].fixes[0].batch, 'Fix all');
  });

  it('has an unsafe fix if only one has the fault', () =>
    assert.deepEqual(merged({ one: 'slow' }), [['Wrong. (In one.)', false]]));
});

describe('a file that no root deploys', () => {
  const rules = [
    ...['error', 'warning', 'hint'].map((severity) => ({ id: `test/${severity}`, severity })),
    { id: 'kustomize/unlisted-file', severity: 'warning' },
  ].map((traits) =>
    probe(({ resource, report }) => report(resource.location, 'Here.'), { ...traits, kinds: ['ConfigMap'] }),
  );
  function severitiesNaming(...named) {
    const workspace = workspaceOf({ ...bootstrapped('cluster'), 'archive/a.yaml': configMap('a') }, { rules });
    workspace.db.set(pathsInFocus, named);
    return workspace
      .allFindings()
      .map(({ severity, message }) => `${severity}${message.includes('No root') ? ' lowered' : ''}`);
  }

  it('gets notes for its errors and warnings, but for being left out', () => {
    for (const named of [ROOT, pathOf('elsewhere')])
      assert.deepEqual(severitiesNaming(named), ['warning', 'info lowered', 'hint', 'info lowered']);
  });

  it('keeps them when it is asked about', () =>
    assert.deepEqual(severitiesNaming(ROOT, pathOf('archive')), ['warning', 'error', 'hint', 'warning']));
});

describe('the comments that would silence a finding', () => {
  const cases: Record<string, [name: string, text: string, ...reaches: string[]]> = {
    'JSON by its name': ['a.json', '[AT]'],
    'JSON by its text': ['a.yaml', '{"a": AT}'],
    'JSON that is spread out': ['a.yaml', '\n\n{\n  "a": AT}'],
    'YAML that holds JSON': ['a.json.yaml', 'a: {"b": AT}\n', 'line', 'file'],
    'a line within a string of a later document': ['a.yaml', 'first: 1\n---\na: |\n  one\n  AT\n', 'file'],
    'a string that starts its line': ['a.yaml', 'first: 1\n---\nAT\n', 'line', 'file'],
    'an INI file': ['hosts.ini', 'n1\nAT\n', 'line', 'file'],
  };
  for (const [title, [name, text, ...reaches]] of Object.entries(cases))
    it(`are ${reaches.length} in ${title}`, () => {
      const finding = { file: pathOf(name), start: text.indexOf('AT'), rule: 'test/probe' } as Finding;
      assert.deepEqual(
        suppressionFixes(workspaceOf({ [name]: text }).db, finding).map(({ title, isSafe }) => [
          title.split(' ').at(-1),
          isSafe,
        ]),
        reaches.map((reach) => [reach, false]),
      );
    });
});

describe('what the settings do to a finding', () => {
  /** Each overlay reports in the base, so only the settings of the base can silence it. */
  const rule = probe(({ resource, report }) => report(modeOf(resource), 'Wrong.'));
  const countWith = (config) =>
    workspaceOf(
      {
        'base/a.yaml': configMap('a'),
        'base/kustomization.yaml': 'resources: [a.yaml]\n',
        'prod/kustomization.yaml': 'resources: [../base]\n',
        ...config,
      },
      { rules: [rule] },
    )
      .allFindings()
      .filter(({ rule }) => rule === 'test/probe').length;

  it('is decided where it lies, on whose behalf it was found or not', () =>
    assert.deepEqual(
      [{}, { '.kubeproof.yaml': 'ignore: [base]\n' }, { 'base/.kubeproof.yaml': 'rules: {test/probe: off}\n' }].map(
        countWith,
      ),
      [1, 0, 0],
    ));
});

describe('the findings of one file', () => {
  const foundBy = (...reports: [id: string, start: number, end: number, severity?: string][]) =>
    workspaceOf(
      { 'a.yaml': configMap('a') },
      {
        rules: reports.map(([id, start, end, severity = 'error']) =>
          probe(({ resource, report }) => report(resource.root.source.span(start, end), 'Here.'), { id, severity }),
        ),
      },
    )
      .allFindings()
      .map(({ rule }) => rule);

  it('go by start, then by end, then by rule', () =>
    assert.deepEqual(foundBy(['test/a', 1, 2], ['test/b', 0, 9], ['test/d', 0, 5], ['test/c', 0, 5]), [
      'test/c',
      'test/d',
      'test/b',
      'test/a',
    ]));

  it('tell only once that a new file is left out', () =>
    assert.deepEqual(foundBy(['change/undeployed-file', 0, 5], ['kustomize/unlisted-file', 0, 5]), [
      'kustomize/unlisted-file',
    ]));

  it('leave out one that an error or a warning in the same place says better', () => {
    const countWith = ([start, severity]: [number, string]) =>
      foundBy(['reference/near-miss', 0, 5], ['change/still-used', start, 5, severity]).length;
    assert.deepEqual([countWith([0, 'warning']), countWith([0, 'info']), countWith([1, 'error'])], [1, 2, 2]);
  });
});

describe('a patch', () => {
  it('is judged only by the rules that accept fragments', () => {
    const rules = [
      { id: 'test/whole' },
      { id: 'test/part', acceptsFragments: true },
      { id: 'test/other', acceptsFragments: true, kinds: ['Pod'] },
    ].map((traits) => probe(({ resource, report }) => report(resource.location, 'Here.'), traits));
    const files = {
      'kustomization.yaml': 'resources: ["https://git.example/base"]\npatches: [{path: a.yaml}]\n',
      'a.yaml': configMap('a'),
    };
    assert.deepEqual(
      workspaceOf(files, { rules })
        .allFindings()
        .map(({ rule }) => rule),
      ['test/part'],
    );
  });
});

describe('a report in a file with settings of its own', () => {
  it('is dropped if its rule is off there, although it is on where the rule ran', () => {
    const rule = probe(({ resource, scope, report }) => {
      if (resource.name === 'a') report(modeOf(scope.find({ kind: 'ConfigMap', name: 'b' }).resources[0]), 'Wrong.');
    });
    const countAt = (level) =>
      workspaceOf(
        {
          'a.yaml': configMap('a'),
          'b/b.yaml': configMap('b'),
          'b/.kubeproof.yaml': `rules: {test/probe: ${level}}\n`,
        },
        { rules: [rule] },
      ).allFindings().length;
    assert.deepEqual(['error', 'off'].map(countAt), [1, 0]);
  });
});

describe('a general finding in a custom resource', () => {
  /** `specific` reports beside a rule of the `custom` family, which marks `spec.secretName`. */
  function isKept(specific, severity = 'warning', text = certificate) {
    const general = probe(({ resource, report }) => report(resource.root.at('spec', 'secretName'), 'General.'), {
      id: 'custom/probe',
    });
    return workspaceOf({ 'a.yaml': text }, { rules: [general, probe(specific, { severity })] })
      .allFindings()
      .some(({ rule }) => rule === 'custom/probe');
  }
  const certificate = object('cert-manager.io/v1', 'Certificate', 'a', 'spec: {secretName: a, commonName: b}');
  const marking =
    (...names) =>
    ({ resource, report }) =>
      names.forEach((name) => report(resource.root.at('spec', name), 'Specific.'));

  it("gives way to a warning of the operator's own rules in the same place", () =>
    assert.deepEqual([isKept(marking('secretName')), isKept(marking('commonName', 'secretName'))], [false, false]));

  it('stays beside a note, and beside a finding elsewhere', () =>
    assert.deepEqual([isKept(marking('secretName'), 'info'), isKept(marking('commonName'))], [true, true]));

  it('stays beside a finding at the same offset of another text', () => {
    const elsewhere = ({ resource: { root }, report }) => {
      const { start, end } = root.at('spec', 'secretName');
      report(new Source(pathOf('b.yaml'), certificate, literalDialect).span(start, end), 'Specific.');
    };
    assert.equal(isKept(elsewhere), true);
  });

  it("stays where the schema is not the catalog's", () =>
    assert.equal(isKept(marking('secretName'), 'warning', object('v1', 'Pod', 'a', 'spec: {secretName: a}')), true));
});

it('a finding in a file has no fix that reaches into a cluster', () => {
  const rule = probe(({ resource, report }) => {
    const own = replaceValue(modeOf(resource), 'slow');
    const live = replaceSpan(new Source(`${CLUSTER_FOLDER}/a`, 'old', literalDialect).span(0, 3), 'new');
    report(modeOf(resource), 'Wrong.', { fix: [safeFix('both', [...own, ...live]), safeFix('own', own)] });
  });
  const [{ fixes }] = workspaceOf({ 'a.yaml': configMap('a') }, { rules: [rule] }).allFindings();
  assert.deepEqual(
    fixes.map(({ title }) => title),
    ['own'],
  );
});

describe('a finding that two files give in a third', () => {
  /** Each points back at its own object. */
  const rule = probe(({ resource, scope, report }) => {
    const [target] = scope.find({ kind: 'ConfigMap', name: 'target' }).resources;
    if (resource !== target)
      report(target.location, 'Here.', { related: [{ at: resource.location, message: resource.name }] });
  });
  function checked() {
    const files = { 'b.yaml': configMap('b'), 'a.yaml': configMap('a'), 'target.yaml': configMap('target') };
    const workspace = workspaceOf(files, { rules: [rule] });
    workspace.checkAll();
    return workspace;
  }

  it('is that of the first by name, whichever was checked first', () =>
    assert.equal(checked().allFindings()[0].related[0].message, 'a'));

  it('is shown again when either is edited', () => {
    const workspace = checked();
    workspace.takeChangedFiles();
    workspace.setText(pathOf('b.yaml'), `# moved\n${configMap('b')}`);
    assert.ok(workspace.takeChangedFiles().includes(pathOf('target.yaml')));
  });
});
