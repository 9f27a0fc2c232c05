import { groupOf, versionOf } from '../../kubernetes/api/built-in-groups';
import { Resource } from '../../kubernetes/resource';
import type { Node } from '../../text/tree';
import { builtInKindOf } from '../namespaces';
import { textAt } from '../trees';

/** Absent parts are empty. */
export interface Identity {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
}

/** An object on its way through a build. */
export interface BuiltObject {
  readonly root: Node;
  readonly id: Identity;
  /** What it was called before each renaming, oldest first. Patches and references may use any of these. */
  readonly earlier: readonly Identity[];
  /** Innermost first. They tell the copies of a base apart when it is used twice. */
  readonly prefixes: readonly string[];
  readonly suffixes: readonly string[];
  /** It is generated, and the real build ends its name in a hash of its content. */
  readonly isHashed?: boolean | undefined;
  /** `partial`: a step that we could not follow may have changed it. `unreadable`: its text is broken or a template. */
  readonly doubt?: 'partial' | 'unreadable' | undefined;
}

export function builtObject(root: Node, doubt?: BuiltObject['doubt']): BuiltObject {
  return { root, id: identityOf(root), earlier: [], prefixes: [], suffixes: [], doubt };
}

export function builtObjectOf({ root, isUnreadable }: Resource): BuiltObject {
  return builtObject(root, isUnreadable ? 'unreadable' : undefined);
}

function identityOf(root: Node): Identity {
  const apiVersion = textAt(root, 'apiVersion');
  return {
    group: groupOf(apiVersion),
    version: versionOf(apiVersion),
    kind: textAt(root, 'kind'),
    name: textAt(root, 'metadata', 'name'),
    namespace: textAt(root, 'metadata', 'namespace'),
  };
}

export function withRoot(object: BuiltObject, root: Node): BuiltObject {
  return root === object.root ? object : { ...object, root, id: identityOf(root) };
}

/** For a change that references are to follow. */
export function withIdentity(object: BuiltObject, root: Node): BuiltObject {
  return { ...object, root, id: identityOf(root), earlier: [...object.earlier, object.id] };
}

export function inDoubt(object: BuiltObject): BuiltObject {
  return object.doubt ? object : { ...object, doubt: 'partial' };
}

export function identitiesOf({ earlier, id }: BuiltObject): Identity[] {
  return [...earlier, id];
}

export function namesOf(object: BuiltObject): string[] {
  return identitiesOf(object).map(({ name }) => name);
}

/** Kustomize takes every kind that it does not know for namespaced, and its schemas date from Kubernetes 1.21. */
const KNOWN_AS_CLUSTER_SCOPED =
  /^(APIService|CSI(Driver|Node)|CertificateSigningRequest|ClusterRole(Binding)?|ComponentStatus|CustomResourceDefinition|(Ingress|Priority|Runtime|Storage)Class|(Mutating|Validating)WebhookConfiguration|Namespace|Node|PersistentVolume|VolumeAttachment)$/;

export function isClusterScoped({ group, kind }: Identity): boolean {
  if (kind === 'PodSecurityPolicy') return true;
  return KNOWN_AS_CLUSTER_SCOPED.test(kind) && builtInKindOf({ group, kind })?.namespaced === false;
}

export function effectiveNamespace(id: Identity): string {
  return isClusterScoped(id) ? '' : id.namespace || 'default';
}

/** Equal for identities that Kustomize takes for the same object. */
export function identityKey(id: Identity): string {
  return `${id.group}/${id.version} ${id.kind} ${effectiveNamespace(id)}/${id.name}`;
}

/** Whether an object has or had an identity. */
export function answersTo(object: BuiltObject, id: Identity): boolean {
  const key = identityKey(id);
  return identitiesOf(object).some((own) => identityKey(own) === key);
}

export function nameNodeOf({ root }: BuiltObject): Node {
  return root.at('metadata', 'name') ?? root;
}
