// The steps that set namespaces, names, labels and replicas.
import { labelOf } from '../../kubernetes/resource';
import { derive, unknownValue } from '../../text/derive';
import type { Node } from '../../text/tree';
import { didYouMean, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { asString, changeAt, changeChildren, computed, laidOver, textAt, withFields } from '../trees';
import type { Workbench } from './builder';
import { appliesTo, type FieldSpec } from './field-specs';
import { type BuiltObject, identitiesOf, identityKey, isClusterScoped, withIdentity, withRoot } from './object';

const NEVER_RENAMED = new Set(['CustomResourceDefinition', 'APIService', 'Namespace']);
const LONGEST_LABEL = 63;

export function changeFields(
  { root, id }: BuiltObject,
  specs: readonly FieldSpec[],
  origin: Node,
  change: (old: Node | undefined) => Node | undefined,
): Node {
  return specs.reduce(
    (result, spec) =>
      appliesTo(spec, id) ? changeAt(result, spec.steps, change, spec.create ? origin : undefined) : result,
    root,
  );
}

/** `options` is a NamespaceTransformer. */
export function setNamespace(bench: Workbench, namespace: Node, specs: readonly FieldSpec[], options?: Node): void {
  if (namespace.text === '') return;
  const keepsGiven = options?.get('unsetOnly')?.boolean === true;
  const set = (old: Node | undefined) => (keepsGiven && old?.text ? old : namespace);
  const subjects = textAt(options, 'setRoleBindingSubjects');
  const setInSubject = (subject: Node) => {
    const isMoved =
      subjects === 'allServiceAccounts'
        ? textAt(subject, 'kind') === 'ServiceAccount'
        : subjects !== 'none' && textAt(subject, 'name') === 'default';
    return isMoved ? changeAt(subject, ['namespace'], set, namespace) : subject;
  };
  const further = specs.filter(({ steps }) => steps.join('/') !== 'metadata/namespace');
  bench.change((object) => {
    const { id } = object;
    const own =
      id.group === '' && id.version === 'v1'
        ? further
        : further.filter(({ steps }) => steps.join('/') !== 'metadata/name');
    let root = changeFields(object, own, namespace, set);
    if (!isClusterScoped(id)) root = changeAt(root, ['metadata', 'namespace'], set, namespace);
    if (id.kind === 'RoleBinding' || id.kind === 'ClusterRoleBinding')
      root = changeAt(root, ['subjects'], (list) => list && changeChildren(list, setInSubject));
    return withIdentity(object, root);
  });
  dropCollisions(bench, namespace);
}

/** Objects that differed only in their namespace, and any two Namespaces, are now the same. */
function dropCollisions(bench: Workbench, namespace: Node): void {
  const firstByKey = new Map<string, BuiltObject>();
  bench.objects = bench.objects.filter((object) => {
    if (object.doubt || object.id.name === '') return true;
    const key = identityKey(object.id);
    const first = firstByKey.get(key);
    if (!first) firstByKey.set(key, object);
    else reportCollision(bench, namespace, [first, object]);
    return !first;
  });
}

function reportCollision(bench: Workbench, namespace: Node, objects: readonly BuiltObject[]): void {
  const labels = objects.map(({ earlier }) => labelOf(earlier.at(-1)!));
  bench.report({
    kind: 'duplicate',
    at: namespace,
    message: `This namespace makes one object of ${labels.join(' and ')} (namespace transformation produces ID conflict).`,
    related: objects.map(({ root }) => ({ at: root.get('kind') ?? root, message: 'One of the two' })),
  });
}

export function addAffix(
  bench: Workbench,
  side: 'prefixes' | 'suffixes',
  affix: Node,
  specs: readonly FieldSpec[],
): void {
  if (affix.text === '') return;
  const extend = (old: Node | undefined) => {
    if (old?.kind !== 'scalar') return old;
    const text = side === 'prefixes' ? affix.text + old.text : old.text + affix.text;
    // Whichever part could spoil the name takes its findings.
    const isAffixAtFault =
      /[^a-z\d-]/.test(affix.text) || (text.length > LONGEST_LABEL && old.text.length <= LONGEST_LABEL);
    return computed(text, isAffixAtFault ? affix : old, affix, old);
  };
  bench.change((object) => {
    if (NEVER_RENAMED.has(object.id.kind)) return object;
    return {
      ...withIdentity(object, changeFields(object, specs, affix, extend)),
      [side]: [...object[side], affix.text],
    };
  });
}

/** Labels or annotations. */
export function addPairs(bench: Workbench, pairs: Node | undefined, specs: readonly FieldSpec[]): void {
  if (pairs?.isUnknown) return bench.doubt();
  if (!pairs?.fields.length) return;
  // A value of another type is a fault of the kustomization, and is reported there.
  const fields = pairs.fields.map(asString);
  bench.change((object) =>
    withRoot(
      object,
      changeFields(object, specs, pairs, (old) => withFields(old ?? derive({}, pairs.focus), fields)),
    ),
  );
}

export function setReplicas(bench: Workbench, entry: Node, specs: readonly FieldSpec[]): void {
  const name = entry.get('name');
  if (!name) return;
  const written = entry.get('count') ?? derive(0, name);
  // A count of another type is a fault of the kustomization, and is reported there.
  const count = written.type === 'number' ? written : unknownValue(written);
  const scalable = bench.objects.filter(({ id }) => specs.some((spec) => appliesTo(spec, id)));
  const picked = new Set(scalable.filter((object) => identitiesOf(object).some((id) => id.name === name.text)));
  const scale = (object: BuiltObject) =>
    withRoot(
      object,
      changeFields(object, specs, count, (old) => laidOver(old, count)),
    );
  if (picked.size > 0) return bench.change((object) => (picked.has(object) ? scale(object) : object));
  if (name.isUnknown) return;
  const meant = closest(
    name.text,
    scalable.flatMap(identitiesOf).map((id) => id.name),
  );

  const message = `No workload with replicas is named ${show(name)} (does not match a config with the following GVK).${didYouMean(meant)}`;
  bench.reportAbsence({ kind: 'no match', at: name, meant, message });
}
