import assert from 'node:assert/strict';
import { posix } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { LooseScope } from '../../server/src/deploy/scopes/loose-scope';
import { reuseSummary } from '../../server/src/engine/summary/reuse';
import { summarise } from '../../server/src/engine/summary/summarise';
import { Workspace } from '../../server/src/engine/workspace';
import { pathsInFocus } from '../../server/src/project/files';
import { isWithin } from '../../server/src/project/paths';
import { allRules } from '../../server/src/rules';
import { app, bootstrapped, sync } from '../support/gitops';
import { configMap, deployment } from '../support/manifests';
import * as objects from '../support/objects';
import { withCertificates } from '../support/pki';
import { probe } from '../support/probe';
import { dice } from '../support/random';
import { dedent, memoryReader, nameOf, ROOT } from '../support/workspace';
import { randomDeployedFile } from '../support/world';

const RUNS = Number(process.env.FUZZ_RUNS ?? 20);
const NOW = Date.now();
const YEAR = 365 * 24 * 3600_000;

const diskOf = (files) => new Map<string, string>(files.map(([name, text]) => [`${ROOT}/${name}`, dedent(text)]));

function opened(disk, named, options = {}) {
  const workspace = new Workspace({ reader: memoryReader(disk), roots: [ROOT], now: NOW, ...options });
  for (const path of disk.keys()) workspace.add(path);
  workspace.db.set(pathsInFocus, [named]);
  return workspace;
}

const summaryOf = (disk, named) => deserialize(serialize(summarise(opened(disk, named))));

function resultOf(disk, named, summary, now = NOW) {
  const workspace = opened(disk, named, { isSingleRun: true, now });
  const concerns = (path) => isWithin(named, path);
  if (summary) reuseSummary(workspace, summary, concerns);
  return {
    findings: workspace
      .allFindings(concerns)
      .map((finding) => ({ ...finding, fixes: finding.fixes.map((fix) => ({ ...fix, declared: [] })) })),
    notChecked: [...workspace.notChecked()].flatMap(([reason, files]) =>
      files.filter(concerns).map((file) => [reason, file]),
    ),
    counts: workspace.objectCounts([...disk.keys()].filter(concerns)),
  };
}

function assertSameResult(disk, named, summary, label, now = NOW) {
  const expected = resultOf(disk, named, undefined, now);
  assert.deepEqual(resultOf(disk, named, summary, now), expected, `${label}, naming ${named}`);
  return expected.findings.length;
}

