// Objects as Kustomize reads them, which is not quite as kubectl does.
import { Resource, resourcesInTree } from '../../kubernetes/resource';
import { withChildren } from '../../text/derive';
import type { Node } from '../../text/tree';
import { isSound, type YamlDocument } from '../../text/yaml/document';
import { rememberEach } from '../../util/memo';
import { changeAt, changeChildren, changeScalars } from '../trees';
import { builtObject, type BuiltObject } from './object';
import { asString } from './scalars';

const OLD_BOOLEAN = /^(y|n|yes|no|on|off)$/i;

export const objectsIn = rememberEach((document: YamlDocument): readonly BuiltObject[] => {
  const resources = document.root ? resourcesInTree(withoutOldBooleans(document.root)) : [];
  return resources.map(({ root }) => builtObject(root, isSound(document) ? undefined : 'unreadable'));
});

/** Kustomize reads YAML 1.2, where `yes` is a string, and then writes it in quotes. */
function withoutOldBooleans(root: Node): Node {
  return changeScalars(root, (node) =>
    node.text.length <= 3 && node.style === 'plain' && OLD_BOOLEAN.test(node.text) ? asString(node) : node,
  );
}

/** It also turns an object's own annotations into strings, though not its labels. */
export function withStringAnnotations(root: Node): Node {
  return changeAt(root, ['metadata', 'annotations'], (pairs) => pairs && changeChildren(pairs, asString));
}

/** What a patch would bring into an object. */
export const fragmentOf = rememberEach(
  (root: Node) => new Resource(withStringAnnotations(withoutOldBooleans(withoutDirectives(root)))),
);

function withoutDirectives(node: Node): Node {
  if (node.kind === 'scalar') return node;
  const plain = node.children.filter((child) => !child.name?.startsWith('$') && !child.isNull);
  return withChildren(node, plain.map(withoutDirectives));
}
