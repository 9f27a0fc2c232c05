// What the steps of one download share.
import { renameSync, writeFileSync } from 'node:fs';

const MIB = 2 ** 20;

/** In bytes. The first is helm's own limit. */
export const LARGEST = {
  unpackedChart: 100 * MIB,
  file: 64 * MIB,
  repository: 512 * MIB,
  memory: 1024 * MIB,
} as const;

export interface DownloadOptions {
  readonly helm: string;
  /** For each chart or base. */
  readonly seconds: number;
  /** Registries that are spoken to without TLS. */
  readonly plainHttpHosts: readonly string[];
  readonly signal: AbortSignal;
}

export interface Job extends DownloadOptions {
  /** A new empty folder in the cache, which goes when the run ends. */
  newFolder(): string;
  /** Does some work once in a run, however many downloads need it. */
  once<Result>(key: string, work: () => Promise<Result>): Promise<Result>;
  /** Call before a host is contacted. */
  announce(host: string): void;
}

export const tooLarge = (what: string, bytes: number) => new Error(`${what} is larger than ${bytes / MIB} MiB`);

/** Whenever a run dies, and whichever of two comes last, the file is whole. Write it after what it points at. */
export function record(job: Job, file: string, choice: object): void {
  const draft = `${job.newFolder()}/record.json`;
  writeFileSync(draft, JSON.stringify(choice), { flush: true });
  renameSync(draft, file);
}

/** The program ran, and said no. */
export class Refusal extends Error {}
