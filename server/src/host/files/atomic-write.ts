import {
  accessSync,
  closeSync,
  constants,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { baseName, folderOf } from '../../project/paths';
import { decode, encoderOf } from './encoding';

/** Why a file cannot be rewritten, if it cannot. */
export function obstacleToRewriting(path: string): string | undefined {
  try {
    accessSync(path, constants.W_OK);
    // The superuser may write any file, also one that is meant to stay.
    if ((statSync(path).mode & 0o222) === 0) return 'it is read-only';
    return encoderOf(readFileSync(path))
      ? undefined
      : 'it is not valid UTF-8, so other bytes would change; save it as UTF-8';
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'it is gone' : 'it is read-only';
  }
}

/** Replaces a file's text, keeping its encoding, unless someone else has changed it. `path` must be no symbolic link. */
export function rewriteFile(path: string, expected: string, text: string): void {
  const bytes = readFileSync(path);
  const [present, encode] = [decode(bytes), encoderOf(bytes)];
  // It was fixed under another of its names.
  if (present === text) return;
  if (present !== expected || !encode) throw new Error('it changed while it was being checked');
  writeAtomically(path, encode(text));
}

/**
 * Whenever the process dies, the file is wholly old or wholly new. Where a new file could not take the old one's place
 * with its other names and its owner, the old one is overwritten instead.
 */
export function writeAtomically(path: string, content: string | Buffer): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old && old.nlink > 1) return writeFileSync(path, content);
  try {
    replaceFile(path, content, old);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (!old || (code !== 'EPERM' && code !== 'EACCES' && code !== 'EBUSY')) throw error;
    writeFileSync(path, content);
  }
}

function replaceFile(path: string, content: string | Buffer, old: Stats | undefined): void {
  const temporary = `${folderOf(path)}/.${baseName(path).slice(0, 100)}.${process.pid}.kubeproof-tmp`;
  const descriptor = openSync(temporary, 'wx', old ? 0o600 : 0o666);
  try {
    try {
      writeFileSync(descriptor, content);
      if (old) fchownSync(descriptor, old.uid, old.gid);
      if (old) fchmodSync(descriptor, old.mode);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}
