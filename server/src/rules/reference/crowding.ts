// Among too many objects of a kind, `Scope.neighbours` gives none, so a search for near misses finds nothing.
import { membersOfCluster } from '../../deploy/scopes/build-scope';
import { resourcesInFolder } from '../../deploy/scopes/loose-scope';
import type { Resource } from '../../kubernetes/resource';
import { kindKey } from '../../kubernetes/scope/keys';
import { MAX_NEIGHBOURS } from '../../kubernetes/scope/scope';
import { folderOf } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import { groupBy } from '../../util/grouping';
import { rememberEach } from '../../util/memo';
import type { ResourceContext } from '../rule';

/** After a search that found nothing, lists the kinds that it left out as not checked. */
export function noteCrowdedKinds(context: ResourceContext, kinds: readonly string[]): void {
  for (const kind of kinds.filter((each) => isCrowded(context, each)))
    context.notChecked(`near misses among more than ${MAX_NEIGHBOURS} objects of the kind ${kind}`);
}

function isCrowded({ db, resource, scope }: ResourceContext, kind: string): boolean {
  const { clusterId, name } = scope;
  if (clusterId !== undefined) return membersOfCluster(db, clusterId, kindKey(kind)).length > MAX_NEIGHBOURS;
  const crowded =
    name === undefined ? db.get(crowdedKindsOfFolder, folderOf(resource.file)) : crowdedKindsIn(scope.companions());
  return crowded.includes(kind);
}

const crowdedKindsIn = rememberEach((resources: readonly Resource[]) =>
  [...groupBy(resources, ({ kind }) => kind)].flatMap(([kind, all]) => (all.length > MAX_NEIGHBOURS ? [kind] : [])),
);

/** A query of its own, so that an edit in a folder does not rerun every object there that misses something. */
const crowdedKindsOfFolder = defineQuery(
  'crowded kinds of a folder',
  (db, folder: string) => crowdedKindsIn(resourcesInFolder(db, folder)),
  sameItems,
);
