// The schemas that `kubeproof schemas pull` saved in a file's folder or above it.
import type { Database } from '../../project/database';
import { entryIn, fileContent, rootOf } from '../../project/files';
import { folderOf, joinPath } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { settingsFor } from '../../project/settings';
import type { PublishedTypes } from '../../schema/published';
import { derive } from '../../text/derive';
import { literalDialect } from '../../text/dialects';
import { Source } from '../../text/source';
import { parseJson } from '../../util/json';
import { minorVersion } from '../../values/versions';
import { Resource } from '../resource';
import { withoutSchemas, type DefinitionSpec } from './crd-versions';
import { definitionKey, PULLED_FILE_NAME, type PulledLines, readPulled } from './pulled-format';

interface PulledFile extends PulledLines {
  readonly file: string;
}

/** A string says why the file cannot be used. */
type Reading = PulledFile | string;

export function pulledRelease(db: Database, file: string): string | undefined {
  return pulledOver(db, file)?.kubernetesVersion;
}

export function pulledTypes(db: Database, file: string, apiVersion: string): PublishedTypes | undefined {
  const pulled = pulledOver(db, file);
  if (!pulled) return undefined;
  // A user who names another release than the one pulled asks about that one.
  const chosen = settingsFor(db, file).kubernetesVersion;
  if (chosen !== undefined && minorVersion(chosen) !== minorVersion(pulled.kubernetesVersion ?? '')) return undefined;
  return db.get(typesIn, `${pulled.file}\n${apiVersion}`);
}

export function pulledDefinition(db: Database, file: string, group: string, kind: string): Resource | undefined {
  const pulled = pulledOver(db, file);
  return pulled && db.get(definitionIn, `${pulled.file}\n${definitionKey(group, kind)}`);
}

/** All the CRDs, without their schemas. */
export function pulledOutlines(db: Database, file: string): readonly Resource[] {
  const pulled = pulledOver(db, file);
  return pulled ? db.get(outlinesIn, pulled.file) : [];
}

/** Why the pulled schemas that apply to a file cannot be used. */
export function pulledSchemasProblem(db: Database, file: string): string | undefined {
  const reading = db.get(nearestReading, folderOf(file));
  return typeof reading === 'string' ? reading : undefined;
}

function pulledOver(db: Database, file: string): PulledFile | undefined {
  const reading = db.get(nearestReading, folderOf(file));
  return typeof reading === 'string' ? undefined : reading;
}

const nearestReading = defineQuery<string, Reading | undefined>(
  'pulled schemas over a folder',
  (db, folder): Reading | undefined => {
    const file = joinPath(folder, PULLED_FILE_NAME);
    if (entryIn(db, folder, PULLED_FILE_NAME)) return db.get(readingOf, file);
    return folder === rootOf(db, file) ? undefined : db.get(nearestReading, folderOf(folder));
  },
);

const readingOf = defineQuery('pulled schemas', (db, file: string): Reading => {
  const content = db.get(fileContent, file) ?? { reason: 'it is too large' };
  const lines = typeof content === 'string' ? readPulled(content) : content.reason;
  return typeof lines === 'string'
    ? `the schemas in ${PULLED_FILE_NAME}, as ${lines}; run "kubeproof schemas pull" again`
    : { ...lines, file };
});

const typesIn = defineQuery('pulled types', (db, key: string) => {
  const [file = '', apiVersion] = key.split('\n');
  const published = entryOf(db, file, `types ${apiVersion}`) as Partial<PublishedTypes> | undefined;
  return published?.kinds && published.types ? (published as PublishedTypes) : undefined;
});

const definitionIn = defineQuery('pulled CRD', (db, key: string) => {
  const [file = '', name] = key.split('\n');
  const definition = entryOf(db, file, `crd ${name}`);
  return definition ? resourceIn(file, definition) : undefined;
});

const outlinesIn = defineQuery('pulled CRDs without their schemas', (db, file: string) =>
  [...entriesOf(db, file).keys()]
    .filter((key) => key.startsWith('crd '))
    .flatMap((key) => {
      const definition = entryOf(db, file, key) as { spec?: DefinitionSpec } | undefined;
      return definition ? resourceIn(file, { ...definition, spec: withoutSchemas(definition.spec) }) : [];
    }),
);

function entriesOf(db: Database, file: string): ReadonlyMap<string, string> {
  const reading = db.get(readingOf, file);
  return typeof reading === 'string' ? new Map() : reading.entries;
}

function entryOf(db: Database, file: string, key: string): unknown {
  const json = entriesOf(db, file).get(key);
  return json && parseJson(json);
}

function resourceIn(file: string, data: unknown): Resource {
  return new Resource(derive(data, new Source(file, '', literalDialect).span(0, 0)));
}
