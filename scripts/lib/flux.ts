// Builds each Flux Kustomization of a folder with the real flux and with ours. flux writes into the folder while it builds.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { isFluxKustomization } from '../../server/src/deploy/deployers';
import { deployerOf, outputOfBuild, partOf, variablesOfUnit } from '../../server/src/deploy/units/builds';
import { homeOf } from '../../server/src/deploy/units/ids';
import { objectsOfUnit, topsOfWorkspace } from '../../server/src/deploy/units/overview';
import { unitsFrom, type Unit } from '../../server/src/deploy/units/tree';
import { Workspace } from '../../server/src/engine/workspace';
import { discoverFiles } from '../../server/src/host/files/discovery';
import { Disk } from '../../server/src/host/files/disk';
import type { Database } from '../../server/src/project/database';
import { folderOf } from '../../server/src/project/paths';
import { comparable } from './comparable';
import { program } from './programs';

export interface Comparison {
  readonly unit: string;
  readonly ours: Record<string, unknown>;
  /** Its error, if flux refuses the unit. */
  readonly theirs: Record<string, unknown> | string;
}

export function flux(args: string[], env: Record<string, string> = {}, input?: string) {
  // With no git on its PATH it can clone nothing, and with no kubeconfig it knows no cluster.
  return spawnSync(program('flux', 'flux'), args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
    input,
    env: { PATH: '', KUBECONFIG: '/dev/null', ...env },
  });
}

/** Units with a remote base or a missing file are passed over, and only counted. */
export function compareWithFlux(root: string): { comparisons: Comparison[]; skipped: number } {
  const disk = new Disk([root]);
  const workspace = new Workspace({ reader: disk, roots: [root], now: Date.now(), isSingleRun: true });
  for (const file of discoverFiles(disk, root)) workspace.add(file);
  const { db } = workspace;
  const units = topsOfWorkspace(db)
    .flatMap(({ unit }) => unitsFrom(unit))
    .filter(({ id }) => [db.get(deployerOf, id)].some((deployer) => deployer && isFluxKustomization(deployer)));
  const whole = units.filter(({ builds }) => builds.length === 1 && !db.get(outputOfBuild, builds[0]!).isIncomplete);
  return { comparisons: whole.map((unit) => compare(db, unit)), skipped: units.length - whole.length };
}

function compare(db: Database, unit: Unit): Comparison {
  const deployer = db.get(deployerOf, unit.id)!;
  const build = unit.builds[0]!;
  const object = deployer.root.toJSON() as { spec: { postBuild?: object } };
  const variables = db.get(variablesOfUnit, unit.id);
  // A dry run reads no `substituteFrom`, so it is given the values that we found.
  if (variables && deployer.root.at('spec', 'postBuild', 'substituteFrom'))
    object.spec.postBuild = { substitute: { NO_OTHER: '', ...Object.fromEntries(variables.values) } };
  const scratch = mkdtempSync(join(tmpdir(), 'kubeproof-flux-'));
  writeFileSync(join(scratch, 'unit.yaml'), JSON.stringify(object));
  const folder = partOf(db, build)!.plan?.folder ?? folderOf(homeOf(build));
  const place = ['--namespace', deployer.namespace ?? 'flux-system', '--path', folder];
  const { status, stdout, stderr } = flux([
    'build',
    'kustomization',
    deployer.name!,
    ...place,
    '--kustomization-file',
    join(scratch, 'unit.yaml'),
    '--dry-run',
  ]);
  rmSync(scratch, { recursive: true });

  // What has a value out of view cannot be compared, and flux masks what SOPS has encrypted.
  const unknown = new Set(
    db.get(outputOfBuild, build).substitutions.flatMap(({ at, isUnknown }) => (isUnknown ? at.source : [])),
  );
  const objects = objectsOfUnit(db, unit);
  const isOpen = (node: (typeof objects)[number]['root']): boolean =>
    (node.isUnknown && unknown.has(node.source)) || node.children.some(isOpen);
  const passedOver = Object.keys(
    comparable(objects.filter(({ root, isEncrypted }) => isEncrypted || isOpen(root)).map(({ root }) => root.toJSON())),
  );
  const kept = (all: unknown[]) =>
    Object.fromEntries(Object.entries(comparable(all)).filter(([key]) => !passedOver.includes(key)));
  const printed = parseAllDocuments(stdout).flatMap((document) => document.toJS({ maxAliasCount: -1 }) ?? []);
  for (const { metadata } of printed)
    for (const label of ['name', 'namespace']) delete metadata.labels?.[`kustomize.toolkit.fluxcd.io/${label}`];
  return {
    unit: unit.label,
    ours: kept(objects.map(({ root }) => root.toJSON())),
    theirs: status === 0 ? kept(printed) : stderr,
  };
}
