// Completion of `kind` and `apiVersion`.
import { releaseOfFile } from '../../kubernetes/cluster/own-schemas';
import { pulledOutlines } from '../../kubernetes/cluster/pulled-schemas';
import { clusterOf } from '../../kubernetes/cluster/questions';
import { crdsByGroup, definedKindOf, isServed } from '../../deploy/schemas/definitions';
import { pinOf } from '../../deploy/schemas/pins';
import { writtenResources, type Resource } from '../../kubernetes/resource';
import { definedGroupOf } from '../../kubernetes/scope/keys';
import { defineIndex } from '../../project/query';
import { settingsFor } from '../../project/settings';
import { allReleasesOf, catalogKinds, newestOf, versionsServed } from '../../schema/catalog';
import { builtInKinds } from '../../schema/pack';
import type { Cursor } from '../assistant';
import type { Suggestion } from './suggestion';

interface ServedKind {
  readonly apiVersion: string;
  readonly kind: string;
}

const definitions = defineIndex('CRDs', (db, path) =>
  db
    .get(writtenResources, path)
    .filter(definedGroupOf)
    .map((item) => ({ key: '', item })),
);

/** Those that go with the other field's value; all, if none does. */
export function headerValues(cursor: Cursor, resource: Resource, field: keyof ServedKind): Suggestion[] {
  const other = field === 'kind' ? 'apiVersion' : 'kind';
  const served = servedKinds(cursor);
  const fitting = served.filter((entry) => entry[other] === resource[other]);
  const kinds = fitting.length > 0 ? fitting : served;
  return kinds.map((entry) => ({
    value: entry[field],
    kind: 'value',
    detail: field === 'kind' ? entry.apiVersion : undefined,
  }));
}

function servedKinds({ db, file }: Cursor): ServedKind[] {
  const settings = settingsFor(db, file);
  const { version } = releaseOfFile(db, file);
  const inFolders = (settings.crdFolders ?? []).flatMap((folder) => [...db.get(crdsByGroup, folder).values()].flat());
  const cluster = clusterOf(db);
  const installed = cluster?.api.kinds ?? [
    ...builtInKinds().filter(({ servedIn }) => servedIn.includes(version)),
    ...pulledOutlines(db, file).flatMap(kindsDefinedBy),
    ...catalogKinds().flatMap((entry) => {
      const releases = pinOf(db, entry.project, file)?.releases ?? newestOf(allReleasesOf(entry.project));
      return versionsServed(entry, releases).map((name) => ({
        apiVersion: `${entry.group}/${name}`,
        kind: entry.kind,
      }));
    }),
  ];
  return [...installed, ...[...db.lookUp(definitions, ''), ...inFolders].flatMap(kindsDefinedBy)];
}

function kindsDefinedBy(crd: Resource): ServedKind[] {
  const [group, kind] = [definedGroupOf(crd), definedKindOf(crd)];
  const versions = crd.root
    .select('spec.versions[]')
    .filter(isServed)
    .flatMap((entry) => entry.get('name')?.string ?? []);
  return group && kind ? versions.map((name) => ({ apiVersion: `${group}/${name}`, kind })) : [];
}
