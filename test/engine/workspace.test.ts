import assert from 'node:assert/strict';
import { baseStore } from '../../server/src/deploy/kustomize/remote-bases';
import { findingsSince, openEarlierWorkspace } from '../../server/src/engine/earlier-workspace';
import type { Finding } from '../../server/src/engine/finding';
import { OverlayReader } from '../../server/src/engine/overlay-reader';
import { isRecognised } from '../../server/src/engine/recognition';
import { suppressionFixes } from '../../server/src/engine/suppressions';
import { Workspace } from '../../server/src/engine/workspace';
import { pathsInFocus } from '../../server/src/project/files';
import { safeFix } from '../../server/src/rules/rule';
import { replaceValue } from '../../server/src/text/edit/edits';
import { bootstrapped } from '../support/gitops';
import { chartMaking, configMap, object, together } from '../support/objects';
import { probe } from '../support/probe';
import { memoryReader, nameOf, ROOT, workspaceOf } from '../support/workspace';

const pathOf = (name) => `${ROOT}/${name}`;
const diskOf = (files) => new Map(Object.entries(files).map(([name, text]) => [pathOf(name), text]));
const modeOf = (resource) => resource.root.at('data', 'mode');

describe('texts in memory', () => {
  it('are listed among the files on disk, once each and in order', () => {
    const reader = new OverlayReader(memoryReader(diskOf({ 'b.yaml': '', 'd/a.yaml': '' })));
    for (const path of [...['c/a.yaml', 'b.yaml', 'a.yaml'].map(pathOf), '/other/e.yaml']) reader.texts.set(path, '');
    const listed = (folder) => reader.list(folder)?.map(({ name, isFolder }) => name + (isFolder ? '/' : ''));
    assert.deepEqual([ROOT, pathOf('c'), pathOf('a.yaml')].map(listed), [
      ['a.yaml', 'b.yaml', 'c/', 'd/'],
      ['a.yaml'],
      undefined,
    ]);
  });

  it('give way to the disk again when they are taken away', () => {
    const workspace = workspaceOf({ 'a.yaml': 'saved' });
    const texts = ['unsaved', undefined].map((text) => {
      workspace.setText(pathOf('a.yaml'), text);
      return workspace.textOf(pathOf('a.yaml'));
    });
    assert.deepEqual(texts, ['unsaved', 'saved']);
  });

  it('make and remove the kustomization of a folder', () => {
    const workspace = workspaceOf({ 'kustomization.yaml': 'resources: [lib]\n', 'lib/a.yaml': configMap('a') });
    const counts = [undefined, 'resources: [a.yaml]\n', undefined].map((text) => {
      workspace.setText(pathOf('lib/kustomization.yaml'), text);
      return workspace.allFindings().length;
    });
    assert.deepEqual(counts, [1, 0, 1]);
  });

  it('make and remove a file that a kustomization lists', () => {
    const workspace = workspaceOf({ 'kustomization.yaml': 'resources: [new/a.yaml]\n' });
    const counts = [undefined, configMap('a'), undefined].map((text) => {
      workspace.setText(pathOf('new/a.yaml'), text);
      return workspace.allFindings().length;
    });
    assert.deepEqual(counts, [1, 0, 1]);
  });
});

