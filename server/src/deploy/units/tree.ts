// The tree of units below one entry.
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { folderOf } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import { deployerLabel, isApplication, isHelmRelease } from '../deployers';
import { filesOf, filesOfPlan, isKustomizationFile } from '../kustomize/kustomization';
import { textAt } from '../kustomize/trees';
import { buildsOf, childrenOf, partOf, type Child } from './builds';
import { homeOf, type BuildId, type ClusterId, type UnitId } from './ids';

/** One thing that is applied. It is plain data; `deployerOf` and `resourcesOfBuild` give its objects. */
export interface Unit {
  readonly id: UnitId;
  /** Such as `Kustomization flux-system/apps`; empty for a root's entry. */
  readonly label: string;
  /** Where its objects go. Undefined if only a cluster could tell. */
  readonly cluster: ClusterId | undefined;
  /** It stands for whatever a cluster gives to an ApplicationSet, which may be nothing. */
  readonly isTentative: boolean;
  readonly builds: readonly BuildId[];
  readonly children: readonly Unit[];
}

export interface Tree {
  /** Also the id of its own cluster. */
  readonly folder: string;
  /** Its builds are what no unit below it deploys, and so is applied by hand. */
  readonly entry: Unit;
  /** A unit deploys the entry's own deployers, as after `flux bootstrap`. */
  readonly isSelfManaged: boolean;
  /** Every file that ends up in a build. */
  readonly files: ReadonlySet<string>;
  /** The files of the deployers that units deploy in turn. */
  readonly deployerFiles: readonly string[];
}

const IN_CLUSTER = /^(in-cluster|https:\/\/kubernetes\.default\.svc(\.cluster\.local)?(:443)?\/?)?$/;

export function treeFrom(db: Database, entry: UnitId): Tree {
  const tops = [...db.get(childrenOf, entry)];
  const own = tops.find(([id, { deployer }]) => withFilesOf(db, db.get(buildsOf, id), new Set()).has(deployer.file));
  const ownPart = own && partOf(db, db.get(buildsOf, own[0])[0]!);
  const ownFolder =
    ownPart?.plan?.folder ?? (ownPart && isKustomizationFile(ownPart.home) ? folderOf(ownPart.home) : undefined);
  const folder = ownFolder ?? (isKustomizationFile(entry) ? folderOf(entry) : entry);
  const [files, seen, deployerFiles] = [new Set<string>(), new Set<string>(), new Set<string>()];

  const unitOf = (
    id: UnitId,
    { deployer, isTentative }: Child,
    parent: Pick<Unit, 'cluster' | 'isTentative'>,
  ): Unit => {
    const [label, builds] = [deployerLabel(deployer), db.get(buildsOf, id)];
    const place = {
      cluster: destinationOf(deployer, parent.cluster, folder),
      isTentative: isTentative || parent.isTentative,
    };
    withFilesOf(db, builds, files);
    deployerFiles.add(deployer.file);
    // One that is met again is the same object, and following it would never end.
    const keyOf = (child: Child) => `${place.cluster} ${deployerLabel(child.deployer)}`;
    const fresh = [...db.get(childrenOf, id)].filter(
      ([, child]) => !seen.has(keyOf(child)) || isHelmRelease(child.deployer),
    );
    for (const [, child] of fresh) seen.add(keyOf(child));
    return { id, label, ...place, builds, children: fresh.map(([each, child]) => unitOf(each, child, place)) };
  };

  const place = { cluster: folder, isTentative: false };
  const rank = (top: (typeof tops)[number]) => (top === own ? 0 : isHelmRelease(top[1].deployer) ? 2 : 1);
  const children = tops
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap(([id, child]) => {
      if (files.has(child.deployer.file) && seen.has(`${folder} ${deployerLabel(child.deployer)}`)) return [];
      if (files.has(child.deployer.file) && (own || isHelmRelease(child.deployer))) return [];
      seen.add(`${folder} ${deployerLabel(child.deployer)}`);
      return unitOf(id, child, place);
    });
  const isSelfManaged = tops.some(([, { deployer }]) => !isHelmRelease(deployer) && files.has(deployer.file));
  const builds = db.get(buildsOf, entry).filter((id) => !files.has(homeOf(id)));
  withFilesOf(db, builds, files);
  return {
    folder,
    entry: { id: entry, label: '', ...place, builds, children },
    isSelfManaged,
    files,
    deployerFiles: [...deployerFiles],
  };
}

function destinationOf(deployer: Resource, own: ClusterId | undefined, root: string): ClusterId | undefined {
  const spec = deployer.root.get('spec');
  const target = spec?.get(isApplication(deployer) ? 'destination' : 'kubeConfig');
  if (!target) return own;
  const name = ['name', 'server', 'secretRef.name', 'configMapRef.name']
    .flatMap((path) => target.select(path))
    .find(({ text }) => text);
  if (target.isUnknown || name?.isUnknown) return undefined;
  return IN_CLUSTER.test(textAt(name)) ? own : `${root}\n${name!.text}`;
}

/** The files that a build names itself; a folder as its kustomization. */
export const filesNamedBy = defineQuery<BuildId, readonly string[]>(
  'files that a build names',
  (db, id) => {
    const part = partOf(db, id);
    if (!part || part.chart) return part?.chart?.folder ? [`${part.chart.folder}/Chart.yaml`] : [];
    if (!part.plan) return [part.home];
    return [
      ...(isKustomizationFile(part.home) && part.plan.folder === folderOf(part.home) ? [part.home] : []),
      ...filesOfPlan(db, part.plan),
    ];
  },
  sameItems,
);

function withFilesOf(db: Database, builds: readonly BuildId[], files: Set<string>): Set<string> {
  const add = (file: string) => {
    if (files.has(file)) return;
    files.add(file);
    if (isKustomizationFile(file)) db.get(filesOf, file).forEach(add);
  };
  for (const id of builds) db.get(filesNamedBy, id).forEach(add);
  return files;
}

/** A unit and all below it. */
export function unitsFrom(unit: Unit): Unit[] {
  return [unit, ...unit.children.flatMap(unitsFrom)];
}
