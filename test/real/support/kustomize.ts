// Builds a folder with the real kustomize and with ours, in forms that can be compared.
import { spawnSync } from 'node:child_process';
import { parseAllDocuments } from 'yaml';
import { comparable } from '../../../scripts/lib/comparable';
import { program } from '../../../scripts/lib/programs';
import { Workspace } from '../../../server/src/engine/workspace';
import { Disk } from '../../../server/src/host/files/disk';
import { buildOf, outputOf } from '../../../server/src/deploy/kustomize/build';
import { kustomizationIn } from '../../../server/src/deploy/kustomize/kustomization';

export function realBuild(folder, flags: string[] = []) {
  // With no git on its PATH it can clone nothing.
  const options = { encoding: 'utf8', maxBuffer: 2 ** 30, env: { PATH: '' } } as const;
  const { status, stdout, stderr, error } = spawnSync(
    program('renderers', 'kustomize'),
    ['build', ...flags, folder],
    options,
  );
  if (error) throw error;
  if (status !== 0) return { error: stderr.replace(/^# Warning.*\n/gm, '') };
  return {
    printed: stdout,
    objects: comparable(
      parseAllDocuments(stdout, { maxAliasCount: -1 })
        .map((document) => document.toJS())
        .filter(Boolean),
    ),
  };
}

export function ourBuild(root, folder) {
  const workspace = new Workspace({ reader: new Disk([root]), roots: [root], now: Date.now(), isSingleRun: true });
  const file = workspace.db.get(kustomizationIn, folder);
  workspace.add(file);
  const build = workspace.db.get(buildOf, file);
  const findings = workspace.allFindings();
  return {
    isIncomplete: build?.isIncomplete ?? true,
    /** The real one would download something or run a plugin. */
    isRemote: findings.some(({ rule }) => rule === 'kustomize/not-built'),
    objects: build && comparable(outputOf(build).map(({ root: tree }) => tree.toJSON())),
    errors: findings.filter(
      ({ rule, severity }) => severity === 'error' && /^(kustomize\/|kubeproof\/|yaml\/)/.test(rule),
    ),
  };
}
