// What a user names on the command line, which may lie anywhere, and the standard streams.
import { fstatSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { decode } from './encoding';

/** Undefined if nothing is there. */
export function typeOfPath(path: string): 'file' | 'folder' | 'pipe' | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && (stats.isDirectory() ? 'folder' : stats.isFIFO() ? 'pipe' : 'file');
}

export const readUserFile = (path: string): string => decode(readFileSync(path === '-' ? 0 : path));

export async function writeOutput(text: string): Promise<void> {
  // To a file, Node's stream takes a short write for a whole one, as when the disk fills up.
  if (fstatSync(1).isFile()) return writeFileSync(1, text);
  await new Promise<void>((resolve, reject) =>
    process.stdout.once('error', reject).write(text, (error) => (error ? reject(error) : resolve())),
  );
}