describe('a workspace', () => {
  /** Reports the ConfigMap `reader`, and points at the one named `target`. */
  const pointing = probe(({ resource, scope, report }) => {
    const [target] = scope.find({ kind: 'ConfigMap', name: 'target' }).resources;
    const related = [resource, target].flatMap((each) => (each ? { at: each.location, message: each.name } : []));
    if (resource.name === 'reader') report(resource.location, 'Here.', { related });
  });
  const files = {
    'reader.yaml': configMap('reader'),
    'target.yaml': configMap('target'),
    'other.yaml': configMap('other'),
  };

  it('names the files whose findings have changed, moved or gone', () => {
    const workspace = workspaceOf(files, { rules: [pointing] });
    const changedBy = (change) => {
      change();
      workspace.checkAll();
      return workspace.takeChangedFiles().sort().map(nameOf);
    };
    assert.deepEqual(
      [
        () => undefined,
        () => workspace.setText(pathOf('other.yaml'), configMap('another')),
        () => workspace.setText(pathOf('target.yaml'), `# moved\n---\n${configMap('target')}`),
        () => workspace.remove(pathOf('reader.yaml')),
        () => undefined,
      ].map(changedBy),
      [['reader.yaml'], ['other.yaml'], ['reader.yaml', 'target.yaml'], ['reader.yaml'], []],
    );
    assert.deepEqual(workspace.filesWithReports(), []);
  });

  it('names a file whose related place has moved, although none of its reports changed', () => {
    const text = (head) => together(head, configMap('target'));
    const workspace = workspaceOf({ ...files, 'target.yaml': text(configMap('a')) }, { rules: [pointing] });
    workspace.checkAll();
    workspace.takeChangedFiles();
    workspace.setText(pathOf('target.yaml'), text(configMap('longer')));
    workspace.checkAll();
    assert.deepEqual(workspace.takeChangedFiles().sort().map(nameOf), ['reader.yaml', 'target.yaml']);
  });

  it('gives the findings by file, and only those that are asked for', () => {
    const workspace = workspaceOf(files, {
      rules: [probe(({ resource, report }) => report(resource.location, 'Here.'))],
    });
    const filesOf = (findings) => findings.map(({ file }) => nameOf(file));
    assert.deepEqual(filesOf(workspace.allFindings()), ['other.yaml', 'reader.yaml', 'target.yaml']);
    assert.deepEqual(filesOf(workspace.allFindings((path) => path === pathOf('reader.yaml'))), ['reader.yaml']);
    assert.deepEqual(
      workspace.findingsIn(pathOf('reader.yaml'), () => false),
      [],
    );
  });

  it('sees a file that is new in a folder that changed on disk', () => {
    const disk = diskOf({ 'kustomization.yaml': 'resources: [lib/deep]\n', 'lib/deep/a.yaml': configMap('a') });
    const workspace = new Workspace({ reader: memoryReader(disk), roots: [ROOT], now: 0 });
    workspace.add(pathOf('kustomization.yaml'));
    assert.equal(workspace.allFindings().length, 1);
    disk.set(pathOf('lib/deep/kustomization.yaml'), 'resources: [a.yaml]\n');
    workspace.changedOnDisk(pathOf('lib'));
    assert.deepEqual(workspace.allFindings(), []);
  });

  it('checks one file at a time, the wanted ones first', () => {
    const checked: string[] = [];
    const workspace = workspaceOf(files, { rules: [probe(({ resource }) => checked.push(resource.name))] });
    while (workspace.checkNext([pathOf('missing.yaml'), pathOf('other.yaml')]));
    assert.deepEqual(checked, ['other', 'reader', 'target']);
  });

  it('reads again all that lies in a folder that changed on disk', () => {
    const disk = diskOf({
      'kustomization.yaml': 'resources: [lib/deep]\n',
      'lib/deep/kustomization.yaml': 'resources: [a.yaml]\n',
    });
    const workspace = new Workspace({ reader: memoryReader(disk), roots: [ROOT], now: 0 });
    workspace.add(pathOf('kustomization.yaml'));
    assert.equal(workspace.allFindings().length, 1);
    disk
      .set(pathOf('lib/deep/kustomization.yaml'), 'resources: [b.yaml]\n')
      .set(pathOf('lib/deep/b.yaml'), configMap('b'));
    workspace.changedOnDisk(pathOf('lib'));
    assert.deepEqual(workspace.allFindings(), []);
  });

  it('no longer answers with a file that is removed', () => {
    const workspace = workspaceOf(files, { rules: [pointing] });
    const relatedCount = () => workspace.allDiagnoses()[0].related.length;
    assert.equal(relatedCount(), 2);
    workspace.remove(pathOf('target.yaml'));
    assert.equal(relatedCount(), 1);
  });

  it('counts the objects that it judged, and those that it judged in full', () => {
    const unknown = object('example.com/v1', 'Widget', 'a');
    const workspace = workspaceOf({
      'a.yaml': together(configMap('a'), configMap('b'), unknown, `${configMap('c')}x: [\n`),
    });
    workspace.checkAll();
    assert.deepEqual(workspace.objectCounts(workspace.files), { objects: 4, inFull: 2 });
  });

  it('lists what it could not check by reason, then by file', () => {
    const skipping = probe(({ resource, notChecked }) => notChecked(resource.name === 'reader' ? 'z' : 'a'));
    const workspace = workspaceOf(files, { rules: [skipping] });
    workspace.checkAll();
    assert.deepEqual(
      [...workspace.notChecked()].map(([reason, paths]) => `${reason}: ${paths.map(nameOf).join(' ')}`),
      ['a: other.yaml target.yaml', 'z: reader.yaml'],
    );
  });

  it("tells the files that it checks from other tools'", () => {
    const ours = {
      'a.yaml': `note: x\n---\n${configMap('a')}`,
      'group_vars/all.yml': 'a: 1\n',
      'a.ign': '{"ignition": {"version": "3.2.0"}}',
      'a.pem': '',
      'hosts.ini': '[kube_node]\nnode1\n',
      'site.yml': '- hosts: all\n  tasks: []\n',
      'roles/web/tasks/main.yml': '- name: Greet\n  debug: {msg: hi}\n',
      'chart/templates/b.yaml': '{{ include "b" . }}\n',
    };
    const others = {
      '.kubeproof.yaml': 'ignore: [ignored]\n',
      'ci.yaml': 'jobs: {}\n',
      'ignored/a.yaml': configMap('a'),
    };
    const { db } = workspaceOf({ ...chartMaking('ConfigMap'), ...ours, ...others });
    const recognised = Object.keys({ ...ours, ...others }).filter((name) => isRecognised(db, pathOf(name)));
    assert.deepEqual(recognised, Object.keys(ours));
  });
});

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

  it('has an unsafe fix if only one has the fault', () =>
    assert.deepEqual(merged({ one: 'slow' }), [['Wrong. (In one.)', false]]));
});

