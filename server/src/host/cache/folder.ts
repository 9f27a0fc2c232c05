import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { unlessItFails } from '../attempt';
import { enginePath } from '../files/native-paths';

export function cacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  // In a container, a user may have no home.
  const home = unlessItFails(homedir) || '/';
  const usual = process.platform === 'darwin' ? join(home, 'Library', 'Caches') : join(home, '.cache');
  const given = [XDG_CACHE_HOME, LOCALAPPDATA].find((folder) => folder && isAbsolute(folder));
  return enginePath(join(given ?? usual, 'kubeproof'));
}
