// Objects from which a controller makes others. They stand in for what they make, whose content is unknown.
import type { Node } from '../../text/tree';
import type { Resource } from '../resource';

export interface Output {
  readonly kind: string;
  /** What supplies the name. */
  readonly node: Node;
  /** It may hold placeholders. */
  readonly name: string;
  readonly isUnknownName: boolean;
}

type OutputReader = (resource: Resource) => readonly Output[];

const NOTHING: readonly Output[] = [];
const ISSUER_ANNOTATIONS = ['cert-manager.io/issuer', 'cert-manager.io/cluster-issuer', 'kubernetes.io/tls-acme'];

const OUTPUT_READERS = new Map<string, OutputReader>([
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
  ['Bundle', ({ root }) => ['ConfigMap', 'Secret'].flatMap((kind) => outputs(kind, root.select('metadata.name')))],
  ['Ingress', issuedCertificatesOf],
  ['Service', servingCertificateOf],
  ['StatefulSet', claimsOf],
]);

export function outputsOf(resource: Resource): readonly Output[] {
  const make = OUTPUT_READERS.get(resource.kind ?? '');
  if (!make) return NOTHING;
  let outputs = outputsByResource.get(resource);
  if (!outputs) outputsByResource.set(resource, (outputs = make(resource)));
  return outputs;
}

const outputsByResource = new WeakMap<Resource, readonly Output[]>();

const SECRET_CREATORS = ['Certificate', 'SealedSecret', 'ExternalSecret'];

/** The common kinds that make objects of a kind. */
export function kindsCreating(kind: string): readonly string[] {
  return kind === 'Secret' ? SECRET_CREATORS : [];
}

/** The first of these paths that holds any names decides. */
function secretsNamedAt(...paths: string[]): OutputReader {
  return ({ root }) =>
    outputs('Secret', paths.map((path) => root.select(path)).find((names) => names.length > 0) ?? []);
}

function issuedCertificatesOf(ingress: Resource): readonly Output[] {
  const asksForThem = ISSUER_ANNOTATIONS.some((name) => ingress.annotation(name));
  return asksForThem ? outputs('Secret', ingress.root.select('spec.tls[].secretName')) : NOTHING;
}

function servingCertificateOf(service: Resource): readonly Output[] {
  const name =
    service.annotation('service.beta.openshift.io/serving-cert-secret-name') ??
    service.annotation('service.alpha.openshift.io/serving-cert-secret-name');
  return name ? outputs('Secret', [name]) : NOTHING;
}

function claimsOf({ root }: Resource): Output[] {
  const owner = root.at('metadata', 'name')?.text ?? '';
  const templates = root.select('spec.volumeClaimTemplates[].metadata.name');
  return templates.map((node) => ({
    kind: 'PersistentVolumeClaim',
    node,
    name: `${node.text}-${owner}-\${ORDINAL}`,
    isUnknownName: true,
  }));
}

function outputs(kind: string, names: Node[]): Output[] {
  return names.map((node) => ({ kind, node, name: node.text, isUnknownName: node.isUnknown }));
}
