import { fileURLToPath, pathToFileURL } from 'node:url';
import { fromWindowsPath } from '../host/native-paths';

const NOT_ON_DISK = '/<editor>/';

/** A document that is no file gets a path of its own, in a folder of its own. */
export function pathOfUri(uri: string, isWindows = process.platform === 'win32'): string {
  if (!uri.startsWith('file:')) return `${NOT_ON_DISK}${encodeURIComponent(uri)}/document.yaml`;
  const path = fileURLToPath(uri, { windows: isWindows });
  return isWindows ? fromWindowsPath(path) : path.replace(/(?<=.)\/$/, '');
}

export function uriOfPath(path: string, isWindows = process.platform === 'win32'): string {
  if (!isOnDisk(path)) return decodeURIComponent(path.slice(NOT_ON_DISK.length, path.lastIndexOf('/')));
  return pathToFileURL(isWindows ? path.replaceAll('/', '\\') : path, { windows: isWindows }).href;
}

export function isOnDisk(path: string): boolean {
  return !path.startsWith(NOT_ON_DISK);
}
