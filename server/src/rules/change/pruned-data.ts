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
    const intended = context.db.get(deletions, '').filter((deletion) => {
      const judge = deploysFiles(deletion.object.resource) ? reportUnit : reportObject;
      return !judge(context, deletion);
    });
    for (const group of groupBy(intended, ({ object }) => object.unit).values()) noteRemoval(context, group);
  },
});

/** Returns whether the object is meant to stay, as a rename shows. */
function reportObject({ db, earlier, report }: ChangeContext, { object, change, pruner, moved }: Deletion): boolean {
  const { resource, deployer } = object;
  const successor = moved ?? successorOf(change, object);
  const loss = lossOf(earlier, object);
  if (!loss) return successor !== undefined;
  const deletes = (it: string) => `${toolOf(pruner)} deletes ${it} with ${loss.what}.`;
  const protect =
    isHelmRelease(resource) && !moved ? 'set suspend: true on it' : `annotate it with ${keepMarkFor(pruner)}`;
  const steps = `First ${protect} and let that be applied; make this change in a later commit.`;
  const isLate = successor && (isKept(successor.resource, pruner, 'Prune') || !lossOf(db, successor));
  const advice = isLate
    ? `The protection ${TOO_LATE} ${steps}`
    : prunes(pruner)
      ? steps
      : `Switching pruning off ${TOO_LATE} ${steps}`;
  const at =
    successor && successorOf(change, object) ? placeOfRenaming(object, successor) : placeOfRemoval(db, change, object);
  const say = (message: string, uncertain: boolean) => (
    report(object, at, `${message} ${advice}`, { uncertain }),
    true
  );

  if (moved)
    return say(
      `${resource.label} moves from ${deployer!.label} to ${moved.deployer?.label ?? 'no unit'}. If the old one runs first, ${deletes('it')}`,
      true,
    );
  if (successor)
    return say(
      `${resource.label} becomes ${successor.resource.label}, so ${deletes('the old one')}`,
      loss.isPossible === true,
    );
  const inside = [...(change.after?.objects ?? [])].filter((other) => livesIn(other.resource, resource));
  if (inside.length > 0)
    return say(`${resource.label} is removed, so ${deletes('it')} That includes ${labelsOf(inside)}.`, false);
  return (
    (goesAlone(change, object) || !prunes(pruner)) && say(`${resource.label} is removed, so ${deletes('it')}`, true)
  );
}

function reportUnit(
  { db, earlier, report }: ChangeContext,
  { object, change, pruner, moved, dependents }: Deletion,
): boolean {
  const { resource, deployer } = object;
  const heirs = dependents.flatMap((each) => heirOf(earlier, change, each) ?? []);
  const successor =
    moved ??
    successorOf(change, object) ??
    change.after?.objects.find((other) => other.resource === heirs[0]?.deployer);
  if (!successor || !cascades(resource, deployer!)) return successor !== undefined;
  const data = dependents.filter((each) => lossOf(earlier, each) ?? deploysChart(each.resource));
  const lost = data.length > 0 ? labelsOf(data) : deploysChart(resource) ? "its chart's objects" : labelsOf(dependents);
  if (lost === '') return true;
  const cause = moved
    ? `moves from ${deployer!.label} to ${moved.deployer?.label ?? 'no unit'}. If the old one runs first, ${toolOf(pruner)} deletes it`
    : `gives way to ${successor.resource.label}, so ${toolOf(pruner)} deletes it`;
  const isLate = !cascades(successor.resource, successor.deployer ?? deployer!);
  const steps = `First ${orphaningOf(resource, deployer!)} and let that be applied; make this change in a later commit.`;
  const isNew =
    !change.pairs.some(({ before, after }) => after === successor && before) &&
    change.pairs.some(({ after }) => after === successor);
  const renaming = moved || isNew ? placeOfRenaming(object, successor) : undefined;
  // An ApplicationSet names its Applications after folders, so its own lines stay as they are.
  const changed = [renaming, ...heirs.map((heir) => heir.resource.location)].find(
    (at) => at && db.get(changedFiles, '').includes(at.source.file),
  );
  report(
    object,
    renaming ? (changed ?? renaming) : placeOfRemoval(db, change, object),
    `${resource.label} ${cause}, and with it ${lost}. ${isLate && (moved || isNew) ? `The protection ${TOO_LATE} ` : ''}${steps}`,
    { severity: data.length > 0 || deploysChart(resource) ? 'warning' : 'info' },
  );
  return true;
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
  report(
    object,
    placeOfRemoval(db, change, object),
    `${toolOf(pruner)} will delete ${labelsOf(objects, 8)}.${advice}`,
    { severity: 'info' },
  );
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

const labelsOf = (objects: readonly Deployed[], most = 3) =>
  listed(
    objects.map(({ resource }) => resource.label),
    'and',
    most,
  );
