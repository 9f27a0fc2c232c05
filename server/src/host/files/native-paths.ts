import { resolve, sep } from 'node:path';

/** An absolute path in the engine's spelling, which Node's file functions also take on Windows. */
export function enginePath(nativePath: string): string {
  return sep === '/' ? resolve(nativePath) : fromWindowsPath(resolve(nativePath));
}

export function fromWindowsPath(path: string): string {
  return path
    .replaceAll('\\', '/')
    .replace(/^[A-Z]:/, (drive) => drive.toLowerCase())
    .replace(/\/$/, '');
}
