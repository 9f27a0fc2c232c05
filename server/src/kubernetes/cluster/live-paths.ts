// A live object is a document with a path of its own, which says what it is.
import { CLUSTER_FOLDER } from '../../project/files';

export interface ObjectIdentity {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string | undefined;
  readonly name: string;
}

/** No namespace can have this name. */
const CLUSTER_WIDE = '_';

export function livePath({ apiVersion, kind, namespace, name }: ObjectIdentity): string {
  return `${CLUSTER_FOLDER}/${namespace ?? CLUSTER_WIDE}/${apiVersion.replace('/', '_')}/${kind}/${name}.yaml`;
}

export function identityOf(path: string): ObjectIdentity | undefined {
  if (!path.startsWith(`${CLUSTER_FOLDER}/`)) return undefined;
  const [namespace, apiVersion, kind, name] = path.slice(CLUSTER_FOLDER.length + 1, -'.yaml'.length).split('/');
  if (!apiVersion || !kind || !name) return undefined;
  const own = namespace === CLUSTER_WIDE ? undefined : namespace;
  return { apiVersion: apiVersion.replace('_', '/'), kind, namespace: own, name };
}

/** What output calls a path, if it is the cluster's: `Secret shop/tls`. */
export function nameInCluster(path: string): string | undefined {
  if (path === CLUSTER_FOLDER) return 'the cluster';
  const object = identityOf(path);
  return object && `${object.kind} ${object.namespace ? `${object.namespace}/` : ''}${object.name}`;
}
