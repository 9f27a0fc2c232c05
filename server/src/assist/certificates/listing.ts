// Every certificate in some files and in the cluster, with where it stands and what uses it.
import { placementsFrom } from '../../deploy/scopes/placements';
import { ClusterScope, CONTROLLERS } from '../../kubernetes/cluster/cluster-scope';
import { clusterSnapshot, parseLiveObject } from '../../kubernetes/cluster/questions';
import { referencesOf, type Link } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import { certificatePlacesOf } from '../../kubernetes/tls/certificate-places';
import { fileUses } from '../../kubernetes/tls/file-uses';
import type { Certificate } from '../../pki/certificate';
import { certificatesIn } from '../../pki/value';
import type { Database } from '../../project/database';
import { fileKind } from '../../project/documents';
import { textOf } from '../../project/files';
import { fileRange, type FileRange, type Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { certificatesAt, documentsOf, SIGN_OF_CERTIFICATE } from './find';

export interface Listed {
  readonly certificate: Certificate;
  /** By file and offset. */
  readonly places: Map<string, FileRange>;
  readonly users: Set<string>;
}

type Add = (certificates: readonly Certificate[], at: Span, user?: string) => void;

const STORES = ['Secret', 'ConfigMap'];
/** The kinds of a cluster that are read to find what uses its Secrets. */
const LIVE_USERS = [
  ...CONTROLLERS.map((kind) => [kind, 'apps'] as const),
  ['Ingress', 'networking.k8s.io'],
  ['Gateway', 'gateway.networking.k8s.io'],
  ['Issuer', 'cert-manager.io'],
] as const;

/** The soonest to expire comes first. A certificate that stands in several places is listed once. */
export function listCertificates(db: Database, files: readonly string[]): Listed[] {
  const entries = new Map<string, Listed>();
  const add: Add = (certificates, at, user) => {
    const place = fileRange(at);
    for (const certificate of certificates) {
      const id = certificate.der.toString('latin1');
      const entry = entries.get(id) ?? { certificate, places: new Map(), users: new Set() };
      entries.set(id, entry);
      entry.places.set(`${place.file} ${place.start}`, place);
      if (user) entry.users.add(user);
    }
  };
  for (const file of files) addFile(db, file, add);
  addCluster(db, add);
  return [...entries.values()].sort((a, b) => a.certificate.notAfter - b.certificate.notAfter);
}

function addFile(db: Database, file: string, add: Add): void {
  for (const { place, user } of db.get(fileUses, file).uses) add(certificatesIn(place), place.node.key, user);
  if (fileKind(db, file) === 'pem') return;
  const visit = (node: Node) => {
    const certificates = certificatesAt(node);
    if (certificates.length > 0) add(certificates, node.key, kubeconfigEntryOf(node));
    for (const child of node.children) if (!child.traits?.aliasOf) visit(child);
  };
  if (SIGN_OF_CERTIFICATE.test(textOf(db, file) ?? ''))
    for (const { root } of documentsOf(db, file)) if (root) visit(root);
  for (const placement of placementsFrom(db, file)) {
    if (!placement.isFragment) addObject(placement.resource, (link) => placement.scopeIn(db).find(link).resources, add);
  }
}

function addCluster(db: Database, add: Add): void {
  const { cluster, objects, server } = db.read(clusterSnapshot);
  if (!cluster) return;
  if (server) add(server.path, server.at, 'kube-apiserver');
  const stored = [...objects.keys()].flatMap((path) => parseLiveObject(db, path) ?? []);
  const holders = stored.filter((resource) => certificatePlacesOf(resource).length > 0);
  const keyOf = (kind?: string, namespace?: string, name?: string) => `${kind} ${namespace}/${name}`;
  const byName = new Map(holders.map((holder) => [keyOf(holder.kind, holder.namespace, holder.name), [holder]]));
  const scope = new ClusterScope(db, cluster);
  const users = [...new Set(holders.flatMap(({ namespace }) => namespace ?? []))].flatMap((namespace) =>
    LIVE_USERS.flatMap(([kind, group]) => scope.all(kind, group, namespace).resources),
  );
  // Looking references up in the cluster would read every Secret that a pod mounts.
  for (const resource of [...holders, ...users]) {
    const find = ({ kind, namespace = resource.namespace, name }: Link) =>
      byName.get(keyOf(kind, namespace, name)) ?? [];
    addObject(resource, find, add);
  }
}

function addObject(resource: Resource, find: (link: Link) => readonly Resource[], add: Add): void {
  const stores = referencesOf(resource).flatMap((link) => (STORES.includes(link.kind) ? find(link) : []));
  for (const holder of [resource, ...stores]) {
    const user = holder === resource && STORES.includes(resource.kind ?? '') ? undefined : resource.label;
    for (const place of certificatePlacesOf(holder)) add(certificatesIn(place), place.node.key, user);
  }
}

function kubeconfigEntryOf({ name, parent }: Node): string | undefined {
  const entry = name?.endsWith('-data') ? parent?.parent?.get('name')?.string : undefined;
  return entry && `kubeconfig ${parent!.name} ${quote(entry)}`;
}
