import assert from 'node:assert/strict';
import { helmRuns } from '../../server/src/deploy/helm/chart/rendered';
import { compareText } from '../../server/src/engine/merge';
import { Workspace } from '../../server/src/engine/workspace';
import { indexIsComplete } from '../../server/src/project/files';
import { applyEdits } from '../../server/src/text/edit/file-edits';
import { dice } from '../support/random';
import { memoryReader, ROOT, workspaceOf } from '../support/workspace';
import { chartOutput, randomDeployedFile, randomFile } from '../support/world';

const RUNS = Number(process.env.FUZZ_RUNS ?? 60);
const STEPS = 30;
const CHART = `${ROOT}/chart`;
const now = Date.now();

function freshWorkspace(texts, isSingleRun) {
  const workspace = new Workspace({ reader: memoryReader(texts), roots: [ROOT], now, isSingleRun });
  for (const path of [...texts.keys()].sort(compareText)) workspace.add(path);
  return workspace;
}

describe('after any edits, creations, renames, deletions and checkouts', () => {
  it('the findings equal a fresh run’s, and every file whose findings changed is named', () => {
    const rulesSeen = new Set();
    const scopesSeen = new Set();
    for (let seed = 0; seed < RUNS; seed++) {
      const random = dice(seed);
      const disk = new Map();
      const unsaved = new Map();
      const workspace = freshWorkspace(disk, false);
      const shown = new Map();
      const write = (path, text) => {
        if (text === undefined) disk.delete(path);
        else disk.set(path, text);
        workspace.changedOnDisk(path);
        if (disk.has(path) || unsaved.has(path)) workspace.add(path);
        else workspace.remove(path);
      };
      const type = (path, text) => {
        unsaved.set(path, text);
        workspace.setText(path, text);
        workspace.add(path);
      };
      const randomBranch = () =>
        new Map<string, string>(
          Array.from({ length: 12 }, () => randomDeployedFile(random)).map(([name, text]) => [`${ROOT}/${name}`, text]),
        );
      let otherBranch = randomBranch();
      /** An editor may tell only of the top folder. */
      const replaceDisk = (files, changedFolders) => {
        const before = [...disk.keys()];
        disk.clear();
        for (const [path, text] of files) disk.set(path, text);
        for (const folder of changedFolders) workspace.changedOnDisk(folder);
        for (const path of before) if (!disk.has(path) && !unsaved.has(path)) workspace.remove(path);
        for (const path of disk.keys()) workspace.add(path);
      };
      const checkOut = () => {
        const next = otherBranch;
        otherBranch = new Map(disk);
        replaceDisk(next, [ROOT]);
      };
      const moveFolder = () => {
        const folders = random.pick([
          ['dev', 'prod'],
          ['prod', 'dev'],
          ['base', 'prod/extra'],
          ['clusters/eu', 'clusters/us'],
        ]);
        const [from, to] = folders.map((folder) => `${ROOT}/${folder}`);
        replaceDisk(
          [...disk].map(([path, text]) => [path.replace(`${from}/`, `${to}/`), text]),
          [from, to],
        );
      };
      const render = () =>
        workspace.db.set(helmRuns, new Map([[CHART, { output: chartOutput(disk, CHART), hasChosenValues: false }]]));
      for (let step = 0; step < STEPS; step++) {
        const [name, text] = randomDeployedFile(random);
        const path = `${ROOT}/${name}`;
        const existing = random.pick([...disk.keys()]) ?? path;
        const old = unsaved.get(existing) ?? disk.get(existing) ?? '';
        const at = random.below(old.length);
        random.pick([
          () => write(path, text),
          () => write(path, text),
          () => write(path, text),
          () => type(path, text),
          checkOut,
          moveFolder,
          render,
          () => type(existing, old.slice(0, at) + random.pick(['', 'x', '\n', ' ', '\n---\n']) + old.slice(at + 1)),
          () => type(existing, `# moved\n---\n${old}`),
          () => write(existing, undefined),
          () => (
            write(existing, undefined),
            write(existing.replace(/\/(dev|prod|base)\//, random.pick(['/dev/', '/prod/', '/'])), old)
          ),
          () => (unsaved.delete(existing), workspace.setText(existing, undefined), write(existing, disk.get(existing))),
          () => (
            workspace.db.set(indexIsComplete, false),
            workspace.checkNext(),
            workspace.db.set(indexIsComplete, true)
          ),
        ])();
        if (random.chance(0.3)) continue;

        const fresh = freshWorkspace(new Map([...disk, ...unsaved]), true);
        fresh.db.set(helmRuns, workspace.db.read(helmRuns));
        const expected = fresh.allFindings();
        assert.deepEqual(workspace.allFindings(), expected, `seed ${seed}, step ${step}`);
        assert.deepEqual(workspace.notChecked(), fresh.notChecked(), `seed ${seed}, step ${step}`);
        const visible = (findings) => findings.map((finding) => ({ ...finding, fixes: [] }));
        for (const file of workspace.takeChangedFiles()) shown.set(file, visible(workspace.findingsIn(file)));
        assert.deepEqual(
          [...shown.keys()].sort(compareText).flatMap((file) => shown.get(file)),
          visible(expected),
          `seed ${seed}, step ${step}`,
        );
        for (const scope of expected.flatMap(({ scopes }) => scopes)) scopesSeen.add(scope);
        for (const { rule, message } of expected)
          rulesSeen.add(rule === 'kubeproof/rule-failed' ? assert.fail(message) : rule.split('/')[0]);
      }
    }
    for (const family of ['yaml', 'schema', 'api', 'kustomize', 'kubespray', 'flux', 'deploy'])
      assert.ok(rulesSeen.has(family), `no ${family} rule took part`);
    for (const scope of ['clusters/eu', 'the chart chart'])
      assert.ok(scopesSeen.has(scope), `nothing was found in ${scope}`);
  }).timeout(600_000);
});

describe('every fix', () => {
  it('parses, removes its finding and is refused by any other version of its file', () => {
    let proven = 0;
    for (let seed = 0; seed < RUNS * 2; seed++) {
      const random = dice(seed);
      const files = Object.fromEntries(Array.from({ length: 8 }, () => randomFile(random)));
      const before = workspaceOf(files).allFindings();
      const count = (findings, test) => findings.filter(test).length;
      for (const finding of before) {
        for (const { title, edits } of finding.fixes) {
          const editsOf = (name) => edits.filter(({ file }) => file === `${ROOT}/${name}`);
          const after = workspaceOf(
            Object.fromEntries(Object.entries(files).map(([name, text]) => [name, applyEdits(text, editsOf(name))])),
          ).allFindings();
          const isSame = ({ file, rule, message }) =>
            file === finding.file && rule === finding.rule && message === finding.message;
          const isSyntax = ({ rule }) => rule.endsWith('/syntax');
          assert.ok(count(after, isSame) < count(before, isSame), `seed ${seed}: "${title}" leaves its finding`);
          assert.ok(count(after, isSyntax) <= count(before, isSyntax), `seed ${seed}: "${title}" breaks the file`);
          assert.throws(() => applyEdits(`\n${edits[0].basedOn}`, edits), /has changed/);
          proven++;
        }
      }
    }
    assert.ok(proven > RUNS, `only ${proven} fixes were tried`);
  });
});
