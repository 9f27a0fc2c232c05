import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { KUBEPROOF, median, RELEASE, saveManifests, savePeerSchemas } from './workloads';

const FILES = 5000;
const ROUNDS = 5;

export const CHECK = [KUBEPROOF, 'check', '--format', 'json', '--kubernetes-version', RELEASE, '.'];

/** `kubeproof check` beside `kubeconform -strict`, if that is on PATH. */
export function benchThroughput(scratch: string): void {
  const [files, schemas] = [join(scratch, 'files'), join(scratch, 'schemas')];
  saveManifests(files, FILES);
  savePeerSchemas(schemas);
  const hasPeer = !spawnSync('kubeconform', ['-v']).error;
  const peerArguments = [
    '-strict',
    '-output',
    'json',
    '-schema-location',
    `${schemas}/{{ .ResourceKind }}{{ .KindSuffix }}.json`,
    '.',
  ];
  const rounds = Array.from({ length: ROUNDS }, () => ({
    ours: timed(files, process.execPath, CHECK).ms,
    peer: hasPeer ? timed(files, 'kubeconform', peerArguments).ms : NaN,
  }));
  console.log(`${FILES} files: Kubeproof ${median(rounds.map(({ ours }) => ours)).toFixed(0)} ms`);
  if (!hasPeer) return console.log('kubeconform is not on PATH, so there is no ratio.');
  console.log(
    `kubeconform ${median(rounds.map(({ peer }) => peer)).toFixed(0)} ms; Kubeproof / kubeconform ${median(rounds.map(({ ours, peer }) => ours / peer)).toFixed(2)}`,
  );
}

export function timed(cwd: string, program: string, args: readonly string[]): { ms: number; stderr: string } {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 });
  const ms = performance.now() - began;
  if (status !== 1 || !stdout.includes('planted.yaml'))
    throw new Error(`${program} missed the planted fault: ${stderr}`);
  return { ms, stderr };
}
