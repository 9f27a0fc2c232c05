// The tree of units below one entry.
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { folderOf } from '../../project/paths';
import { defineQuery, sameData, sameItems } from '../../project/query';
import { deployerLabel, isApplication, isHelmRelease } from '../deployers';
import { filesOf, filesOfPlan, isKustomizationFile } from '../kustomize/kustomization';
import { textAt } from '../trees';
import { buildsOf, childrenOf, partOf } from './builds';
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

/** What the tree needs of a deployer, so that an edit to anything else in it leaves the tree alone. */
interface Outline {
  readonly id: UnitId;
  readonly label: string;
  readonly file: string;
  readonly isRelease: boolean;
  readonly isTentative: boolean;
  /** Empty for the cluster that the deployer itself is in; undefined if only a cluster could tell. */
  readonly destination: string | undefined;
}

export const outlinesBelow = defineQuery<UnitId, readonly Outline[]>(
  'outlines of the children of a unit',
  (db, unit) =>
    [...db.get(childrenOf, unit)].map(([id, { deployer, isTentative }]) => ({
      id,
      label: deployerLabel(deployer),
      file: deployer.file,
      isRelease: isHelmRelease(deployer),
      isTentative,
      destination: destinationOf(deployer),
    })),
  sameData,
);

export function treeFrom(db: Database, entry: UnitId): Tree {
  const tops = db.get(outlinesBelow, entry);
  // The deployer that deploys its own file, as after `flux bootstrap`. Its path is the root's folder.
  const own = tops.find(({ id, file }) => withFilesOf(db, db.get(buildsOf, id), new Set()).has(file));
  const ownPart = own && partOf(db, db.get(buildsOf, own.id)[0]!);
  const ownFolder =
    ownPart?.plan?.folder ?? (ownPart && isKustomizationFile(ownPart.home) ? folderOf(ownPart.home) : undefined);
  const folder = ownFolder ?? (isKustomizationFile(entry) ? folderOf(entry) : entry);
  const [files, seen, deployerFiles] = [new Set<string>(), new Set<string>(), new Set<string>()];

  const unitOf = (outline: Outline, parent: Pick<Unit, 'cluster' | 'isTentative'>): Unit => {
    const { id, label, destination } = outline;
    const builds = db.get(buildsOf, id);
    const place = {
      cluster: destination === '' ? parent.cluster : destination && `${folder}\n${destination}`,
      isTentative: outline.isTentative || parent.isTentative,
    };
    withFilesOf(db, builds, files);
    deployerFiles.add(outline.file);
    // One that is met again is the same object, and following it would never end.
    const keyOf = (child: Outline) => `${place.cluster} ${child.label}`;
    const fresh = db.get(outlinesBelow, id).filter((child) => !seen.has(keyOf(child)) || child.isRelease);
    for (const child of fresh) seen.add(keyOf(child));
    return { id, label, ...place, builds, children: fresh.map((child) => unitOf(child, place)) };
  };

  const place = { cluster: folder, isTentative: false };
  const rank = (top: Outline) => (top === own ? 0 : top.isRelease ? 2 : 1);
  const children = tops
    .toSorted((a, b) => rank(a) - rank(b))
    .flatMap((top) => {
      // A unit before it has deployed this one already, so it stands below that unit.
      if (files.has(top.file) && (seen.has(`${folder} ${top.label}`) || own || top.isRelease)) return [];
      seen.add(`${folder} ${top.label}`);
      return unitOf(top, place);
    });
  const isSelfManaged = tops.some(({ file, isRelease }) => !isRelease && files.has(file));
  const builds = db.get(buildsOf, entry).filter((id) => !files.has(homeOf(id)));
  withFilesOf(db, builds, files);
  const unit = { id: entry, label: '', ...place, builds, children };
  return { folder, entry: unit, isSelfManaged, files, deployerFiles: [...deployerFiles] };
}

function destinationOf(deployer: Resource): Outline['destination'] {
  const target = deployer.root.at('spec', isApplication(deployer) ? 'destination' : 'kubeConfig');
  if (!target) return '';
  const name = ['name', 'server', 'secretRef.name', 'configMapRef.name']
    .flatMap((path) => target.select(path))
    .find(({ text }) => text);
  if (target.isUnknown || name?.isUnknown) return undefined;
  return IN_CLUSTER.test(textAt(name)) ? '' : name!.text;
}

/** The files that a build names itself; a folder as its kustomization. */
export const filesNamedBy = defineQuery<BuildId, readonly string[]>(
  'files that a build names',
  (db, id) => {
    const part = partOf(db, id);
    if (!part || part.chart) return part?.chart?.folder ? [`${part.chart.folder}/Chart.yaml`] : [];
    if (!part.plan) return [part.home];
    const hasOwnFile = isKustomizationFile(part.home) && part.plan.folder === folderOf(part.home);
    return [...(hasOwnFile ? [part.home] : []), ...filesOfPlan(db, part.plan)];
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
