import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { enginePath } from '../files/native-paths';

export function cacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const usual = process.platform === 'darwin' ? join(home(), 'Library', 'Caches') : join(home(), '.cache');
  const given = [XDG_CACHE_HOME, LOCALAPPDATA].find((folder) => folder && isAbsolute(folder));
  return enginePath(join(given ?? usual, 'kubeproof'));
}

/** In a container, a user may have none. */
function home(): string {
  try {
    return homedir() || '/';
  } catch {
    return '/';
  }
}
