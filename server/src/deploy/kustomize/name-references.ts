// After a build, references follow the objects that were renamed or moved.
import { withField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { appliesTo, specsFor, type FieldSpec } from './field-specs';
import { effectiveNamespace, isClusterScoped, withRoot, type BuiltObject } from './object';
import { changeAt, changeChildren, computed, textAt } from './trees';
import type { Build } from './workbench';

export function withReferencesUpdated({ objects, configuration }: Build): readonly BuiltObject[] {
  const byEarlierName = new Map<string, BuiltObject[]>();
  for (const object of objects) {
    for (const name of new Set(object.earlier.map((id) => id.name))) {
      if (byEarlierName.has(name)) byEarlierName.get(name)!.push(object);
      else byEarlierName.set(name, [object]);
    }
  }
  if (byEarlierName.size === 0) return objects;
  const kinds = new Set(objects.flatMap(({ earlier }) => earlier.map(({ kind }) => kind)));
  const specs = specsFor('nameReference', configuration).filter(({ target }) => kinds.has(target!.kind));
  return objects.map((referrer) => {
    const update = (root: Node, spec: FieldSpec) =>
      changeAt(root, spec.steps, (old) => old && updated(old, { referrer, spec, byEarlierName }));
    return withRoot(referrer, specs.filter((spec) => appliesTo(spec, referrer.id)).reduce(update, referrer.root));
  });
}

interface Site {
  readonly referrer: BuiltObject;
  readonly spec: FieldSpec;
  readonly byEarlierName: ReadonlyMap<string, readonly BuiltObject[]>;
}

/** A reference is a name, a map with a name and a namespace, or a list of either. */
function updated(reference: Node, site: Site): Node {
  if (reference.kind === 'list') return changeChildren(reference, (item) => updated(item, site));
  const name = reference.kind === 'map' ? reference.get('name') : reference;
  const target = name && targetOf(name.text, reference.get('namespace')?.text, site);
  if (!name || !target) return reference;
  const newName =
    target.id.name === name.text ? name : computed(target.id.name, name, target.root.at('metadata', 'name'));
  if (reference.kind === 'scalar') return newName;
  const namespace = target.root.at('metadata', 'namespace');
  const named = newName === name ? reference : withField(reference, 'name', newName);
  return !namespace || namespace.text === textAt(reference, 'namespace')
    ? named
    : withField(named, 'namespace', namespace);
}

function targetOf(
  name: string,
  namespace: string | undefined,
  { referrer, spec, byEarlierName }: Site,
): BuiltObject | undefined {
  const roleKind = spec.steps.at(-2) === 'roleRef' ? textAt(referrer.root, 'roleRef', 'kind') : '';
  let candidates = (byEarlierName.get(name) ?? []).filter(
    (candidate) =>
      candidate.earlier.some((id) => appliesTo(spec.target!, id) && (!roleKind || id.kind === roleKind)) &&
      isInReach(candidate, referrer),
  );
  if (namespace !== undefined) {
    const writtenThere = candidates.filter(({ earlier: [first] }) => effectiveNamespace(first!) === namespace);
    candidates =
      writtenThere.length > 0 ? writtenThere : candidates.filter(({ id }) => effectiveNamespace(id) === namespace);
  }
  // The copies of one base are told apart by the prefixes and suffixes that they went through.
  for (const allowsNone of [true, false]) {
    if (candidates.length < 2) break;
    const agrees = (own: readonly string[], other: readonly string[]) =>
      (allowsNone && own.length * other.length === 0) || endAlike(own, other);
    candidates = candidates.filter(
      ({ prefixes, suffixes }) => agrees(prefixes, referrer.prefixes) && agrees(suffixes, referrer.suffixes),
    );
  }
  return candidates.every(({ id }) => id.name === candidates[0]!.id.name) ? candidates[0] : undefined;
}

function isInReach({ id }: BuiltObject, referrer: BuiltObject): boolean {
  if (isClusterScoped(referrer.id) || isClusterScoped(id) || effectiveNamespace(id) === effectiveNamespace(referrer.id))
    return true;
  return (
    id.kind === 'ServiceAccount' &&
    referrer.id.kind === 'RoleBinding' &&
    referrer.root.select('subjects[].namespace').some(({ text }) => text === id.namespace)
  );
}

function endAlike(a: readonly string[], b: readonly string[]): boolean {
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  return shorter.length === 0
    ? longer.length === 0
    : shorter.every((affix, i) => affix === longer[longer.length - shorter.length + i]);
}
