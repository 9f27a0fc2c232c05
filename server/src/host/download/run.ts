// Downloads all that some files use, and then what that names in turn.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../text/wording';
import { basesFolder, chartsFolder } from '../cache/downloads';
import { cacheFolder } from '../cache/folder';
import { prune } from '../cache/pruned-cache';
import { enginePath } from '../files/native-paths';
import { inParallel } from '../parallel';
import { withoutSecretsOf } from './addresses';
import type { DownloadOptions, Job } from './job';
import { hostsOf, type Choice, type Wanted } from './wanted';

export const DEFAULT_DOWNLOAD_SECONDS = 300;
const AT_ONCE = 4;
const DEEPEST_BASE = 10;
const LONGEST_FAILURE = 400;

export type Result =
  | { readonly is: 'downloaded' | 'kept'; readonly wanted: Wanted; readonly choice: Choice }
  /** A skipped one has a source that is out of view. */
  | { readonly is: 'failed' | 'skipped'; readonly wanted: Wanted; readonly reason: string };

export interface Observer {
  /** Called before they are contacted, and again if a download names others. */
  onHosts(hosts: readonly string[]): void;
  onStart(wanted: Wanted, done: number, total: number): void;
  onResult(result: Result, done: number, total: number): void;
}

/** `findWanted` must see the cache as it is at each call. */
export async function downloadAll(
  findWanted: () => Wanted[],
  options: DownloadOptions,
  observer: Observer,
): Promise<Result[]> {
  const results = new Map<string, Result>();
  const announced = new Set<string>();
  const announce = (...hosts: string[]) => {
    const fresh = hosts.filter((host) => !announced.has(host) && announced.add(host));
    if (fresh.length > 0) observer.onHosts(fresh);
  };
  const scratch = openScratchFolder();
  const started = new Map<string, Promise<unknown>>();
  const job: Job = {
    ...options,
    announce,
    newFolder: () => enginePath(mkdtempSync(`${scratch}/`)),
    once: <Value>(key: string, work: () => Promise<Value>) =>
      (started.get(key) ?? started.set(key, work()).get(key)) as Promise<Value>,
  };
  try {
    for (let depth = 0; depth <= DEEPEST_BASE && !options.signal.aborted; depth++) {
      const open = findWanted().filter(({ key }) => !results.has(key));
      const total = results.size + open.length;
      announce(...hostsOf(open));
      const downloadOne = async (wanted: Wanted) => {
        if (options.signal.aborted) return;
        observer.onStart(wanted, results.size, total);
        const result = await download(job, wanted);
        if (options.signal.aborted) return;
        results.set(wanted.key, result);
        observer.onResult(result, results.size, total);
      };
      await inParallel(open, downloadOne, AT_ONCE);
      if (!open.some(({ kind, key }) => kind === 'base' && results.get(key)?.is === 'downloaded')) break;
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
  return [...results.values()];
}

async function download(job: Job, wanted: Wanted): Promise<Result> {
  const { cached, isSettled, refusal, url } = wanted;
  if (cached && isSettled) return { is: 'kept', wanted, choice: cached };
  if (refusal !== undefined) return { is: url === '' ? 'skipped' : 'failed', wanted, reason: refusal };
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(new Error(`it took longer than ${job.seconds} s`)), job.seconds * 1000);
  const signal = AbortSignal.any([job.signal, limit.signal]);
  try {
    return { is: 'downloaded', wanted, choice: await wanted.download({ ...job, signal }) };
  } catch (error) {
    const cause: unknown = signal.aborted ? signal.reason : error;
    const reason = messageOf(withoutSecretsOf(url, cause instanceof Error ? cause.message : String(cause)));
    return { is: 'failed', wanted, reason: reason.slice(0, LONGEST_FAILURE) };
  } finally {
    clearTimeout(timer);
  }
}

/** Each run works in a folder of its own, so none needs a lock. What a killed run has left goes a day later. */
function openScratchFolder(): string {
  const [cache, all] = [cacheFolder(), `${cacheFolder()}/unfinished`];
  // Private charts and repositories end up here.
  for (const folder of [all, chartsFolder(), basesFolder()]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Some CI systems can keep a cache only inside the checkout, where it must not count as the user's files.
  writeFileSync(`${cache}/.gitignore`, '*\n');
  prune(all, { maxDays: 1 });
  return enginePath(realpathSync.native(mkdtempSync(`${all}/`)));
}
