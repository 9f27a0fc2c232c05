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

type Maker = (resource: Resource) => readonly Product[];

const NOTHING: readonly Product[] = [];
const ISSUER_ANNOTATIONS = ['cert-manager.io/issuer', 'cert-manager.io/cluster-issuer', 'kubernetes.io/tls-acme'];

const MAKERS = new Map<string, Maker>([
  ['Certificate', secretsNamedAt('spec.secretName')],
  ['SealedSecret', secretsNamedAt('spec.template.metadata.name', 'metadata.name')],
  ['ExternalSecret', secretsNamedAt('spec.target.name', 'metadata.name')],
  [
    'ClusterExternalSecret',
    secretsNamedAt('spec.externalSecretSpec.target.name', 'spec.externalSecretName', 'metadata.name'),
  ],
  ['SopsSecret', secretsNamedAt('spec.secretTemplates[].name')],
  ['SecretProviderClass', secretsNamedAt('spec.secretObjects[].secretName')],
  ['OnePasswordItem', secretsNamedAt('metadata.name')],
  ['VaultStaticSecret', secretsNamedAt('spec.destination.name')],
  ['VaultDynamicSecret', secretsNamedAt('spec.destination.name')],
  ['VaultPKISecret', secretsNamedAt('spec.destination.name')],
  ['Bundle', ({ root }) => ['ConfigMap', 'Secret'].flatMap((kind) => products(kind, root.select('metadata.name')))],
  ['Ingress', issuedCertificatesOf],
  ['Service', servingCertificateOf],
  ['StatefulSet', claimsOf],
]);

export function productsOf(resource: Resource): readonly Product[] {
  const make = MAKERS.get(resource.kind ?? '');
  if (!make) return NOTHING;
  let products = productsByMaker.get(resource);
  if (!products) productsByMaker.set(resource, (products = make(resource)));
  return products;
}

const productsByMaker = new WeakMap<Resource, readonly Product[]>();

const SECRET_MAKERS = ['Certificate', 'SealedSecret', 'ExternalSecret'];

/** The common kinds that make objects of a kind. */
export function makersOf(kind: string): readonly string[] {
  return kind === 'Secret' ? SECRET_MAKERS : [];
}

/** The first of these paths that holds any names decides. */
function secretsNamedAt(...paths: string[]): Maker {
  return ({ root }) =>
    products('Secret', paths.map((path) => root.select(path)).find((names) => names.length > 0) ?? []);
}

function issuedCertificatesOf(ingress: Resource): readonly Product[] {
  const asksForThem = ISSUER_ANNOTATIONS.some((name) => ingress.annotation(name));
  return asksForThem ? products('Secret', ingress.root.select('spec.tls[].secretName')) : NOTHING;
}

function servingCertificateOf(service: Resource): readonly Product[] {
  const name =
    service.annotation('service.beta.openshift.io/serving-cert-secret-name') ??
    service.annotation('service.alpha.openshift.io/serving-cert-secret-name');
  return name ? products('Secret', [name]) : NOTHING;
}

function claimsOf({ root }: Resource): Product[] {
  const owner = root.at('metadata', 'name')?.text ?? '';
  const templates = root.select('spec.volumeClaimTemplates[].metadata.name');
  return templates.map((node) => ({
    kind: 'PersistentVolumeClaim',
    node,
    name: `${node.text}-${owner}-\${ORDINAL}`,
    isUnknownName: true,
  }));
}

function products(kind: string, names: Node[]): Product[] {
  return names.map((node) => ({ kind, node, name: node.text, isUnknownName: node.isUnknown }));
}