describe('a finding in a downloaded base', () => {
  /** `outer` is what the user lists; it lists `inner`, which holds the ConfigMap. */
  function findingsFor(severity, settings = {}) {
    const disk = diskOf({
      'kustomization.yaml': 'resources:\n- https://git.example/other\n- https://git.example/outer\n',
    })
      .set('/cache/other/kustomization.yaml', 'resources: []\n')
      .set('/cache/outer/kustomization.yaml', 'resources: [https://git.example/inner]\n')
      .set('/cache/inner/kustomization.yaml', 'resources: [a.yaml]\n')
      .set('/cache/inner/a.yaml', configMap('a'));
    const rule = probe(
      ({ resource, report }) =>
        report(modeOf(resource), 'Wrong.', { fix: safeFix('Fix', replaceValue(modeOf(resource), 'x')) }),
      { severity },
    );
    const workspace = new Workspace({ reader: memoryReader(disk), roots: [ROOT], now: 0, rules: [rule], settings });
    workspace.db.set(baseStore, {
      folder: '/cache',
      find: (address) => address.replace('https://git.example', '/cache'),
    });
    workspace.add(pathOf('kustomization.yaml'));
    return workspace
      .allFindings()
      .map((finding) => ({ ...finding, text: disk.get(finding.file).slice(finding.start, finding.end) }));
  }

  it("is a note without a fix, on the user's entry that brings it in", () => {
    for (const given of ['error', 'warning'])
      assert.deepEqual(
        findingsFor(given).map(({ severity, text, fixes, related }) => [severity, text, fixes, related[0].file]),
        [['info', 'https://git.example/outer', [], '/cache/inner/a.yaml']],
      );
  });

  it('is dropped if it is only advice, or if its rule is off', () =>
    assert.deepEqual([findingsFor('info'), findingsFor('error', { rules: { 'test/probe': 'off' } })], [[], []]));
});

