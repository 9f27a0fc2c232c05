// Fixes files in memory, as `--fix` does.
import { fixWorkspace } from '../../server/src/engine/fixer';
import { ROOT, workspaceOf } from './workspace';

/** The files afterwards. `options` are the Workspace's. */
export function fixed(files, includeUnsafe, options = {}) {
  const workspace = workspaceOf(files, options);
  fixWorkspace(workspace, { includeUnsafe, mayChange: () => true });
  return Object.fromEntries(Object.keys(files).map((name) => [name, workspace.textOf(`${ROOT}/${name}`)!]));
}
