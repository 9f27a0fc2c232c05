// Objects as Kustomize reads them, which is not quite as kubectl does.
import { Resource, resourcesInTree } from '../../kubernetes/resource';
import type { Node } from '../../text/tree';
import { isSound, type YamlDocument } from '../../text/yaml/document';
import { rememberEach } from '../../util/memo';
import { asString, changeAt, changeChildren } from '../trees';
import { builtObject, type BuiltObject } from './object';
import { withoutDirectives } from './strategic-merge';

const OLD_BOOLEAN = /^(y|n|yes|no|on|off)$/i;

export const objectsIn = rememberEach((document: YamlDocument): readonly BuiltObject[] => {
  const resources = document.root ? resourcesInTree(withoutOldBooleans(document.root)) : [];
  return resources.map(({ root }) => builtObject(root, isSound(document) ? undefined : 'unreadable'));
});

/** Kustomize reads YAML 1.2, where `yes` is a string, and then writes it in quotes. */
function withoutOldBooleans(node: Node): Node {
  if (node.kind !== 'scalar') return changeChildren(node, withoutOldBooleans);
  return node.text.length <= 3 && node.style === 'plain' && OLD_BOOLEAN.test(node.text) ? asString(node) : node;
}

/** It also turns an object's own annotations into strings, though not its labels. */
export function withStringAnnotations(root: Node): Node {
  return changeAt(
    root,
    ['metadata', 'annotations'],
    (annotations) => annotations && changeChildren(annotations, asString),
  );
}

/** What a patch would bring into an object. */
export const fragmentOf = rememberEach(
  (root: Node) => new Resource(withStringAnnotations(withoutOldBooleans(withoutDirectives(root)))),
);
