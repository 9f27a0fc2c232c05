import { deploysChart } from '../../changes/data';
import { deletions, hasBrokenFile } from '../../changes/deletions';
import { looseDestination, type Deployed } from '../../changes/deployed';
import { changedDestinations, type ChangedDestination, type Pair } from '../../changes/pairs';
import { placeOfRemoval, placeOfRenaming } from '../../changes/places';
import { toolOf } from '../../changes/policies';
import { successorOf } from '../../changes/successors';
import { isNamespacedKind } from '../../deploy/namespaces';
import { outputsOf } from '../../kubernetes/references/outputs';
import { consequenceOf, isBuiltInObject, referencesOf, type Link } from '../../kubernetes/references/references';
import { writtenResources } from '../../kubernetes/resource';
import { isMissing, mayShareNamespace } from '../../kubernetes/scope/scope';
import type { Database } from '../../project/database';
import { defineIndex } from '../../project/query';
import { quote } from '../../text/wording';
import { groupBy } from '../../util/grouping';
import { changeRule, type ChangeContext } from './change-rule';

export const stillUsed = changeRule({
  id: 'change/still-used',
  severity: 'error',
  summary: 'An object is removed or renamed, and another one still refers to it.',
  why:
    'An object that no file defines may be made elsewhere, but this one was made here. It is an error if the deployer ' +
    'prunes it, and a warning if it stays in the cluster, which then cannot be built again from the files. It is a note ' +
    'where the same change gives a chart or an operator the chance to make it.',
  example: { files: {} },
  checkChange(context) {
    const { db } = context;
    for (const change of db.get(hasBrokenFile, '') ? [] : db.get(changedDestinations, '')) {
      const gone = groupBy(change.pairs.flatMap(namesLostBy), ({ key }) => key);
      if (gone.size === 0) continue;
      const isLoose = change.before?.is === 'file';
      const files = new Set(isLoose ? [...gone.keys()].flatMap((key) => db.lookUp(referringFiles, key)) : []);
      const referrers = isLoose
        ? [...files].flatMap((file) => looseDestination(db, file)?.objects ?? [])
        : (change.after?.objects ?? []);
      for (const referrer of referrers.filter(({ isWhole }) => isWhole)) {
        for (const link of referencesOf(referrer.resource)) {
          const lost = gone.get(keyOf(link))?.find(({ object }) => mayShareNamespace(object.resource, link.namespace));
          if (lost && !link.optional && link.row.effect && !isBuiltInObject(link))
            judge(context, change, referrer, link, lost.object);
        }
      }
    }
  },
});

const keyOf = ({ kind, name }: { kind?: string | undefined; name?: string | undefined }) => `${kind} ${name}`;

/** Its own name, and those of the objects that a controller makes from it. */
function namesLostBy({ before, after }: Pair): { key: string; object: Deployed }[] {
  if (!before) return [];
  const namesOf = ({ resource }: Deployed) => [resource, ...outputsOf(resource)].map(keyOf);
  const kept = after ? namesOf(after) : [];
  return namesOf(before).flatMap((key) => (kept.includes(key) ? [] : { key, object: before }));
}

const referringFiles = defineIndex<string>('files that refer to a name', (db: Database, file) =>
  [...new Set(db.get(writtenResources, file).flatMap(referencesOf).map(keyOf))].map((key) => ({ key, item: file })),
);

function judge(
  { db, earlier, report }: ChangeContext,
  change: ChangedDestination,
  referrer: Deployed,
  link: Link,
  object: Deployed,
): void {
  const scope = referrer.scopeIn(db);
  const old = (object.unit ? object : referrer).scopeIn(earlier).find(link);
  // Where a cluster's files prove the absence by themselves, another rule says so.
  if (!isMissing(scope.find(link)) || isMissing(old) || old.isDistant || (link.row.rule && scope.provesAbsence(link)))
    return;
  const deletion = db.get(deletions, '').find((each) => each.object === object || each.dependents.includes(object));
  const successor = successorOf(change, object);
  const creator = change.pairs.find((pair) => mayMake(pair, link))?.after;
  const fate = deletion
    ? `${toolOf(deletion.pruner)} deletes it. ${consequenceOf(link)}`
    : 'A cluster that is built from these files will lack it.';
  const isRenamed = successor && successor.resource.kind === link.kind;
  const cause = isRenamed ? `which becomes ${successor.resource.label}` : 'which this change removes';
  const advice = creator
    ? `Make sure that ${creator.resource.label} makes it.`
    : 'Change the reference first, and remove the old object in a later commit.';
  const message = `${referrer.resource.label} still uses ${link.kind} ${quote(link.name)}, ${cause}. ${fate} ${advice}`;
  const at = successor ? placeOfRenaming(object, successor) : placeOfRemoval(db, change, object);
  report(referrer, link.node, message, {
    severity: creator ? 'info' : deletion ? 'error' : 'warning',
    related: [{ at, message: 'The change' }],
  });
}

/** A chart that is new or has other values, or a new object of a kind that Kubeproof knows nothing of. */
function mayMake({ before, after }: Pair, { namespace }: Link): boolean {
  if (!after) return false;
  const { resource } = after;
  const target = resource.root.at('spec', 'targetNamespace') ?? resource.root.at('spec', 'destination', 'namespace');
  const isThere = target ? (namespace ?? target.text) === target.text : mayShareNamespace(resource, namespace);
  const isNewAndUnknown = !before && isNamespacedKind(resource) === undefined && outputsOf(resource).length === 0;
  return isThere && (deploysChart(resource) || isNewAndUnknown);
}
