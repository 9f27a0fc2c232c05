import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildOf } from '../../server/src/deploy/kustomize/build';
import { isOutermost } from '../../server/src/deploy/kustomize/usage';
import { Workspace } from '../../server/src/engine/workspace';
import { discoverFiles } from '../../server/src/host/files/discovery';
import { Disk } from '../../server/src/host/files/disk';
import { writtenResources } from '../../server/src/kubernetes/resource';
import { program } from '../lib/programs';
import { KUBEPROOF, median, savePeerSchemas } from './workloads';

/** A copy of the repository in $REPOSITORY, beside `kustomize build | kubeconform` for each overlay, two at a time. */
export function benchRepository(scratch: string): void {
  const { REPOSITORY } = process.env;
  if (!REPOSITORY) return console.log('Set REPOSITORY to the folder of a repository with Kustomize overlays.');
  const root = join(scratch, 'repository');
  cpSync(REPOSITORY, root, { recursive: true });
  const disk = new Disk([root]);
  const workspace = new Workspace({ reader: disk, roots: [root], now: Date.now(), isSingleRun: true });
  for (const file of discoverFiles(disk, root)) workspace.add(file);
  const { db } = workspace;
  const files = [...workspace.files];
  // Kustomize would download what an incomplete build lacks.
  const overlays = files.filter((file) => isOutermost(db, file) && !db.get(buildOf, file)!.isIncomplete).map(dirname);
  const named = files.find(
    (file) => file.includes('/base/') && db.get(writtenResources, file)[0]?.kind === 'Deployment',
  );
  if (!named) throw new Error(`${REPOSITORY} has no Deployment in a base.`);

  const env = { XDG_CACHE_HOME: join(scratch, 'cache') };
  const check = (path: string) =>
    timed(() =>
      spawnSync(process.execPath, [KUBEPROOF, 'check', '--fail-on', 'never', path], {
        cwd: root,
        env,
        stdio: 'ignore',
      }),
    );
  const times = {
    [`all ${files.length} files`]: median([1, 2, 3].map(() => check('.'))),
    'one file, first time': check(named),
    'one file, edited': median([1, 2, 3].map((round) => (appendFileSync(named, `# ${round}\n`), check(named)))),
  };
  const peer = pipeline(scratch, overlays);
  console.log(peer ? `pipeline on ${overlays.length} overlays: ${peer.toFixed(0)} ms` : 'kubeconform is not on PATH.');
  for (const [name, ms] of Object.entries(times))
    console.log(`${name}: ${ms.toFixed(0)} ms${peer ? `; pipeline / Kubeproof ${(peer / ms).toFixed(1)}` : ''}`);
}

function pipeline(scratch: string, overlays: readonly string[]): number | undefined {
  const kubeconform = spawnSync('which', ['kubeconform'], { encoding: 'utf8' }).stdout.trim();
  if (!kubeconform) return undefined;
  const [bin, schemas] = [join(scratch, 'bin'), join(scratch, 'schemas')];
  savePeerSchemas(schemas);
  mkdirSync(bin);
  symlinkSync(kubeconform, join(bin, 'kubeconform'));
  symlinkSync(program('renderers', 'kustomize'), join(bin, 'kustomize'));
  const one = 'kustomize build "$1" | kubeconform -strict -ignore-missing-schemas -schema-location "$0" || true';
  const location = `${schemas}/{{ .ResourceKind }}{{ .KindSuffix }}.json`;
  const args = ['-0', '-P2', '-n1', 'env', `PATH=${bin}`, '/bin/sh', '-c', one, location];
  return timed(() => spawnSync('xargs', args, { input: overlays.join('\0'), stdio: ['pipe', 'ignore', 'ignore'] }));
}

function timed(run: () => { status: number | null }): number {
  const began = performance.now();
  const { status } = run();
  if (status !== 0) throw new Error(`A run ended with status ${status}.`);
  return performance.now() - began;
}
