// The certificates of a kubeconfig, be they in it or in files that it names.
import { pemIn } from '../../pki/value';
import type { Database } from '../../project/database';
import { baseName, folderOf, joinPath } from '../../project/paths';
import type { Node } from '../../text/tree';
import { groupBy } from '../../util/grouping';
import { knownPlace, type CertificatePlace } from './certificate-places';
import { fileNamedBy, pemFile } from './pem-files';

/** The kubeconfigs that kubeadm writes beside its PKI, with the names that RBAC knows their users by. */
const KUBEADM_FILES = new Map([
  ['admin.conf', undefined],
  ['super-admin.conf', undefined],
  ['kubelet.conf', 'system:node:*'],
  ['scheduler.conf', 'system:kube-scheduler'],
  ['controller-manager.conf', 'system:kube-controller-manager'],
]);
/** From a kubeconfig's folder to the CA of the servers, that of the clients, and the API server's certificate. */
const PKI_BESIDE = [
  ['pki/ca.crt', 'pki/ca.crt', 'pki/apiserver.crt'],
  ['ssl/ca.crt', 'ssl/ca.crt', 'ssl/apiserver.crt'],
  ['../tls/server-ca.crt', '../tls/client-ca.crt', '../tls/serving-kube-apiserver.crt'],
] as const;

/** What `kubectl config view` prints in place of the data. */
const OMITTED = /^(DATA\+OMITTED|REDACTED)$/;

/** Certificates that a kubeconfig holds or names. */
export interface KubeconfigSetting {
  readonly at: Node;
  readonly place: CertificatePlace;
}

export interface NodePki {
  readonly serverCa: CertificatePlace;
  readonly clientCa: CertificatePlace | undefined;
  readonly server: CertificatePlace | undefined;
}

export function kubeconfigPlacesOf(root: Node | undefined): CertificatePlace[] {
  const at = (path: string, holds: CertificatePlace['holds']) =>
    (root?.select(path) ?? []).flatMap((node) => (OMITTED.test(node.text) ? [] : knownPlace(node, 'base64', holds)));
  return [
    ...at('clusters[].cluster.certificate-authority-data', 'bundle'),
    ...at('users[].user.client-certificate-data', 'chain'),
    ...at('users[].user.client-key-data', 'key'),
  ];
}

/** Whether a cluster's or user's settings belong to the current context. kubectl looks at no others until it is told to. */
export function isCurrent(root: Node | undefined, settings: Node | undefined): boolean {
  const current = root?.get('current-context')?.string;
  const context = root?.select('contexts[]').find((entry) => entry.get('name')?.string === current);
  const chosen = context?.at('context', settings?.name ?? '')?.string;
  return chosen !== undefined && chosen === settings?.parent?.get('name')?.string;
}

/** The clusters, each with the users that a context pairs it with. */
export function clustersOf(root: Node): { cluster: Node; users: Node[] }[] {
  const users = new Map(root.select('users[]').map((entry) => [entry.get('name')?.text, entry.get('user')]));
  const contexts = groupBy(root.select('contexts[].context'), (context) => context.get('cluster')?.text);
  return root.select('clusters[].cluster').map((cluster) => {
    const own = contexts.get(cluster.parent?.get('name')?.text) ?? [];
    return { cluster, users: [...new Set(own.flatMap((context) => users.get(context.get('user')?.text) ?? []))] };
  });
}

export function authorityOf(db: Database, cluster: Node): KubeconfigSetting | undefined {
  return settingOf(db, cluster, 'certificate-authority', 'bundle');
}

export function clientsOf(db: Database, users: readonly Node[]): KubeconfigSetting[] {
  return users.flatMap((user) => settingOf(db, user, 'client-certificate', 'chain') ?? []);
}

/** `NAME-data`, else the file `NAME`. */
function settingOf(db: Database, settings: Node, name: string, holds: CertificatePlace['holds']) {
  const [data, file] = [settings.get(`${name}-data`), settings.get(name)];
  const path = !data && file?.string ? fileNamedBy(db, file.source.file, file.string) : undefined;
  const place = path === undefined ? knownPlace(data, 'base64', holds)[0] : pemFile(db, path, holds);
  return place && pemIn(place)?.isFullyRead ? { at: (data ?? file)!, place } : undefined;
}

/** The PKI of the node, for a kubeconfig that its installer wrote. */
export function pkiBeside(db: Database, file: string): NodePki | undefined {
  if (!KUBEADM_FILES.has(baseName(file)) && !/\/cred\/[^/]+\.kubeconfig$/.test(file)) return undefined;
  for (const paths of PKI_BESIDE) {
    const [serverCa, clientCa, server] = paths.map((path, index) =>
      pemFile(db, joinPath(folderOf(file), path), index < 2 ? 'bundle' : 'chain'),
    );
    if (serverCa) return { serverCa, clientCa, server };
  }
  return undefined;
}

/** The Common Name that the client certificate of a component's kubeconfig must have. A `*` at its end stands for any text. */
export function componentNameOf(file: string): string | undefined {
  return KUBEADM_FILES.get(baseName(file));
}
