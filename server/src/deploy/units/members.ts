// The objects of a build, kept the same from one build to the next where an edit did not reach them.
import { Resource } from '../../kubernetes/resource';
import { derive, withField } from '../../text/derive';
import { withRoot, type BuiltObject } from '../kustomize/object';
import { fragmentOf } from '../kustomize/reading';
import { isNamespacedKind } from '../namespaces';
import { sameTree } from '../trees';

export interface Member {
  /** As look-ups find it. */
  readonly resource: Resource;
  /** What may be checked of an object that we could not build in full. */
  readonly fragment: Resource | undefined;
  readonly doubt: BuiltObject['doubt'];
}

/** The old one, if nothing has changed. */
export function memberOf({ root, doubt, earlier, isHashed = false }: BuiltObject, home: string, old?: Member): Member {
  const writtenName = earlier[0]?.name;
  const isSame =
    old &&
    old.doubt === doubt &&
    old.resource.isHashed === isHashed &&
    old.resource.writtenName === (writtenName ?? old.resource.name) &&
    sameTree(old.resource.root, root);
  if (isSame) return old;
  const resource = new Resource(root, doubt !== undefined, { home, writtenName, isHashed });
  return { resource, fragment: doubt === 'partial' ? fragmentOf(root) : undefined, doubt };
}

export function withDefaultNamespace(object: BuiltObject, namespace: string): BuiltObject {
  const metadata = object.root.get('metadata');
  if (object.id.namespace !== '' || metadata?.kind !== 'map' || !isNamespacedKind(object.id)) return object;
  const field = derive(namespace, (metadata.get('name') ?? metadata).focus);
  return withRoot(object, withField(object.root, 'metadata', withField(metadata, 'namespace', field)));
}
