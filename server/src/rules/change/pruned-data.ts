import { changedFiles } from '../../changes/changed-files';
import { deploysChart, isDefinition, isNamespace, lossOf } from '../../changes/data';
import { deletions, type Deletion } from '../../changes/deletions';
import type { Deployed } from '../../changes/deployed';
import type { ChangedDestination } from '../../changes/pairs';
import { placeOfRemoval, placeOfRenaming } from '../../changes/places';
import { cascades, isKept, keepMarkFor, orphaningOf, prunes, toolOf } from '../../changes/policies';
import { successorOf } from '../../changes/successors';
import { deploysFiles, isHelmRelease } from '../../deploy/deployers';
import { definedKindOf } from '../../deploy/schemas/definitions';
import type { Resource } from '../../kubernetes/resource';
import { podTemplateOf } from '../../kubernetes/workloads/pods';
import type { Database } from '../../project/database';
import type { Span } from '../../text/source';
import { listed } from '../../text/wording';
import { groupBy } from '../../util/grouping';
import { changeRule, type ChangeContext } from './change-rule';

const TOO_LATE = 'comes too late in this commit, as only the live object counts.';

export const prunedData = changeRule({
  id: 'change/pruned-data',
  severity: 'error',
  summary: 'Flux or Argo CD will delete a claim, a Namespace, a CRD, a database or a release that is meant to stay.',
  why:
    'A deployer knows objects by their names. To it, an object that is renamed, or moves to another namespace or unit, is ' +
    'one to delete and another to create. A unit that is renamed takes its objects with it. A mark that keeps an object ' +
    'must be on the live one, so it needs a commit of its own. What is removed with nothing in its place gets a note that lists it.',
  example: { files: {} },
  checkChange(context) {
    const intended: Deletion[] = [];
    for (const deletion of context.db.get(deletions, '')) {
      const reportIfMeantToStay = deploysFiles(deletion.object.resource) ? reportUnit : reportObject;
      if (!reportIfMeantToStay(context, deletion)) intended.push(deletion);
    }
    for (const group of groupBy(intended, ({ object }) => object.unit).values()) noteRemoval(context, group);
  },
});

/** Returns whether the object is meant to stay, as a rename shows. */
function reportObject({ db, earlier, report }: ChangeContext, deletion: Deletion): boolean {
  const { object, change, pruner, moved } = deletion;
  const { resource } = object;
  const renamed = successorOf(change, object);
  const successor = moved ?? renamed;
  const loss = lossOf(earlier, object);
  if (!loss) return successor !== undefined;
  const reportLoss = (cause: string, it: string, uncertain: boolean, more = '') => {
    const at = successor && renamed ? placeOfRenaming(object, successor) : placeOfRemoval(db, change, object);
    const advice = adviceOn(db, deletion, successor);
    report(object, at, `${cause} ${toolOf(pruner)} deletes ${it} with ${loss.what}.${more} ${advice}`, { uncertain });
  };
  const removed = `${resource.label} is removed, so`;
  const inside = change.after?.objects.filter((other) => livesIn(other.resource, resource)) ?? [];
  if (moved) reportLoss(`${resource.label} ${describeMove(object, moved)}`, 'it', true);
  else if (renamed)
    reportLoss(`${resource.label} becomes ${renamed.resource.label}, so`, 'the old one', loss.isPossible === true);
  else if (inside.length > 0) reportLoss(removed, 'it', false, ` That includes ${labelsOf(inside)}.`);
  else if (goesAlone(change, object) || !prunes(pruner)) reportLoss(removed, 'it', true);
  else return false;
  return true;
}

function adviceOn(db: Database, { object, pruner, moved }: Deletion, successor: Deployed | undefined): string {
  const isSuspendable = isHelmRelease(object.resource) && !moved;
  const steps = stepsFor(isSuspendable ? 'set suspend: true on it' : `annotate it with ${keepMarkFor(pruner)}`);
  const isProtectedNow = successor && (isKept(successor.resource, pruner, 'Prune') || !lossOf(db, successor));
  if (isProtectedNow) return `The protection ${TOO_LATE} ${steps}`;
  return prunes(pruner) ? steps : `Switching pruning off ${TOO_LATE} ${steps}`;
}

const stepsFor = (protect: string) => `First ${protect} and let that be applied; make this change in a later commit.`;

const describeMove = (from: Deployed, to: Deployed) =>
  `moves from ${from.deployer!.label} to ${to.deployer?.label ?? 'no unit'}. If the old one runs first,`;