describe('a check that starts from a summary', () => {
  it('finds what a fresh one does, after any edits, creations, renames and deletions', () => {
    let findings = 0;
    for (let seed = 0; seed < RUNS; seed++) {
      const random = dice(seed);
      const disk = diskOf(Array.from({ length: 25 }, () => randomDeployedFile(random)));
      const anyFile = () => random.pick([...disk.keys()]);
      const summary = summaryOf(disk, anyFile());
      for (let step = 0; step < 6; step++) {
        const [[path, text]] = diskOf([randomDeployedFile(random)]);
        const existing = anyFile();
        const old = disk.get(existing)!;
        const at = random.below(old.length);
        random.pick([
          () => disk.set(path, text),
          () => disk.set(path, text),
          () => disk.set(existing, old.slice(0, at) + random.pick(['', 'x', '\n', ' ']) + old.slice(at + 1)),
          () => disk.set(existing, `# moved\n---\n${old}`),
          () => disk.delete(existing),
          () => (disk.delete(existing), disk.set(existing.replace(/\/(dev|prod|base)\//, '/prod/'), old)),
        ])();
        for (const named of [anyFile(), anyFile(), `${ROOT}/${random.pick(['dev', 'base', 'clusters'])}`])
          findings += assertSameResult(disk, named, summary, `seed ${seed}, step ${step}`);
      }
    }
    assert.ok(findings > RUNS * 10, `only ${findings} findings were compared`);
  }).timeout(600_000);

  it('finds the fault of each example of several files, whichever file came last', () => {
    let findings = 0;
    for (const { id, example } of allRules) {
      if (Object.keys(example.files).length < 2) continue;
      const files = example.certificates ? withCertificates(example.files, example.certificates) : example.files;
      const disk = diskOf(Object.entries<string>(files).map(([name, text]) => [name, text.replace(/[«»]/g, '')]));
      for (const late of disk.keys()) {
        const summary = summaryOf(new Map([...disk, [late, '']]), late);
        for (const named of disk.keys()) findings += assertSameResult(disk, named, summary, `${id}, ${late} last`);
      }
      const summary = summaryOf(disk, ROOT);
      for (const named of disk.keys()) assertSameResult(disk, named, summary, `${id}, later`, NOW + 20 * YEAR);
    }
    assert.ok(findings > 100, `only ${findings} findings were compared`);
  }).timeout(600_000);

  const cluster = () =>
    diskOf([
      ...Object.entries(bootstrapped('clusters/eu')),
      ...['shop', 'blog', 'wiki'].flatMap((name) => [
        [`clusters/eu/${name}.yaml`, sync(name, `./${name}`)],
        [`${name}/kustomization.yaml`, `namespace: ${name}\nresources: [web.yaml, settings.yaml]\n`],
        [`${name}/web.yaml`, deployment(name)],
        [`${name}/settings.yaml`, configMap(name, 'level: info')],
      ]),
    ]);

  it('judges no objects of other applications', () => {
    const disk = cluster();
    const named = `${ROOT}/shop/web.yaml`;
    const summary = summaryOf(disk, named);
    disk.set(named, dedent(deployment('shop', 'imagePullPolicy: always')));
    const workspace = opened(disk, named, { isSingleRun: true });
    reuseSummary(workspace, summary, (path) => path === named);
    assert.equal(workspace.allFindings((path) => path === named).length, 1);
    const judged = [...disk.keys()].filter(
      (file) => !file.includes('/clusters/') && workspace.objectCounts([file]).objects > 0,
    );
    assert.deepEqual(judged, [`${ROOT}/shop/kustomization.yaml`]);
  });

  it('calls the summary outdated only for changes to many files that are not named', () => {
    const isOutdated = (added, folder) => {
      const disk = cluster();
      const summary = summaryOf(disk, ROOT);
      for (let i = 0; i < added; i++) disk.set(`${ROOT}/shop/${i}.yaml`, configMap(`c${i}`, 'a: b'));
      const workspace = opened(disk, ROOT, { isSingleRun: true });
      return reuseSummary(workspace, summary, (path) => isWithin(`${ROOT}/${folder}`, path)).isOutdated;
    };
    assert.deepEqual([isOutdated(20, 'blog'), isOutdated(20, 'shop'), isOutdated(5, 'blog')], [true, false, false]);
  });

  it('counts edited files towards that too, and only where they are more than a tenth of all', () => {
    const isOutdated = ([edited, all]) => {
      const files = (count, value) =>
        Array.from({ length: count }, (_, i) => [`f${i}/a.yaml`, configMap(`c${i}`, `a: ${value}`)]);
      const summary = summaryOf(diskOf(files(all, 'old')), ROOT);
      const workspace = opened(diskOf([...files(all, 'old'), ...files(edited, 'new')]), ROOT, { isSingleRun: true });
      return reuseSummary(workspace, summary, () => false).isOutdated;
    };
    assert.deepEqual(
      [
        [10, 20],
        [11, 20],
        [11, 109],
        [11, 110],
      ].map(isOutdated),
      [false, true, true, false],
    );
  });

  const reader = (key) => objects.pod('web', { container: objects.reading('app', key) });
  const settings = (key) => objects.configMap('app', `${key}: x`);
  const listing = (...names) => `resources: [${names.join(', ')}]\n`;
  const changes: Record<string, [before: object, edits: object, findings: number]> = {
    'no change': [{ 'b.yaml': settings('other') }, {}, 1],
    'what it reads loses a key': [{ 'b.yaml': settings('port') }, { 'b.yaml': settings('other') }, 1],
    'what it reads gains a key': [{ 'b.yaml': settings('other') }, { 'b.yaml': settings('port') }, 0],
    'what it reads is made': [{}, { 'b.yaml': settings('other') }, 1],
    'what it reads is deleted': [{ 'b.yaml': settings('other') }, { 'b.yaml': undefined }, 0],
    'a namesake with the key is made': [{ 'x/b.yaml': settings('other') }, { 'y/b.yaml': settings('port') }, 0],
    'an overlay comes to list what it reads': [
      { 'kustomization.yaml': listing('a.yaml'), 'b.yaml': settings('other') },
      { 'kustomization.yaml': listing('a.yaml', 'b.yaml') },
      1,
    ],
    'a file of its overlay loses a key': [
      { 'kustomization.yaml': listing('a.yaml', 'b.yaml'), 'b.yaml': settings('port') },
      { 'b.yaml': settings('other') },
      1,
    ],
    'an overlay above it comes to patch what it reads': [
      {
        'kustomization.yaml': listing('a.yaml', 'b.yaml'),
        'b.yaml': settings('port'),
        '../prod/kustomization.yaml': listing('../app'),
      },
      {
        '../prod/kustomization.yaml': `${listing('../app')}patches: [{target: {name: app}, patch: "- {op: move, from: /data/port, path: /data/other}"}]\n`,
      },
      1,
    ],
  };
  for (const [title, [before, edits, findings]] of Object.entries(changes))
    it(`judges a file anew after ${title}`, () => {
      const diskWith = (files) =>
        diskOf(
          Object.entries({ 'a.yaml': reader('port'), ...files })
            .filter(([, text]) => text !== undefined)
            .map(([name, text]) => [posix.join('app', name), text]),
        );
      const named = `${ROOT}/app/a.yaml`;
      const summary = summaryOf(diskWith(before), named);
      assert.equal(assertSameResult(diskWith({ ...before, ...edits }), named, summary, title), findings);
    });

  const far = { 'web/a.yaml': reader('port'), 'web/b.yaml': settings('port'), 'db/c.yaml': objects.secret('db') };
  const twoNamesakes = (key) => objects.together(settings('port'), settings(key));
  const reached: Record<string, [before: object, edits: object, ...judged: string[]]> = {
    'nothing changes': [far, {}],
    'a file changes that nothing reads': [far, { 'db/c.yaml': objects.secret('db', 'a: b') }, 'db/c.yaml'],
    'an object changes that another reads': [far, { 'web/b.yaml': settings('host') }, 'web/a.yaml', 'web/b.yaml'],
    'only its neighbour in the file changes': [
      { ...far, 'web/b.yaml': objects.together(settings('port'), objects.secret('one')) },
      { 'web/b.yaml': objects.together(settings('port'), objects.secret('two')) },
      'web/b.yaml',
    ],
    'a namesake is added to its file': [far, { 'web/b.yaml': twoNamesakes('host') }, 'web/a.yaml', 'web/b.yaml'],
    'one of two namesakes changes': [
      { ...far, 'web/b.yaml': twoNamesakes('host') },
      { 'web/b.yaml': twoNamesakes('user') },
      'web/a.yaml',
      'web/b.yaml',
    ],
    'another file comes to define it': [far, { 'db/c.yaml': settings('host') }, 'db/c.yaml', 'web/a.yaml'],
    'its file is emptied': [far, { 'web/b.yaml': '' }, 'web/a.yaml'],
  };
  /** It reads the ConfigMap `app` on behalf of each Pod. */
  function judgedAfter(before, edits) {
    const judged = new Set<string>();
    const rule = probe(({ resource, scope }) => {
      judged.add(nameOf(resource.file));
      if (resource.kind === 'Pod') scope.find({ kind: 'ConfigMap', name: 'app' });
    });
    const open = (files, options = {}) => opened(diskOf(Object.entries(files)), ROOT, { rules: [rule], ...options });
    const summary = summarise(open(before));
    judged.clear();
    const workspace = open({ ...before, ...edits }, { isSingleRun: true });
    reuseSummary(workspace, summary, () => false);
    workspace.checkAll();
    return [...judged].sort();
  }
  for (const [title, [before, edits, ...judged]] of Object.entries(reached))
    it(`judges just the files that are reached when ${title}`, () =>
      assert.deepEqual(judgedAfter(before, edits), judged));

  describe('on a disk that gives stamps', () => {
    /** The files that are read again, where only those in `touched` have another stamp. */
    function readAfter(...touched) {
      const disk = diskOf(Object.entries(far));
      const read = new Set<string>();
      const readerWith = (stampOf) => ({
        ...memoryReader(disk),
        read: (path) => (read.add(path), disk.get(path)),
        stampOf,
      });
      const open = (stampOf, options = {}) =>
        opened(disk, ROOT, { reader: readerWith(stampOf), rules: [], ...options });
      const summary = summarise(open(() => 'old'));
      read.clear();
      const workspace = open((path) => (touched.includes(nameOf(path)) ? 'new' : 'old'), { isSingleRun: true });
      reuseSummary(workspace, summary, () => false);
      return [...read].filter((path) => disk.has(path)).map(nameOf);
    }

    it('reads only the files whose stamp has changed', () =>
      assert.deepEqual([readAfter(), readAfter('db/c.yaml')], [[], ['db/c.yaml']]));

    it('reads for a look-up only the files that answer it', () => {
      const disk = diskOf(Object.entries(far));
      const read: string[] = [];
      const reader = {
        ...memoryReader(disk),
        read: (path) => (read.push(path), disk.get(path)),
        stampOf: () => 'same',
      };
      const summary = summarise(opened(disk, ROOT, { reader }));
      const workspace = opened(disk, ROOT, { reader, isSingleRun: true });
      read.length = 0;
      reuseSummary(workspace, summary, () => false);
      new LooseScope(workspace.db, `${ROOT}/web/a.yaml`).find({ kind: 'ConfigMap', name: 'app' });
      assert.deepEqual(read.filter((path) => disk.has(path)).map(nameOf), ['web/b.yaml']);
    });

    it('judges a file with the same stamp anew once its overlay no longer lists it', () => {
      const rules = [probe(({ resource, scope, report }) => scope.name ?? report(resource.location, 'Loose.'))];
      const open = (listed, options = {}) => {
        const disk = diskOf([
          ['shared/a.yaml', settings('port')],
          ['prod/kustomization.yaml', listed],
        ]);
        return opened(disk, ROOT, {
          reader: { ...memoryReader(disk), stampOf: (path) => disk.get(path) },
          rules,
          ...options,
        });
      };
      const workspace = open(listing(), { isSingleRun: true });
      reuseSummary(workspace, summarise(open(listing('../shared/a.yaml'))), () => false);
      assert.equal(workspace.allFindings().length, 1);
    });

    it('reads a file again that could not be read before, although its stamp is the same', () => {
      const disk = diskOf([['a.yaml', configMap('a', 'debug: yes')]]);
      const readerWith = (read) => ({ ...memoryReader(disk), read, stampOf: () => 'same' });
      const denied = readerWith((path) => (disk.has(path) ? { reason: 'permission is denied' } : undefined));
      const summary = summarise(opened(disk, ROOT, { reader: denied }));
      const workspace = opened(disk, ROOT, { reader: readerWith((path) => disk.get(path)), isSingleRun: true });
      reuseSummary(workspace, summary, () => false);
      workspace.checkAll();
      assert.equal(workspace.objectCounts(disk.keys()).objects, 1);
    });
  });

  it('judges a file anew after the settings over it change, and only then', () => {
    const judgedWith = (edits) => judgedAfter({ ...far, 'db/.kubeproof.yaml': 'presets: []\n' }, edits);
    assert.deepEqual([{}, { 'db/.kubeproof.yaml': 'presets: [baseline]\n' }].map(judgedWith), [[], ['db/c.yaml']]);
  });

  it('judges a file anew after a config file is made beside it', () =>
    assert.deepEqual(judgedAfter(far, { 'db/.kubeproof.yaml': 'presets: [baseline]\n' }), ['db/c.yaml']));

  it('leaves a file to its check where reading it now fails', () => {
    const disk = diskOf(Object.entries(far));
    const summary = summaryOf(disk, ROOT);
    const failing = { ...memoryReader(disk), read: (path) => (disk.has(path) ? assert.fail('boom') : undefined) };
    const workspace = opened(disk, ROOT, { reader: failing, isSingleRun: true });
    reuseSummary(workspace, summary, () => false);
    assert.throws(() => workspace.checkAll(), /boom/);
  });

  it('looks objects up as a fresh run does: in the order of their files, and without those of deleted ones', () => {
    const namesakes = (...names) => diskOf(names.map((name) => [`${name}/a.yaml`, settings(name)]));
    const rules = [probe(({ scope }) => scope.find({ kind: 'ConfigMap', name: 'other' }))];
    const summary = summarise(opened(namesakes('d', 'c', 'b'), ROOT, { rules }));
    const workspace = opened(namesakes('d', 'b', 'a'), ROOT, { rules, isSingleRun: true });
    reuseSummary(workspace, summary, () => false);
    const { resources } = new LooseScope(workspace.db, `${ROOT}/x.yaml`).find({ kind: 'ConfigMap', name: 'app' });
    assert.deepEqual(
      resources.map(({ file }) => nameOf(file)),
      ['a/a.yaml', 'b/a.yaml', 'd/a.yaml'],
    );
  });

  it('weighs a changed file by its objects, when it decides whether the summary is outdated', () => {
    const files = (count, value) => Array.from({ length: count }, (_, i) => [`f${i}/a.yaml`, settings(value)]);
    const large = ['large/a.yaml', objects.together(...Array.from({ length: 300 }, (_, i) => objects.secret(`s${i}`)))];
    const open = (value, options = {}) => opened(diskOf([large, ...files(11, value)]), ROOT, { rules: [], ...options });
    const { isOutdated } = reuseSummary(open('new', { isSingleRun: true }), summarise(open('old')), () => false);
    assert.equal(isOutdated, false);
  });

  it('keeps the address of a cluster only if it holds no password', () => {
    const isKept = (server) => {
      const remote = app('web', 'web', { to: `server: "${server}"` });
      const disk = diskOf([
        ['argo/root.yaml', objects.together(app('root', 'argo'), remote)],
        ['web/a.yaml', settings('port')],
      ]);
      return summaryOf(disk, ROOT).texts.some((text) => text.includes(server));
    };
    assert.deepEqual(['https://eu.example', 'https://robot:walnut-8d1c@eu.example'].map(isKept), [true, false]);
  });
});
