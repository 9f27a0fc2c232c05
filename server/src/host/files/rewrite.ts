// Writes a fixed text back to the user's file.
import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { writeAtomically } from './atomic-write';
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
