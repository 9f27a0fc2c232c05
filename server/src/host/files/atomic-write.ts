import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { baseName, folderOf } from '../../project/paths';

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
