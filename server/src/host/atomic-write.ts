import {
  accessSync,
  chownSync,
  closeSync,
  constants,
  fchmodSync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { baseName, folderOf } from '../project/paths';
import { decode, encode, encodingOf } from './encoding';

/** Replaces a file's text, keeping its encoding and mode, unless someone else has changed it. `path` must be no link. */
export function rewriteFile(path: string, expected: string, text: string): void {
  const bytes = readFileSync(path);
  if (decode(bytes) !== expected) throw new Error('it changed while it was being checked');
  accessSync(path, constants.W_OK);
  writeAtomically(path, encode(text, encodingOf(bytes)));
}

/** Whenever the process dies, the file is wholly old or wholly new. */
export function writeAtomically(path: string, content: string | Buffer): void {
  const old = statSync(path, { throwIfNoEntry: false });
  const temporary = `${folderOf(path)}/.${baseName(path).slice(0, 100)}.${process.pid}.kubeproof-tmp`;
  const descriptor = openSync(temporary, 'wx', old ? 0o600 : 0o666);
  try {
    try {
      writeFileSync(descriptor, content);
      if (old) fchmodSync(descriptor, old.mode);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    if (old && process.getuid?.() === 0) chownSync(temporary, old.uid, old.gid);
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}
