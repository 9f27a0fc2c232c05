// The property of test/engine/properties.test.ts, for the whole language server, on a disk, with git and helm.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { environmentWith, program } from '../../scripts/lib/programs';
import { CHECK_WORKSPACE } from '../../server/src/protocol/workspace';
import { checkJson } from '../support/cli';
import { change, commit, git, repositoryWith } from '../support/git';
import { bootstrapped } from '../support/gitops';
import { startLanguageServer } from '../support/lsp-client';
import { service } from '../support/manifests';
import { dice } from '../support/random';
import { randomDeployedFile } from '../support/world';

const RUNS = Number(process.env.FUZZ_RUNS ?? 3);
const STEPS = 12;
const PATIENCE_MS = 60_000;
const MOVES = [
  ['chart/templates/port.yaml', 'chart/templates/moved.yaml'],
  ['chart', 'charts/shop'],
  ['clusters/eu', 'clusters/asia'],
  ['base', 'shared'],
];

const randomValues = ({ pick }) => ({ 'chart/values.yaml': `port: ${pick(['80', '70000', 'http', '0'])}\n` });
const randomBranch = (random) => ({
  ...Object.fromEntries(Array.from({ length: 14 }, () => randomDeployedFile(random))),
  ...bootstrapped('clusters/eu'),
  ...randomValues(random),
  'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'chart/templates/port.yaml': service('shop', ['port: {{ .Values.port }}']),
});

describe('after any checkouts, moves, deletions and edits on disk', () => {
  it('the language server shows what a fresh run with helm finds', async () => {
    const seen = new Set<string>();
    for (let seed = 0; seed < RUNS; seed++) {
      const random = dice(seed);
      const folder = repositoryWith(randomBranch(random));
      git(folder, 'checkout', '-b', 'other');
      commit(folder, randomBranch(random));
      const settings = { helm: { enabled: true, path: program('renderers', 'helm') }, changes: { enabled: false } };
      const server = await startLanguageServer(folder, {
        initializationOptions: { isTrusted: true, settings },
        capabilities: { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } },
      });
      const lines = (...args) => git(folder, ...args).split('\n');

      // Each gives the paths that an editor would tell of.
      const checkOut = () => {
        const changed = lines('diff', '--name-only', '--no-renames', 'HEAD', '@{-1}');
        git(folder, 'checkout', '-');
        return changed;
      };
      const write = (files) => (change(folder, files), Object.keys(files));
      const move = () => {
        const pairs = MOVES.flatMap((pair) => [pair, pair.toReversed()]);
        const isThere = (name) => existsSync(join(folder, name));
        const [from, to] = random.pick(pairs.filter((pair) => isThere(pair[0]) && !isThere(pair[1]))) ?? [];
        if (from === undefined) return [];
        mkdirSync(dirname(join(folder, to)), { recursive: true });
        renameSync(join(folder, from), join(folder, to));
        return [from, to];
      };
      const remove = () => {
        const name = random.pick(lines('ls-files'));
        rmSync(join(folder, name));
        return [name];
      };
      const steps = [
        checkOut,
        move,
        remove,
        () => write(randomValues(random)),
        () => write(Object.fromEntries([randomDeployedFile(random)])),
      ];

      try {
        await server.connection.sendRequest(CHECK_WORKSPACE, {});
        for (let step = 0; step < STEPS; step++) {
          await server.changedOnDisk(...random.pick(steps)());
          commit(folder);
          const { findings } = checkJson(folder, ['--helm'], { env: environmentWith('renderers') });
          const expected = findings
            .map(({ file, range, message }) => `${server.uri(file)}:${range.start.line} ${message}`)
            .sort();
          const shown = () =>
            [...server.published.values()]
              .flatMap(({ uri, diagnostics }): string[] =>
                diagnostics.map(({ range, message }) => `${uri}:${range.start.line + 1} ${message}`),
              )
              .sort();
          const deadline = Date.now() + PATIENCE_MS;
          while (!isDeepStrictEqual(shown(), expected) && Date.now() < deadline) await sleep(50);
          assert.deepEqual(shown(), expected, `seed ${seed}, step ${step}`);
          for (const scope of findings.flatMap(({ scopes = [] }) => scopes)) seen.add(scope);
        }
      } finally {
        server.stop();
      }
    }
    assert.ok(seen.has('the chart chart') && seen.has('the chart charts/shop'), [...seen].join(', '));
  });
});
