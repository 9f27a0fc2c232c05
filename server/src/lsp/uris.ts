import { fileURLToPath, pathToFileURL } from 'node:url';
import { fromWindowsPath } from '../host/files/native-paths';
import { CLUSTER_FOLDER } from '../project/files';
import { isWithin } from '../project/paths';
import { CLUSTER_SCHEME } from '../protocol/cluster';

const NOT_ON_DISK = '/<editor>/';

/** A document that is no file gets a path of its own, in a folder of its own. */
export function pathOfUri(uri: string, isWindows = process.platform === 'win32'): string {
  if (uri.startsWith(`${CLUSTER_SCHEME}:/`))
    return CLUSTER_FOLDER + decodeURIComponent(uri.slice(CLUSTER_SCHEME.length + 1));
  if (!uri.startsWith('file:')) return `${NOT_ON_DISK}${encodeURIComponent(uri)}/document.yaml`;
  const path = fileURLToPath(uri, { windows: isWindows });
  return isWindows ? fromWindowsPath(path) : path.replace(/(?<=.)\/$/, '');
}

export function uriOfPath(path: string, isWindows = process.platform === 'win32'): string {
  if (isWithin(CLUSTER_FOLDER, path))
    return `${CLUSTER_SCHEME}:${path.slice(CLUSTER_FOLDER.length).replace(/[^/]+/g, encodeURIComponent)}`;
  if (!isOnDisk(path)) return decodeURIComponent(path.slice(NOT_ON_DISK.length, path.lastIndexOf('/')));
  return pathToFileURL(isWindows ? path.replaceAll('/', '\\') : path, { windows: isWindows }).href;
}

export function isOnDisk(path: string): boolean {
  return !path.startsWith(NOT_ON_DISK) && !isWithin(CLUSTER_FOLDER, path);
}
