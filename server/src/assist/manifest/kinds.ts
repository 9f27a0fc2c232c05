// Completion of `kind` and `apiVersion`.
import { targetRelease } from '../../kubernetes/release';
import { writtenResources, type Resource } from '../../kubernetes/resource';
import { defineIndex } from '../../project/query';
import { settingsFor } from '../../project/settings';
import { builtInKinds } from '../../schema/pack';
import type { Cursor } from '../assistant';
import type { Offer } from './complete';

interface ServedKind {
  readonly apiVersion: string;
  readonly kind: string;
}

const definitions = defineIndex('CRDs', (db, path) => db.get(writtenResources, path).flatMap((item) => (item.kind === 'CustomResourceDefinition' ? [{ key: '', item }] : [])));

/** Those that go with the other field's value; all, if none does. */
export function headerValues(cursor: Cursor, resource: Resource, field: keyof ServedKind): Offer[] {
  const other = field === 'kind' ? 'apiVersion' : 'kind';
  const served = servedKinds(cursor);
  const fitting = served.filter((entry) => entry[other] === resource[other]);
  return (fitting.length > 0 ? fitting : served).map((entry) => ({ value: entry[field], kind: 'value', detail: field === 'kind' ? entry.apiVersion : undefined }));
}

function servedKinds({ db, file }: Cursor): ServedKind[] {
  const { version } = targetRelease(settingsFor(db, file));
  const custom = db.lookUp(definitions, '').flatMap(({ root }) => {
    const [group, kind] = [root.at('spec', 'group')?.string, root.at('spec', 'names', 'kind')?.string];
    const versions = root.select('spec.versions[]').filter((entry) => entry.get('served')?.boolean).flatMap((entry) => entry.get('name')?.string ?? []);
    return group && kind ? versions.map((name) => ({ apiVersion: `${group}/${name}`, kind })) : [];
  });
  return [...builtInKinds().filter(({ servedIn }) => servedIn.includes(version)), ...custom];
}
