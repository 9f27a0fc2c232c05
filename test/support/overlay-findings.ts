// What the tests of overlays share.
import assert from 'node:assert/strict';
import { nameOf, workspaceOf } from './workspace';

export const DEV = { 'dev/kustomization.yaml': 'resources: [../base]\n' };
export const settings = (data) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: ${data}\n`;

/** Each error and warning as `file: the text at fault (scopes)`. */
export function loudIn(workspace) {
  const loud = workspace.allFindings().filter(({ severity }) => severity === 'error' || severity === 'warning');
  return loud.map(
    ({ file, start, end, scopes }) =>
      `${nameOf(file)}: ${workspace.textOf(file).slice(start, end)} (${scopes.join(', ')})`,
  );
}
export const expect = (files, ...findings) => assert.deepEqual(loudIn(workspaceOf(files)), findings);