/** As `reportObject`, for a deployer, which takes its objects with it. */
function reportUnit({ db, earlier, report }: ChangeContext, deletion: Deletion): boolean {
  const { object, change, pruner, moved, dependents } = deletion;
  const { resource } = object;
  const parent = object.deployer!;
  const heirs = dependents.flatMap((each) => heirOf(earlier, change, each) ?? []);
  const successor =
    moved ??
    successorOf(change, object) ??
    change.after?.objects.find((other) => other.resource === heirs[0]?.deployer);
  if (!successor || !cascades(resource, parent)) return successor !== undefined;
  const data = dependents.filter((each) => lossOf(earlier, each) ?? deploysChart(each.resource));
  const lost = data.length > 0 ? labelsOf(data) : deploysChart(resource) ? "its chart's objects" : labelsOf(dependents);
  if (lost === '') return true;
  const isRenamedOrMoved =
    moved !== undefined || change.pairs.some(({ before, after }) => after === successor && !before);
  const isLate = isRenamedOrMoved && !cascades(successor.resource, successor.deployer ?? parent);
  const cause = moved ? describeMove(object, moved) : `gives way to ${successor.resource.label}, so`;
  const advice = (isLate ? `The protection ${TOO_LATE} ` : '') + stepsFor(orphaningOf(resource, parent));
  const message = `${resource.label} ${cause} ${toolOf(pruner)} deletes it, and with it ${lost}. ${advice}`;
  const at = isRenamedOrMoved
    ? changedPlace(db, placeOfRenaming(object, successor), heirs)
    : placeOfRemoval(db, change, object);
  report(object, at, message, { severity: data.length > 0 || deploysChart(resource) ? 'warning' : 'info' });
  return true;
}

/** An ApplicationSet names its Applications after folders, so its own lines stay as they are. */
function changedPlace(db: Database, renaming: Span, heirs: readonly Deployed[]): Span {
  const places = [renaming, ...heirs.map(({ resource }) => resource.location)];
  return places.find(({ source }) => db.get(changedFiles, '').includes(source.file)) ?? renaming;
}

/** Two applications may have alike parts, so only a workload, or data under its old name, shows that one lives on. */
function heirOf(earlier: Database, change: ChangedDestination, object: Deployed): Deployed | undefined {
  const heir = successorOf(change, object);
  return isApplicationPart(object) || (heir?.resource.name === object.resource.name && lossOf(earlier, object))
    ? heir
    : undefined;
}

/** Nothing else that the change does shows that the removal is meant. */
function goesAlone({ pairs, after }: ChangedDestination, { resource, unit }: Deployed): boolean {
  if (isNamespace(resource) || isDefinition(resource))
    return !pairs.some((pair) => !pair.after && isApplicationPart(pair.before!));
  const isNeighbour = (other: Deployed | undefined) =>
    other !== undefined && other.unit?.label === unit!.label && isApplicationPart(other);
  return !pairs.some(({ before }) => isNeighbour(before)) && after!.objects.some(isNeighbour);
}

function noteRemoval({ db, earlier, report }: ChangeContext, group: readonly Deletion[]): void {
  const weight = (object: Deployed) => (lossOf(earlier, object) ? 2 : isApplicationPart(object) ? 1 : 0);
  const objects = group
    .flatMap(({ object, dependents }) => [object, ...dependents])
    .sort((a, b) => weight(b) - weight(a));
  if (weight(objects[0]!) === 0) return;
  const { object, change, pruner } = group.find((each) => weight(each.object) > 0) ?? group[0]!;
  const advice = weight(objects[0]!) === 2 ? ' Back up any data first, or protect it in an earlier commit.' : '';
  const message = `${toolOf(pruner)} will delete ${labelsOf(objects, 8)}.${advice}`;
  report(object, placeOfRemoval(db, change, object), message, { severity: 'info' });
}

function livesIn(object: Resource, holder: Resource): boolean {
  if (isNamespace(holder))
    return object.namespace === holder.name || object.root.at('spec', 'targetNamespace')?.text === holder.name;
  return (
    isDefinition(holder) &&
    object.kind === definedKindOf(holder) &&
    object.group === holder.root.at('spec', 'group')?.text
  );
}

const isApplicationPart = ({ resource }: Deployed) =>
  deploysFiles(resource) || isHelmRelease(resource) || podTemplateOf(resource) !== undefined;

function labelsOf(objects: readonly Deployed[], max = 3): string {
  const labels = objects.map(({ resource }) => resource.label);
  return listed(labels, 'and', max);
}
