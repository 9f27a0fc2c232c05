// Raises cert-manager's objects to cert-manager.io/v1.
import { CERT_MANAGER } from '../../kubernetes/tls/cert-manager';
import type { Resource } from '../../kubernetes/resource';
import { addField, combine, remove, renameKey, replaceValue, type Edits } from '../../text/edit/edits';
import type { Data } from '../../text/edit/render';
import type { Field, Node } from '../../text/tree';
import { unsafeFix, type Fix } from '../rule';

export const LEGACY_GROUP = 'certmanager.k8s.io';
export const KINDS = ['Certificate', 'CertificateRequest', 'Issuer', 'ClusterIssuer', 'Order', 'Challenge'];

/** A Certificate's old fields, and where they are in v1. */
export const MOVED_FIELDS = new Map<string, readonly [holder: string | undefined, name: string]>([
  ['keyAlgorithm', ['privateKey', 'algorithm']],
  ['keySize', ['privateKey', 'size']],
  ['keyEncoding', ['privateKey', 'encoding']],
  ['organization', ['subject', 'organizations']],
  ['uriSANs', [undefined, 'uris']],
  ['emailSANs', [undefined, 'emailAddresses']],
]);

const RENAMED_PROVIDERS = new Map([
  ['clouddns', 'cloudDNS'],
  ['azuredns', 'azureDNS'],
  ['acmedns', 'acmeDNS'],
]);

export function currentVersion({ kind }: Resource): string {
  return kind === 'Order' || kind === 'Challenge' ? `acme.${CERT_MANAGER}/v1` : `${CERT_MANAGER}/v1`;
}

/** The fields that v1 does not have, since the issuer's solvers took over their job. */
export function fieldsWithoutSuccessor({ root, kind }: Resource): Node[] {
  return (kind === 'Certificate' ? ['spec.acme'] : ['spec.acme.http01', 'spec.acme.dns01']).flatMap((path) =>
    root.select(path),
  );
}

export function migrationFix(resource: Resource): Fix | undefined {
  return unsafeFix(`Migrate to ${currentVersion(resource)}`, migrate(resource), 'Migrate all cert-manager objects');
}

function migrate(resource: Resource): Edits {
  const { root, kind } = resource;
  if (kind === 'Order' || kind === 'Challenge' || needsSolversByHand(resource)) return undefined;
  const httpChallenge = root.at('spec', 'acme', 'http01');
  const group = root.at('spec', 'issuerRef', 'group');
  const request = kind === 'CertificateRequest' ? root.at('spec', 'csr') : undefined;
  return combine(
    replaceValue(root.get('apiVersion')!, currentVersion(resource)),
    group?.string === LEGACY_GROUP ? replaceValue(group, CERT_MANAGER) : [],
    request ? renameKey(request, 'request') : [],
    kind === 'Certificate' ? moveOldFields(root.get('spec')) : [],
    httpChallenge ? asSolver(httpChallenge) : [],
    ...root.select('spec.acme.solvers[].dns01.*').map(respellProvider),
  );
}

/** Only an issuer's lone `http01` has one right solver. */
export function needsSolversByHand(resource: Resource): boolean {
  return fieldsWithoutSuccessor(resource).some(
    ({ name, kind, parent }) => name !== 'http01' || kind !== 'map' || parent?.field('solvers'),
  );
}

function asSolver(http01: Node): Edits {
  return combine(renameKey(http01, 'solvers'), replaceValue(http01, [{ http01: { ingress: http01 } }]));
}

function respellProvider(provider: Node): Edits {
  const name = RENAMED_PROVIDERS.get(provider.name ?? '');
  return name ? renameKey(provider, name) : [];
}

export function oldFieldsOf(spec: Node | undefined): Field[] {
  return spec?.fields.filter(({ name }) => MOVED_FIELDS.has(name)) ?? [];
}

export function moveOldFields(spec: Node | undefined): Edits {
  const old = oldFieldsOf(spec);
  const renames = old.flatMap((field) => {
    const [holder, name] = MOVED_FIELDS.get(field.name)!;
    return holder ? [] : [spec!.field(name) ? undefined : renameKey(field, name)];
  });
  const boundFor = (holder: string) => old.filter(({ name }) => MOVED_FIELDS.get(name)![0] === holder);
  const moves = ['privateKey', 'subject'].map((holder) => moveInto(spec!, holder, boundFor(holder)));
  return combine(...renames, ...moves);
}

/** A new holder takes the place of the first field. */
function moveInto(spec: Node, holderName: string, fields: readonly Field[]): Edits {
  const [first, ...others] = fields;
  if (!first) return [];
  const values = fields.map((field) => [MOVED_FIELDS.get(field.name)![1], newValue(field)] as const);
  const holder = spec.field(holderName);
  if (!holder) {
    const made = combine(renameKey(first, holderName), replaceValue(first, Object.fromEntries(values)));
    return combine(made, ...others.map(remove));
  }
  if (holder.kind !== 'map' || values.some(([name]) => holder.field(name))) return undefined;
  return combine(...fields.map(remove), ...values.map(([name, value]) => addField(holder, name, value)));
}

/** v1 spells algorithms and encodings in capitals. */
function newValue(field: Field): Data {
  return /^(rsa|ecdsa|pkcs[18])$/.test(field.string ?? '') ? field.text.toUpperCase() : field;
}