describe('the findings that a change brings', () => {
  const faulty = (name, data = 'debug: yes') => configMap(name, data);
  const cases: Record<string, [after: object, ...fresh: string[]]> = {
    'leave out one whose lines and blanks move': [{ 'a.yaml': `# note\n${faulty('a', 'x: z,  debug:  yes')}` }],
    'leave out one whose file moves': [{ 'b.yaml': faulty('a') }],
    'leave out one whose object is renamed': [{ 'a.yaml': faulty('b') }],
    'include a copy of the file, and not the original': [
      { '0/a.yaml': faulty('a'), 'a.yaml': faulty('a') },
      '0/a.yaml 1',
    ],
    'include a copy of the object, and not the original': [
      { 'a.yaml': together(faulty('b'), faulty('a')) },
      'a.yaml 1',
    ],
    'include the same fault in another object': [{ 'a.yaml': together(configMap('a'), faulty('b')) }, 'a.yaml 2'],
    'include the same fault in another field': [{ 'a.yaml': faulty('a', 'trace: yes') }, 'a.yaml 1'],
    'include another fault in the same field': [{ 'a.yaml': faulty('a', 'debug: no') }, 'a.yaml 1'],
  };
  // Each is named by its file and the number of its document.
  for (const [title, [after, ...fresh]] of Object.entries(cases))
    it(title, () => {
      const present = workspaceOf(after);
      const before = diskOf({ 'a.yaml': faulty('a') });
      const earlier = openEarlierWorkspace(present.db, memoryReader(before), [...before.keys()]);
      const findings = present.allFindings().filter(({ rule }) => rule === 'schema/wrong-type');
      assert.deepEqual(
        findingsSince(earlier, present, findings).map(
          ({ file, start }) => `${nameOf(file)} ${present.textOf(file).slice(0, start).split('---').length}`,
        ),
        fresh,
      );
    });

  it('leave out one whose quotes change, and a broken line that moves', () => {
    const freshAfter = ([old, now]: string[]) => {
      const present = workspaceOf({ 'a.yaml': now });
      const earlier = openEarlierWorkspace(present.db, memoryReader(diskOf({ 'a.yaml': old })), [pathOf('a.yaml')]);
      assert.equal(present.allFindings().length, 1);
      return findingsSince(earlier, present, present.allFindings()).length;
    };
    const broken = (line) => `${configMap('a')}${line}\n`;
    assert.deepEqual(
      [
        [configMap('"A_b"'), configMap("'A_b'")],
        [configMap('A_b'), configMap('"A_b"')],
        [broken('x: a: b'), `# note\n${broken('x: a: b')}`],
      ].map(freshAfter),
      [0, 0, 0],
    );
  });

  it('include one that has become more severe, and not one that has become less so', () => {
    const freshAfter = (old, now) => {
      const filesAt = (level) => ({
        'a.yaml': faulty('a'),
        '.kubeproof.yaml': `rules: {schema/wrong-type: ${level}}\n`,
      });
      const present = workspaceOf(filesAt(now));
      const earlier = openEarlierWorkspace(present.db, memoryReader(diskOf(filesAt(old))), [pathOf('a.yaml')]);
      return findingsSince(earlier, present, present.allFindings()).length;
    };
    assert.deepEqual([freshAfter('warning', 'error'), freshAfter('error', 'warning')], [1, 0]);
  });
});

describe('a build of a downloaded base and files of the user', () => {
  function findingsFor(rule) {
    const listed = ['repo/one', 'repo/two', 'other'].map((name) => `https://git.example/${name}`).join(', ');
    const disk = diskOf({ 'kustomization.yaml': `resources: [${listed}, own.yaml]\n`, 'own.yaml': configMap('own') });
    for (const folder of ['repo/one', 'repo/two', 'other'])
      disk
        .set(`/cache/${folder}/kustomization.yaml`, 'resources: [a.yaml]\n')
        .set(`/cache/${folder}/a.yaml`, configMap(folder.split('/').at(-1)));
    const workspace = new Workspace({ reader: memoryReader(disk), roots: [ROOT], now: 0, rules: [rule] });
    workspace.db.set(baseStore, {
      folder: '/cache',
      find: (address) => address.replace('https://git.example', '/cache'),
    });
    for (const name of ['kustomization.yaml', 'own.yaml']) workspace.add(pathOf(name));
    return workspace
      .allFindings()
      .map(({ file, start, end, severity, fixes }) =>
        [severity, disk.get(file).slice(start, end), ...fixes.map(({ title }) => title)].join(' '),
      );
  }
  const modeIn = (scope, name) => modeOf(scope.find({ kind: 'ConfigMap', name }).resources[0]);

  it("tells each fault on the entry of its own folder, and leaves the user's as they are", () =>
    assert.deepEqual(findingsFor(probe(({ resource, report }) => report(modeOf(resource), 'Wrong.'))), [
      'info https://git.example/repo/one',
      'info https://git.example/repo/two',
      'info https://git.example/other',
      'error fast',
    ]));

  it('offers no fix that reaches into the download', () => {
    const rule = probe(({ resource, scope, report }) => {
      if (resource.name !== 'own') return;
      const [own, theirs] = [modeOf(resource), modeIn(scope, 'one')].map((node) => replaceValue(node, 'x'));
      report(modeOf(resource), 'Wrong.', { fix: [safeFix('both', [...own, ...theirs]), safeFix('own', own)] });
    });
    assert.deepEqual(findingsFor(rule), ['error fast own']);
  });

  it('keeps the error of a duplicate that the user takes part in', () => {
    const severityOf = ([id, ...names]: string[]) => {
      const rule = probe(
        ({ resource, scope, report }) => {
          const related = names.map((name) => ({ at: modeIn(scope, name), message: name }));
          if (resource.name === 'one') report(modeOf(resource), 'Twice.', { related });
        },
        { id },
      );
      return findingsFor(rule)[0].split(' ')[0];
    };
    assert.deepEqual(
      [
        ['kustomize/duplicate', 'two', 'own'],
        ['kustomize/duplicate', 'two'],
        ['test/probe', 'own'],
      ].map(severityOf),
      ['error', 'info', 'info'],
    );
  });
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
