// Strategic merge patches as Kustomize applies them, which differs from the API server in order and in directives.
import { builtInKind, builtInType, knownReleases } from '../../schema/pack';
import { memberSchema, type Schema } from '../../schema/schema';
import { withChildren } from '../../text/derive';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { textAt } from '../trees';
import { withQuotesOf } from './scalars';

const DIRECTIVE = '$patch';
/** Kustomize's own schemas date from Kubernetes 1.21. In later kinds it replaces every list. */
const TOO_NEW = /^(autoscaling\/v2|flowcontrol\.apiserver\.k8s\.io\/v1(beta[23])?|resource\.k8s\.io\/.*)$/;

/** A patch that Kustomize refuses, or with a severity, one that it mangles. */
export class PatchError extends Error {
  constructor(
    readonly at: Node,
    message: string,
    readonly severity?: 'warning',
  ) {
    super(message);
  }
}

/** Undefined if the patch deletes the object. */
export function strategicMerge(root: Node, patch: Node): Node | undefined {
  if (directiveOf(patch) === 'replace') return root;
  const apiVersion = textAt(root, 'apiVersion');
  const kind = TOO_NEW.test(apiVersion) ? undefined : builtInKind(apiVersion, textAt(root, 'kind'));
  return merge(root, patch, kind && builtInType(kind.typeName, kind.servedIn[0] ?? knownReleases()[0]!));
}

function merge(old: Node | undefined, patch: Node, schema: Schema | undefined): Node | undefined {
  if (patch.isNull) return undefined;
  const base = old?.isNull || old?.isUnknown ? undefined : old;
  if (base && base.kind !== patch.kind && !patch.isUnknown) {
    const noun = (node: Node) => (node.kind === 'scalar' ? 'a single value' : show(node));
    throw new PatchError(patch, `The patch has ${noun(patch)} where the object has ${noun(base)} (wrong node kind).`);
  }
  // What a placeholder stands for may hold anything that the patch leaves out.
  if (old?.isUnknown && patch.kind !== 'scalar') return old;
  if (patch.kind === 'map') return mergeMap(base, patch, schema);
  if (patch.kind === 'scalar') return withQuotesOf(base, patch);
  return schema?.patchStrategy?.includes('merge') ? mergeList(base, patch, schema) : patch;
}

function mergeMap(old: Node | undefined, patch: Node, schema: Schema | undefined): Node | undefined {
  const directive = directiveOf(patch);
  if (directive === 'delete') return undefined;
  const base = directive === 'replace' ? undefined : old;
  const fields = new Map<string, Node>(base?.fields.map((field) => [field.name, field]));
  for (const field of patch.fields) {
    if (field.name === DIRECTIVE) continue;
    const merged = merge(fields.get(field.name), field, schema && memberSchema(schema, field.name));
    if (merged) fields.set(field.name, merged);
    else fields.delete(field.name);
  }
  return withChildren(base ?? patch, [...fields.values()]);
}

/** The patch's items come first, in its order. */
function mergeList(old: Node | undefined, patch: Node, schema: Schema): Node | undefined {
  const directiveItem = patch.items.find((item) => item.fields.length === 1 && item.field(DIRECTIVE));
  const directive = directiveItem && directiveOf(directiveItem);
  if (directive === 'delete') return undefined;
  const base = directive === 'replace' ? undefined : old;
  const [oldItems, newItems] = [base?.items ?? [], patch.items.filter((item) => item !== directiveItem)];
  const { mergeKey, listKeys = [] } = schema;
  const secondKey = listKeys.find(
    (key) => key !== mergeKey && [...oldItems, ...newItems].some((item) => item.get(key)),
  );
  const firstPart = (item: Node) =>
    item.kind === 'map' && mergeKey !== undefined ? textAt(item, mergeKey) : item.text;
  const keyOf = (item: Node) =>
    secondKey === undefined ? firstPart(item) : `${firstPart(item)}\n${textAt(item, secondKey)}`;
  const partners = new Map<string | Node, Node>(oldItems.toReversed().map((item) => [keyOf(item), item]));
  // Of two ports with one number, only one of which names a protocol, Kustomize keeps the object's.
  const isShadowed = (item: Node) =>
    secondKey !== undefined &&
    oldItems.some((other) => firstPart(other) === firstPart(item) && !other.get(secondKey) !== !item.get(secondKey));

  const merged = new Map<string | Node, Node | undefined>();
  for (const item of newItems) {
    const isKeyless = mergeKey !== undefined && !item.isUnknown && !item.get(mergeKey);
    if (isKeyless && base) {
      const message = `This item has no "${mergeKey}" to pair it by, so Kustomize drops it, or the whole list.`;
      throw new PatchError(item, message, 'warning');
    }
    const key = isKeyless ? item : keyOf(item);
    if (merged.has(key) || isShadowed(item)) continue;
    const partner = partners.get(keyOf(item));
    // Kustomize ignores an item that asks to replace its partner.
    merged.set(key, partner && directiveOf(item) === 'replace' ? partner : merge(partner, item, schema.items));
  }
  // Where a second key is in use, paired items stay in their places.
  const staysInPlace = secondKey !== undefined;
  const first = [...merged].flatMap(([key, item]) => (staysInPlace && partners.has(key) ? [] : (item ?? [])));
  const rest = oldItems.flatMap((item) => {
    if (!merged.has(keyOf(item))) return item;
    return (staysInPlace && merged.get(keyOf(item))) || [];
  });
  return withChildren(base ?? patch, [...first, ...rest]);
}

function directiveOf(map: Node): string | undefined {
  const directive = map.field(DIRECTIVE);
  if (!directive || /^(delete|replace|merge)$/.test(directive.text) || directive.isUnknown) return directive?.text;
  const message = `"$patch" takes delete, replace or merge, not ${show(directive)} (unknown patch strategy).`;
  throw new PatchError(directive, message);
}
