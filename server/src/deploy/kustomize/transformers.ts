// The steps that set namespaces, names, labels and replicas.
import { labelOf } from '../../kubernetes/resource';
import { derive, unknownValue } from '../../text/derive';
import type { Node } from '../../text/tree';
import { didYouMean, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { changeAt, changeChildren, textAt, withFields } from '../trees';
import type { Builder } from './builder';
import { appliesTo, type FieldSpec } from './field-specs';
import { identityKey, isClusterScoped, namesOf, withIdentity, withRoot, type BuiltObject } from './object';
import { asString, computed, withQuotesOf } from './scalars';

const NEVER_RENAMED = new Set(['CustomResourceDefinition', 'APIService', 'Namespace']);
const MAX_LABEL_LENGTH = 63;

/** Fields that a spec creates point at `origin`. */
export function changeFields(
  { root, id }: BuiltObject,
  specs: readonly FieldSpec[],
  origin: Node,
  change: (old: Node | undefined) => Node | undefined,
): Node {
  for (const spec of specs)
    if (appliesTo(spec, id)) root = changeAt(root, spec.steps, change, spec.create ? origin : undefined);
  return root;
}

/** `options` is a NamespaceTransformer. */
export function setNamespace(builder: Builder, namespace: Node, specs: readonly FieldSpec[], options?: Node): void {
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
  // Whatever the specs say, an object's own namespace goes by its scope, and only a kind of `v1` can be renamed.
  const forCoreKinds = specs.filter(({ steps }) => steps.join('/') !== 'metadata/namespace');
  const forOtherKinds = forCoreKinds.filter(({ steps }) => steps.join('/') !== 'metadata/name');
  builder.change((object) => {
    const { id } = object;
    let root = changeFields(
      object,
      id.group === '' && id.version === 'v1' ? forCoreKinds : forOtherKinds,
      namespace,
      set,
    );
    if (!isClusterScoped(id)) root = changeAt(root, ['metadata', 'namespace'], set, namespace);
    if (id.kind === 'RoleBinding' || id.kind === 'ClusterRoleBinding')
      root = changeAt(root, ['subjects'], (list) => list && changeChildren(list, setInSubject));
    return withIdentity(object, root);
  });
  dropCollisions(builder, namespace);
}

/** Objects that differed only in their namespace, and any two Namespaces, are now the same. */
function dropCollisions(builder: Builder, namespace: Node): void {
  const firstByKey = new Map<string, BuiltObject>();
  builder.objects = builder.objects.filter((object) => {
    if (object.doubt || object.id.name === '') return true;
    const key = identityKey(object.id);
    const first = firstByKey.get(key);
    if (!first) firstByKey.set(key, object);
    else reportCollision(builder, namespace, [first, object]);
    return !first;
  });
}

function reportCollision(builder: Builder, namespace: Node, objects: readonly BuiltObject[]): void {
  const labels = objects.map(({ earlier }) => labelOf(earlier.at(-1)!));
  const message = `This namespace makes one object of ${labels.join(' and ')} (namespace transformation produces ID conflict).`;
  const related = objects.map(({ root }) => ({ at: root.get('kind') ?? root, message: 'One of the two' }));
  builder.report('duplicate', namespace, message, { related });
}

type Side = 'prefixes' | 'suffixes';

export function addAffix(builder: Builder, side: Side, affix: Node, specs: readonly FieldSpec[]): void {
  if (affix.text === '') return;
  const extend = (old: Node | undefined) => {
    if (old?.kind !== 'scalar') return old;
    const text = side === 'prefixes' ? affix.text + old.text : old.text + affix.text;
    // Whichever part could spoil the name takes its findings.
    const isAffixAtFault =
      /[^a-z\d-]/.test(affix.text) || (text.length > MAX_LABEL_LENGTH && old.text.length <= MAX_LABEL_LENGTH);
    return computed(text, isAffixAtFault ? affix : old, affix, old);
  };
  builder.change((object) => {
    if (NEVER_RENAMED.has(object.id.kind)) return object;
    const renamed = withIdentity(object, changeFields(object, specs, affix, extend));
    return { ...renamed, [side]: [...object[side], affix.text] };
  });
}

/** Labels or annotations. */
export function addPairs(builder: Builder, pairs: Node | undefined, specs: readonly FieldSpec[]): void {
  if (pairs?.isUnknown) return builder.doubt();
  if (!pairs?.fields.length) return;
  // A value of another type is a fault of the kustomization, and is reported there.
  const fields = pairs.fields.map(asString);
  const add = (old: Node | undefined) => withFields(old ?? derive({}, pairs.focus), fields);
  builder.change((object) => withRoot(object, changeFields(object, specs, pairs, add)));
}

export function setReplicas(builder: Builder, entry: Node, specs: readonly FieldSpec[]): void {
  const name = entry.get('name');
  if (!name) return;
  const written = entry.get('count') ?? derive(0, name);
  // A count of another type is a fault of the kustomization, and is reported there.
  const count = written.type === 'number' ? written : unknownValue(written);
  const scalable = builder.objects.filter(({ id }) => specs.some((spec) => appliesTo(spec, id)));
  const picked = new Set(scalable.filter((object) => namesOf(object).includes(name.text)));
  if (picked.size > 0) {
    const set = (old: Node | undefined) => withQuotesOf(old, count);
    builder.change((object) =>
      picked.has(object) ? withRoot(object, changeFields(object, specs, count, set)) : object,
    );
  } else if (!name.isUnknown) {
    const meant = closest(name.text, scalable.flatMap(namesOf));
    const message = `No workload with replicas is named ${show(name)} (does not match a config with the following GVK).${didYouMean(meant)}`;
    builder.reportNoMatch(name, message, { meant });
  }
}
