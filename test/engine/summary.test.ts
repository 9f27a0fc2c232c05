import assert from 'node:assert/strict';
import { deserialize, serialize } from 'node:v8';
import { reuseSummary } from '../../server/src/engine/summary/reuse';
import { summarise } from '../../server/src/engine/summary/summarise';
import { Workspace } from '../../server/src/engine/workspace';
import { pathsInFocus } from '../../server/src/project/files';
import { isWithin } from '../../server/src/project/paths';
import { allRules } from '../../server/src/rules';
import { bootstrapped, sync } from '../support/gitops';
import { configMap, deployment } from '../support/manifests';
import { withCertificates } from '../support/pki';
import { dice } from '../support/random';
import { dedent, memoryReader, ROOT } from '../support/workspace';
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
});
