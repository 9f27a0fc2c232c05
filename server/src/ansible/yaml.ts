// YAML files as Ansible reads them.
import { textOf } from '../project/files';
import { defineQuery } from '../project/query';
import { ansibleDialect } from '../text/ansible-dialect';
import type { Node } from '../text/tree';
import type { YamlDocument } from '../text/yaml/document';
import { parseYaml } from '../text/yaml/parse';

export interface AnsibleYaml {
  /** Those that PyYAML would count. Ansible refuses a second one. */
  readonly documents: readonly YamlDocument[];
  /** The mapping at the top, unless the file is empty or opaque. */
  readonly root: Node | undefined;
  /** The list at the top: plays or tasks. Of a broken file, as much as could be read. */
  readonly items: readonly Node[];
  readonly isEncrypted: boolean;
  /** Encrypted or broken, so it may define any name. */
  readonly isOpaque: boolean;
}

export const isEncrypted = (text: string): boolean =>
  text.startsWith('$ANSIBLE_VAULT;') || text.startsWith('\0GITCRYPT');

export const ansibleYaml = defineQuery('YAML as Ansible reads it', (db, path: string): AnsibleYaml => {
  const text = textOf(db, path);
  if (text === undefined || isEncrypted(text))
    return { documents: [], root: undefined, items: [], isEncrypted: text !== undefined, isOpaque: true };
  const documents = parseYaml(path, text, ansibleDialect).filter(isDocument);
  const top = documents[0]?.root;
  const isOpaque = documents.length > 1 || documents.some(({ problems }) => problems.length > 0);
  const root = !isOpaque && top?.kind === 'map' ? top : undefined;
  return { documents, root, items: top?.items ?? [], isEncrypted: false, isOpaque };
});

/** Comments above the first marker are no document, but a marker with nothing after it is one. */
const isDocument = ({ root, problems, source }: YamlDocument) =>
  root !== undefined || problems.length > 0 || /^---(\s|$)/.test(source.text);

/** The first sound document of a text that is no part of an inventory. */
export function treeOf(path: string, text: string): Node | undefined {
  return parseYaml(path, text, ansibleDialect).find(({ root, problems }) => root && problems.length === 0)?.root;
}

/** A value and all below it. What an alias repeats is visited where it is written. */
export function* valuesWithin(node: Node): Generator<Node> {
  if (node.traits?.aliasOf) return;
  yield node;
  for (const child of node.children) if (child.parent === node) yield* valuesWithin(child);
}

/** For keywords that take one value or a list of them. */
export function oneOrMany(node: Node | undefined): readonly Node[] {
  return node?.kind === 'list' ? node.items : node ? [node] : [];
}
