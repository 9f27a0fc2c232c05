// Builds a folder with the real kustomize and with ours, in forms that can be compared.
import { spawnSync } from 'node:child_process';
import { parseAllDocuments } from 'yaml';
import { program } from '../../../scripts/lib/programs';
import { Workspace } from '../../../server/src/engine/workspace';
import { Disk } from '../../../server/src/host/disk';
import { buildOf, outputOf } from '../../../server/src/deploy/kustomize/build';
import { kustomizationIn } from '../../../server/src/deploy/kustomize/kustomization';

/** We leave it out of generated names. */
const HASH = /-[bcdfghkmt24-9]{10}$/;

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

function comparable(objects) {
  const named = objects
    .map(normalised)
    .map((object) => [
      `${object.apiVersion} ${object.kind} ${object.metadata?.namespace ?? ''}/${object.metadata?.name}`,
      object,
    ]);
  return Object.fromEntries(named.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** An empty value and an empty mapping of metadata or data mean the same as none, and long base64 is wrapped. */
function normalised(value) {
  if (typeof value === 'string')
    return /^([\w+/]{70}\n)+[\w+/=]*\n?$/.test(value) ? value.replaceAll('\n', '') : value.replace(HASH, '');
  if (Array.isArray(value)) return value.map(normalised);
  if (typeof value !== 'object' || value === null) return value;
  const isAbsent = (key, field) =>
    field === null || (/^(annotations|labels|data)$/.test(key) && Object.keys(field).length === 0);
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, field]) => [key, normalised(field)])
      .filter(([key, field]) => !isAbsent(key, field)),
  );
}
