// Finds the JSON Schema of a custom resource: in `crdFolders`, named as kubeconform expects, or through a comment.
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { yamlDocuments } from '../../project/documents';
import { textOf } from '../../project/files';
import { firstRootIn } from '../../project/folders';
import { baseName, folderOf, joinPath } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { settingsFor } from '../../project/settings';
import { literalDialect } from '../../text/dialects';
import { Source } from '../../text/source';
import type { Node } from '../../text/tree';
import { isSound } from '../../text/yaml/document';
import { parseYaml } from '../../text/yaml/parse';
import { groupBy } from '../../util/grouping';
import { dataFilesBelow } from './definitions';

const SCHEMA_COMMENT = /^[ \t]*#\s*yaml-language-server\s*:.*?\$schema=(\S+)/m;
const URL = /^[a-z][a-z\d+.-]+:/i;
/** `kind_version.json` or `kind-group-version.json`, where the group is cut at its first dot. */
const SCHEMA_FILE = /^([a-z\d]+)(?:_|-([a-z\d-]+)-)(v\d[a-z\d]*)\.json$/;

export interface JsonSchemaFile {
  readonly path: string;
  /** Absent if the file is missing or holds no schema. */
  readonly root: Node | undefined;
}

/** The local file that a `# yaml-language-server: $schema=` comment names, unless its name says that it is for another kind. */
export function commentedSchema(db: Database, { root, file, kind, apiVersion }: Resource): JsonSchemaFile | undefined {
  const written = SCHEMA_COMMENT.exec(root.source.text)?.[1] ?? commentAbove(db, file, root.source);
  const name = written?.replace(/^file:\/\//, '');
  if (!name || URL.test(name) || name.includes('#')) return undefined;
  const [, ownKind, , version] = SCHEMA_FILE.exec(baseName(name).toLowerCase()) ?? [];
  if (ownKind && (ownKind !== kind?.toLowerCase() || !apiVersion?.endsWith(`/${version}`))) return undefined;
  const path = name.startsWith('/') ? name : joinPath(folderOf(file), name);
  return { path, root: db.get(schemaIn, path) };
}

function commentAbove(db: Database, file: string, document: Source): string | undefined {
  const comment = db.get(commentAboveFirstDocument, file);
  return comment && db.get(firstDocument, file) === document ? comment : undefined;
}

/** A file in a folder with a dot in its name is for the group of that name alone. */
export function folderSchema(db: Database, resource: Resource): JsonSchemaFile | undefined {
  const { file, group = '', kind = '', apiVersion = '' } = resource;
  for (const top of settingsFor(db, file).crdFolders ?? []) {
    const named =
      db.get(schemaFilesBelow, top).get(`${kind.toLowerCase()} ${apiVersion.slice(group.length + 1)}`) ?? [];
    const found =
      named.find(({ folder }) => baseName(folder) === group) ??
      named.find(({ folder, stem }) =>
        stem === undefined ? folder === top || !baseName(folder).includes('.') : stem === group.split('.')[0],
      );
    if (found) return { path: found.path, root: db.get(schemaIn, found.path) };
  }
  return undefined;
}

const schemaFilesBelow = defineQuery('JSON schemas below a folder', (db, top: string) => {
  const files = dataFilesBelow(db, top).flatMap((path) => {
    const [, kind, stem, version] = SCHEMA_FILE.exec(baseName(path).toLowerCase()) ?? [];
    return kind ? { key: `${kind} ${version}`, stem, path, folder: folderOf(path) } : [];
  });
  return groupBy(files, ({ key }) => key);
});

/** Read literally: a `${` in a description or pattern is no placeholder. */
const schemaIn = defineQuery('JSON Schema in a file', (db, path: string) => {
  const document = parseYaml(path, textOf(db, path) ?? '', literalDialect).find(({ root }) => root);
  return document?.root?.kind === 'map' && isSound(document) ? document.root : undefined;
});

/** Queries of their own keep an edit in one document from rechecking the file's others. */
const commentAboveFirstDocument = defineQuery('schema comment above the first ---', (db, file: string) => {
  const [first] = db.get(yamlDocuments, file);
  return first && !first.root ? SCHEMA_COMMENT.exec(first.source.text)?.[1] : undefined;
});

const firstDocument = defineQuery('first document', (db, file: string) => firstRootIn(db, file)?.source);
