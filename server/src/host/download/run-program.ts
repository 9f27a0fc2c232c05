// Runs the user's helm or git, and stops it when it takes too much of the disk or the memory.
import { spawn } from 'node:child_process';
import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { LARGEST, Refusal, tooLarge, type Job } from './job';

const WATCH_MS = 200;

interface Surroundings {
  readonly env: NodeJS.ProcessEnv;
  /** Where the program writes what it receives. */
  readonly folder: string;
}

/** Gives what the program printed. No shell is involved. */
export function runProgram(
  program: string,
  args: readonly string[],
  { signal }: Job,
  { env, folder }: Surroundings,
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
  const collect = (name: keyof typeof printed) => (text: string) => {
    printed[name] += text;
    if (printed[name].length > LARGEST.file) stop(tooLarge(`what ${program} prints`, LARGEST.file));
  };
  child.stdout.setEncoding('utf8').on('data', collect('output'));
  child.stderr.setEncoding('utf8').on('data', collect('errors'));
  let isOver = false;
  const watch = async () => {
    const [stored, held] = await Promise.all([sizeOf(folder), memoryOf(child.pid)]);
    if (isOver) return;
    if (stored > LARGEST.repository) stop(tooLarge('the reply', LARGEST.repository));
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
