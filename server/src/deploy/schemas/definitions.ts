// Finds the CRD that a custom resource is judged by.
import { versionOf } from '../../kubernetes/api/built-in-groups';
import { customSchemaOf, type CustomSchema } from '../../kubernetes/custom/schema';
import { writtenResources, type Resource } from '../../kubernetes/resource';
import { definedGroupOf, definitionKey } from '../../kubernetes/scope/keys';
import { found, NO_MATCH, type Match, type Scope } from '../../kubernetes/scope/scope';
import type { Database } from '../../project/database';
import { kindByName } from '../../project/documents';
import { textOf } from '../../project/files';
import { filesBelow } from '../../project/folders';
import { baseName } from '../../project/paths';
import { defineQuery, sameItems } from '../../project/query';
import { settingsFor } from '../../project/settings';
import type { Node } from '../../text/tree';
import { groupBy } from '../../util/grouping';
import { LooseScope } from '../scopes/loose-scope';

const MAX_FOLDER_DEPTH = 8;
const FIXTURE_FOLDER = /^.*\/(test-?data|fixtures?)\//;

/** One served version of a CRD. */
export interface Definition {
  readonly crd: Resource;
  readonly version: Node;
  readonly schema: CustomSchema;
}

export const definedKindOf = (crd: Resource): string | undefined => crd.root.at('spec', 'names', 'kind')?.string;

/** The CRDs of a group that pass a test: from the object's own scope, else from `crdFolders`, else from further off in the workspace. */
export function findCrds(
  db: Database,
  resource: Resource,
  scope: Scope | undefined,
  accepts: (crd: Resource) => boolean,
): Match {
  const { group, file } = resource;
  if (!group?.includes('.')) return NO_MATCH;
  const inScope = scope ?? new LooseScope(db, file);
  const own = inScope.nearest(definitionKey(group), accepts);
  if (own.resources.length > 0 && !own.isDistant) return own;
  for (const folder of settingsFor(db, file).crdFolders ?? []) {
    const resources = db.get(crdsByGroup, folder).get(group)?.filter(accepts);
    if (resources?.length) return found(resources);
  }
  const counts = (crd: Resource) => !isOthersFixture(crd, file);
  return own.resources.every(counts)
    ? own
    : inScope.nearest(definitionKey(group), (crd) => accepts(crd) && counts(crd));
}

/** A test's CRD is often a stub, and says nothing of objects outside the test's data. */
function isOthersFixture(crd: Resource, file: string): boolean {
  const [fixtures] = FIXTURE_FOLDER.exec(crd.file) ?? [];
  return fixtures !== undefined && !file.startsWith(fixtures);
}

/** What these CRDs say of the object's version. A CRD in a removed layout, or one that cannot be read, says nothing. */
export function definitionsIn(crds: readonly Resource[], { apiVersion = '' }: Resource): Definition[] {
  const name = versionOf(apiVersion);
  return crds.filter(isLegible).flatMap((crd) => {
    const version = crd.root
      .select('spec.versions[]')
      .find((candidate) => candidate.get('name')?.string === name && isServed(candidate));
    const schema = version?.at('schema', 'openAPIV3Schema');
    return version && schema ? [{ crd, version, schema: customSchemaOf(schema) }] : [];
  });
}

export const isLegible = (crd: Resource): boolean => !crd.isUnreadable && crd.apiVersion === 'apiextensions.k8s.io/v1';

export function isServed(version: Node): boolean {
  const served = version.get('served');
  return served !== undefined && served.boolean !== false;
}

const crdsInFile = defineQuery(
  'CRDs in a file',
  (db, path: string) => db.get(writtenResources, path).filter((resource) => definedGroupOf(resource) !== undefined),
  sameItems,
);

export const crdsByGroup = defineQuery('CRDs below a folder, by group', (db, top: string) =>
  groupBy(
    dataFilesBelow(db, top).flatMap((path) =>
      path.endsWith('.json') && !textOf(db, path)?.includes('CustomResourceDefinition') ? [] : db.get(crdsInFile, path),
    ),
    (crd) => definedGroupOf(crd)!,
  ),
);

export function dataFilesBelow(db: Database, folder: string): string[] {
  const enters = (path: string, depth: number) => depth < MAX_FOLDER_DEPTH && !baseName(path).startsWith('.');
  return filesBelow(db, folder, enters).filter((path) => kindByName(path) === 'data');
}
