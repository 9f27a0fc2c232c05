// Objects from which a controller makes others. They stand in for what they make, whose content is unknown.
import type { Node } from '../text/tree';
import type { Resource } from './resource';

export interface Product {
  readonly kind: string;
  /** What supplies the name. */
  readonly node: Node;
  /** It may hold placeholders. */
  readonly name: string;
  readonly isUnknownName: boolean;
}

const NOTHING: readonly Product[] = [];
const ISSUER_ANNOTATIONS = ['cert-manager.io/issuer', 'cert-manager.io/cluster-issuer', 'kubernetes.io/tls-acme'];

const MAKERS = new Map<string, (resource: Resource) => readonly Product[]>([
  ['Certificate', ({ root }) => secrets(root.select('spec.secretName'))],
  ['SealedSecret', ({ root }) => secrets(firstAt(root, 'spec.template.metadata.name', 'metadata.name'))],
  ['ExternalSecret', ({ root }) => secrets(firstAt(root, 'spec.target.name', 'metadata.name'))],
  ['ClusterExternalSecret', ({ root }) => secrets(firstAt(root, 'spec.externalSecretSpec.target.name', 'spec.externalSecretName', 'metadata.name'))],
  ['SopsSecret', ({ root }) => secrets(root.select('spec.secretTemplates[].name'))],
  ['SecretProviderClass', ({ root }) => secrets(root.select('spec.secretObjects[].secretName'))],
  ['OnePasswordItem', ({ root }) => secrets(root.select('metadata.name'))],
  ...['VaultStaticSecret', 'VaultDynamicSecret', 'VaultPKISecret'].map((kind) => [kind, ({ root }: Resource) => secrets(root.select('spec.destination.name'))] as const),
  ['Bundle', ({ root }) => ['ConfigMap', 'Secret'].flatMap((kind) => products(kind, root.select('metadata.name')))],
  ['Ingress', (ingress) => (ISSUER_ANNOTATIONS.some((name) => ingress.annotation(name)) ? secrets(ingress.root.select('spec.tls[].secretName')) : NOTHING)],
  ['Service', servingCertificateOf],
  ['StatefulSet', claimsOf],
]);

export function productsOf(resource: Resource): readonly Product[] {
  const make = MAKERS.get(resource.kind ?? '');
  if (!make) return NOTHING;
  let products = productsByMaker.get(resource);
  if (!products) productsByMaker.set(resource, (products = make(resource) ?? NOTHING));
  return products;
}

const productsByMaker = new WeakMap<Resource, readonly Product[]>();

const SECRET_MAKERS = ['Certificate', 'SealedSecret', 'ExternalSecret'];

/** The common kinds that make objects of a kind. */
export function makersOf(kind: string): readonly string[] {
  return kind === 'Secret' ? SECRET_MAKERS : [];
}

function servingCertificateOf(service: Resource): readonly Product[] {
  const name = service.annotation('service.beta.openshift.io/serving-cert-secret-name') ?? service.annotation('service.alpha.openshift.io/serving-cert-secret-name');
  return name ? secrets([name]) : NOTHING;
}

function claimsOf({ root }: Resource): Product[] {
  const owner = root.at('metadata', 'name')?.text ?? '';
  const templates = root.select('spec.volumeClaimTemplates[].metadata.name');
  return templates.map((node) => ({ kind: 'PersistentVolumeClaim', node, name: `${node.text}-${owner}-\${ORDINAL}`, isUnknownName: true }));
}

function firstAt(root: Node, ...paths: string[]): Node[] {
  return paths.flatMap((path) => root.select(path)).slice(0, 1);
}

function secrets(names: Node[]): Product[] {
  return products('Secret', names);
}

function products(kind: string, names: Node[]): Product[] {
  return names.map((node) => ({ kind, node, name: node.text, isUnknownName: node.isUnknown }));
}
