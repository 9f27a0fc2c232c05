// Finds the documents that reach kubectl or Kustomize although they have no header that says so.
import { kubernetesDocuments, roleOf } from '../../kubernetes/classify';
import { writtenResources } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { kindByName, yamlDocuments } from '../../project/documents';
import { entriesIn } from '../../project/folders';
import { folderOf } from '../../project/paths';
import { defineQuery } from '../../project/query';
import type { YamlDocument } from '../../text/yaml/document';
import { fileUsageOf } from '../file-usage';
import { filesListedFrom } from './placements';

/** Those of a file that is applied as it stands, and of the files that it lists as resources. */
export function headerlessDocumentsFrom(db: Database, path: string): YamlDocument[] {
  const own = kubernetesDocuments(db, path).filter(
    (document) => lacksHeader(document) && isAmongManifests(db, document) && fileUsageOf(db, path) === 'loose',
  );
  return [...own, ...filesListedFrom(db, path).flatMap((file) => db.get(yamlDocuments, file).filter(lacksHeader))];
}

function lacksHeader(document: YamlDocument): boolean {
  const { root, problems, isTemplate } = document;
  if (isTemplate || roleOf(document) !== 'other') return false;
  if (problems.length > 0) return true;
  if (!root || root.isNull || root.isUnknown || (root.kind === 'map' && root.fields.length === 0)) return false;
  const hasHeader = root.get('apiVersion') !== undefined && root.get('kind') !== undefined;
  return !hasHeader && !root.get('sops') && !root.fields.some((field) => field.hasUnknownName);
}

/** Other tools' files lie beside manifests too, so a file of its own must have the shape of an object. */
function isAmongManifests(db: Database, { root, source: { file } }: YamlDocument): boolean {
  if (db.get(writtenResources, file).length > 0) return true;
  if (!root?.at('metadata', 'name') || root.get('apiVersion')) return false;
  return (root.get('spec') ?? root.get('data')) !== undefined && db.get(holdsManifests, folderOf(file));
}

const holdsManifests = defineQuery('folder holds manifests', (db, folder: string) =>
  entriesIn(db, folder)
    .map(({ name }) => `${folder}/${name}`)
    .some((file) => kindByName(file) && db.get(writtenResources, file).length > 0),
);
