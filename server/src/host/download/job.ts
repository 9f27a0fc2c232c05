// What the steps of one download share, and how they run the user's helm and git.
import { spawn } from 'node:child_process';
import { renameSync, writeFileSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';

const MIB = 2 ** 20;
const WATCH_MS = 200;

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

interface Bounds {
  readonly env: NodeJS.ProcessEnv;
  /** Where the program writes what it receives, and how much that may be. */
  readonly folder: string;
  readonly bytes: number;
}

/** Gives what the program printed. No shell is involved. */
export function runProgram(
  program: string,
  args: readonly string[],
  { signal }: Job,
  { env, folder, bytes }: Bounds,
): Promise<{ output: string; errors: string }> {
  signal.throwIfAborted();
  const child = spawn(program, args, {
    // Not among downloaded files: Windows, and a relative entry of PATH, would look there for the program.
    cwd: dirname(process.execPath),
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    // Without a terminal ssh cannot wait for an answer, and in a group of their own git's helpers end with it.
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  let failure: unknown;
  const stop = (reason: unknown) => {
    failure ??= reason;
    try {
      process.kill(-child.pid!, 'SIGKILL');
    } catch {
      child.kill('SIGKILL');
    }
  };
  const abort = () => stop(signal.reason);
  signal.addEventListener('abort', abort);
  const printed = { output: '', errors: '' };
  for (const [name, stream] of [
    ['output', child.stdout],
    ['errors', child.stderr],
  ] as const)
    stream.setEncoding('utf8').on('data', (text: string) => {
      printed[name] += text;
      if (printed[name].length > LARGEST.file) stop(tooLarge(`what ${program} prints`, LARGEST.file));
    });
  let isOver = false;
  const watch = async () => {
    const [stored, held] = await Promise.all([sizeOf(folder), memoryOf(child.pid)]);
    if (isOver) return;
    if (stored > bytes) stop(tooLarge('the reply', bytes));
    else if (held > LARGEST.memory) stop(tooLarge(`what ${program} holds of the reply`, LARGEST.memory));
    else setTimeout(() => void watch(), WATCH_MS).unref();
  };
  void watch();
  return new Promise((resolve, reject) => {
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      failure ??= new Error(`${program} cannot be run (${code}); install it`);
    });
    child.on('close', (status) => {
      isOver = true;
      signal.removeEventListener('abort', abort);
      if (failure) reject(failure);
      else if (status === 0) resolve(printed);
      else reject(new Refusal(`${program} says: ${complaintIn(printed.errors) || `it ended with ${status}`}`));
    });
  });
}

function complaintIn(errors: string): string {
  return errors
    .replace(/^(warning|hint|level=\w+|Pulled|Digest)\b.*/gim, '')
    .replace(/^(Error|error|fatal): /gm, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Files come and go while a program works. */
async function sizeOf(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  const stats = await Promise.all(names.map((name) => stat(join(folder, name)).catch(() => ({ size: 0 }))));
  return stats.reduce((sum, { size }) => sum + size, 0);
}

/** helm reads a whole reply before it writes any of it. Only Linux tells so cheaply; elsewhere the time limit must do. */
async function memoryOf(pid: number | undefined): Promise<number> {
  const status = await readFile(`/proc/${pid}/status`, 'utf8').catch(() => '');
  return Number(/^VmRSS:\s*(\d+)/m.exec(status)?.[1] ?? 0) * 1024;
}
