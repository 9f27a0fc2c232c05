// After a build, references follow the objects that were renamed or moved. The rules here are those that
// test/real/kustomize-names.test.ts observes in the real program.
import { withField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { groupBy } from '../../util/grouping';
import { changeAt, changeChildren, textAt } from '../trees';
import type { Build } from './builder';
import { appliesTo, specsFor, type FieldSpec } from './field-specs';
import { effectiveNamespace, isClusterScoped, withRoot, type BuiltObject } from './object';
import { computed } from './scalars';

export function withReferencesUpdated({ objects, configuration }: Build): readonly BuiltObject[] {
  const aliases = objects.flatMap((object) => object.earlier.map((id) => ({ id, object })));
  if (aliases.length === 0) return objects;
  const [byName, kinds] = [groupBy(aliases, ({ id }) => id.name), new Set(aliases.map(({ id }) => id.kind))];
  const specs = specsFor('nameReference', configuration).filter(({ target }) => kinds.has(target!.kind));
  return objects.map((referrer) => {
    const update = (root: Node, { steps, target }: FieldSpec) => {
      // Of all references, only a binding's is held to the kind that stands beside the name.
      if (steps.at(-2) === 'roleRef' && (textAt(root, 'roleRef', 'kind') || target!.kind) !== target!.kind) return root;
      const objectsOnceNamed = (name: string) => {
        const namesakes = (byName.get(name) ?? []).filter(({ id }) => appliesTo(target!, id));
        return [...new Set(namesakes.map(({ object }) => object))].filter((object) => mayReferTo(referrer, object));
      };
      return changeAt(root, steps, (old) => old && updated(old, referrer, objectsOnceNamed));
    };
    return withRoot(referrer, specs.filter((spec) => appliesTo(spec, referrer.id)).reduce(update, referrer.root));
  });
}

/** A reference is a name, a map with a name and a namespace, or a list of either. */
function updated(reference: Node, referrer: BuiltObject, objectsOnceNamed: (name: string) => BuiltObject[]): Node {
  if (reference.kind === 'list') return changeChildren(reference, (item) => updated(item, referrer, objectsOnceNamed));
  const name = reference.kind === 'map' ? reference.get('name') : reference;
  const target = name && nearestCopy(inNamespace(reference.get('namespace'), objectsOnceNamed(name.text)), referrer);
  if (!name || !target) return reference;
  const [newName, namespace] = ['name', 'namespace'].map((key) => target.root.at('metadata', key));
  const renamed = target.id.name === name.text ? name : computed(target.id.name, name, newName);
  if (reference === name) return renamed;
  const named = renamed === name ? reference : withField(reference, 'name', renamed);
  const isMoved = namespace && namespace.text !== textAt(reference, 'namespace');
  return isMoved ? withField(named, 'namespace', namespace) : named;
}

/** References stay in their namespace, and those of a RoleBinding in the ones that its subjects give. */
function mayReferTo({ id: own, root }: BuiltObject, { id }: BuiltObject): boolean {
  const subjects =
    own.kind === 'RoleBinding' && id.kind === 'ServiceAccount' ? root.select('subjects[].namespace') : [];
  const namespaces = [effectiveNamespace(own), '', ...subjects.map(({ text }) => text)];
  return isClusterScoped(own) || namespaces.includes(effectiveNamespace(id));
}

/** A namespace in a reference means the one in the target's file, or failing that the one that it ends in. */
function inNamespace(namespace: Node | undefined, objects: BuiltObject[]): BuiltObject[] {
  if (!namespace) return objects;
  const asWritten = objects.filter(({ earlier }) => effectiveNamespace(earlier[0]!) === namespace.text);
  return asWritten.length > 0 ? asWritten : objects.filter(({ id }) => effectiveNamespace(id) === namespace.text);
}

/** Where a base is used twice, the copy that passed through the same kustomizations as the referrer. */
function nearestCopy(copies: BuiltObject[], referrer: BuiltObject): BuiltObject | undefined {
  if (copies.length === 1) return copies[0];
  const byFit = groupBy(copies, (copy) => {
    const fits = [fitOf(copy.prefixes, referrer.prefixes), fitOf(copy.suffixes, referrer.suffixes)];
    return fits.includes('clash') ? 'clash' : fits.includes('one-sided') ? 'one-sided' : 'same';
  });
  const [same, oneSided] = [byFit.get('same'), byFit.get('one-sided')];
  if (!same) return oneSided?.length === 1 ? oneSided[0] : undefined;
  return new Set(same.map(({ id }) => id.name)).size === 1 ? same[0] : undefined;
}

/** Compares affixes from the outermost kustomization inwards, as far as both objects have any. */
function fitOf(ours: readonly string[], theirs: readonly string[]): 'same' | 'one-sided' | 'clash' {
  const depth = Math.min(ours.length, theirs.length);
  if (depth === 0) return ours.length === theirs.length ? 'same' : 'one-sided';
  return ours.slice(-depth).join('/') === theirs.slice(-depth).join('/') ? 'same' : 'clash';
}
