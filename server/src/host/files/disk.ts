import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import type { FileReader, FolderEntry, Unreadable } from '../../project/database';
import { folderOf, isWithin } from '../../project/paths';
import { LIMITS } from '../../util/limits';
import { unlessItFails } from '../attempt';
import { decode } from './encoding';
import { enginePath } from './native-paths';

// Not following the last link spares most files a realpath call; not blocking keeps a named pipe from hanging us.
const OPEN_FLAGS = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);
const REASONS: Record<string, string> = {
  EACCES: 'permission to read it is denied',
  EPERM: 'permission to read it is denied',
};
const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE']);
const KUBERNETES_OR_ANSIBLE = /apiVersion|current-context:|ansible_host|kube_control_plane/;
/** Some file systems keep times no finer than this, so a file that changed just now may change again unnoticed. */
const TIME_GRAIN_MS = 2000;
const scratch = Buffer.allocUnsafeSlow(1 << 16);

/** Reads below the allowed folders and nowhere else, wherever symbolic links point. */
export class Disk implements FileReader {
  /** Those met while listing that lead nowhere, or out of bounds. */
  readonly unfollowedLinks = new Set<string>();
  private readonly settledBefore = Date.now() - TIME_GRAIN_MS;
  private allowed: string[] = [];
  private downloads: { named: string; real: string | undefined } | undefined;
  private readonly folderVerdicts = new Map<string, boolean>();
  private readonly listings = new Map<string, FolderEntry[] | undefined>();

  constructor(roots: readonly string[]) {
    this.allow(roots);
  }

  /** Replaces the allowed folders and files. */
  allow(roots: readonly string[]): void {
    this.allowed = roots.flatMap((root) => realPath(root) ?? []);
    this.forgetFolders();
  }

  /** Allows a folder of the cache too, though not through a link from elsewhere. */
  allowDownloads(folder: string): void {
    this.downloads = { named: folder, real: realPath(folder) };
    this.forgetFolders();
  }

  /** Call when files were made or deleted. */
  forgetFolders(): void {
    this.listings.clear();
    this.unfollowedLinks.clear();
    this.folderVerdicts.clear();
  }

  resolve(path: string): string | undefined {
    const real = realPath(path);
    const { downloads } = this;
    const allowed = downloads?.real && isWithin(downloads.named, path) ? [downloads.real] : this.allowed;
    return real !== undefined && allowed.some((root) => isWithin(root, real)) ? real : undefined;
  }

  read(path: string): string | Unreadable | undefined {
    try {
      if (constants.O_NOFOLLOW !== undefined && this.isAllowedFolder(folderOf(path))) return readText(path);
    } catch (error) {
      if (codeOf(error) !== 'ELOOP') return failure(error);
    }
    const real = this.resolve(path);
    try {
      return real === undefined ? undefined : readText(real);
    } catch (error) {
      return failure(error);
    }
  }

  stampOf(path: string): string | undefined {
    return stampOf(path, this.settledBefore);
  }

  list(folder: string): readonly FolderEntry[] | undefined {
    if (!this.listings.has(folder)) this.listings.set(folder, this.readFolder(folder));
    return this.listings.get(folder);
  }

  private readFolder(folder: string): FolderEntry[] | undefined {
    if (!this.isAllowedFolder(folder)) return undefined;
    const entries = unlessItFails(() => readdirSync(`${folder}/`, { withFileTypes: true }));
    if (!entries) return undefined;
    const listed: FolderEntry[] = [];
    for (const entry of entries) {
      const isLink = entry.isSymbolicLink();
      const real = isLink ? this.resolve(`${folder}/${entry.name}`) : undefined;
      const target = isLink ? real !== undefined && statSync(real, { throwIfNoEntry: false }) : entry;
      if (isLink && real === undefined) this.unfollowedLinks.add(`${folder}/${entry.name}`);
      if (!target || !(target.isDirectory() || target.isFile())) continue;
      listed.push({ name: entry.name, isFolder: target.isDirectory(), isLink });
      if (entry.isDirectory()) this.folderVerdicts.set(`${folder}/${entry.name}`, true);
    }
    return listed.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  private isAllowedFolder(folder: string): boolean {
    let verdict = this.folderVerdicts.get(folder);
    if (verdict === undefined) this.folderVerdicts.set(folder, (verdict = this.resolve(folder) !== undefined));
    return verdict;
  }
}

/** It changes when a file does, or the list of a folder's entries. Undefined if the last change was too recent to tell. */
export function stampOf(path: string, settledBefore = Infinity): string | undefined {
  const stats = unlessItFails(() => statSync(path, { throwIfNoEntry: false }));
  if (!stats || Math.max(stats.ctimeMs, stats.mtimeMs) >= settledBefore) return undefined;
  return `${stats.ino} ${stats.size} ${stats.ctimeMs} ${stats.mtimeMs}`;
}

function readText(path: string): string | Unreadable | undefined {
  const descriptor = openSync(path, OPEN_FLAGS);
  try {
    const length = readSync(descriptor, scratch, 0, scratch.length, 0);
    const start = decode(scratch.subarray(0, length));
    // A file that cannot be read and shows no sign of Kubernetes or Ansible is some other tool's data.
    const refused = (reason: string) =>
      KUBERNETES_OR_ANSIBLE.test(start.replaceAll('\0', '')) ? { reason } : undefined;
    if (/^.?\0/s.test(start)) return refused('it is UTF-32, or UTF-16 without a byte order mark; save it as UTF-8');
    if (length < scratch.length) return start;
    if (fstatSync(descriptor).size <= LIMITS.fileBytes) return decode(readFileSync(descriptor));
    return refused(`it is larger than ${LIMITS.fileBytes / 2 ** 20} MiB`);
  } finally {
    closeSync(descriptor);
  }
}

function failure(error: unknown): Unreadable | undefined {
  const code = codeOf(error);
  return ABSENT.has(code) ? undefined : { reason: REASONS[code] ?? `reading it failed with ${code}` };
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? 'an unknown error';
}

function realPath(path: string): string | undefined {
  return unlessItFails(() => enginePath(realpathSync.native(path.endsWith(':') ? `${path}/` : path)));
}
