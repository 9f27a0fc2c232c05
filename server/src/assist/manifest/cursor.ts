// What stands at the cursor in a manifest.
import { kubernetesDocuments } from '../../kubernetes/classify';
import { releaseOfFile } from '../../kubernetes/cluster/own-schemas';
import type { Resource } from '../../kubernetes/resource';
import { schemaOf } from '../../deploy/schemas/resource-schema';
import { sitesOf, type Site } from '../../schema/walk';
import { fileRange, type FileRange, type Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { documentCovering, type YamlDocument } from '../../text/yaml/document';
import type { Cursor } from '../assistant';

export const cursorAt = (db: Cursor['db'], { file, start }: FileRange): Cursor => ({ db, file, offset: start });

export function documentAt({ db, file, offset }: Cursor): YamlDocument | undefined {
  return documentCovering(kubernetesDocuments(db, file), offset);
}

export function covers(span: Span, { file, offset }: Pick<Cursor, 'file' | 'offset'>): boolean {
  const range = fileRange(span);
  return range.file === file && range.start <= offset && offset <= range.end;
}

/** The object of a document, or of its List, in which a node is written. */
export function ownerOf(node: Node | undefined, resources: readonly Resource[]): Resource | undefined {
  return node && (resources.find(({ root }) => root === node) ?? ownerOf(node.parent, resources));
}

export function siteOf({ db, file }: Cursor, resource: Resource, node: Node | undefined): Site | undefined {
  const schema = schemaOf(db, resource, releaseOfFile(db, file));
  return schema && sitesOf(resource.root, schema, node).find((site) => site.node === node);
}
