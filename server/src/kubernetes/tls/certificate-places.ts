// Where Kubernetes objects keep certificates and keys.
import type { Certificate } from '../../pki/certificate';
import { certificatesIn, type Encoding, type PemField } from '../../pki/value';
import { base64Fault, decodeBase64 } from '../../values/base64';
import type { Node } from '../../text/tree';
import { isBuiltInGroup } from '../api/built-in-groups';
import type { Resource } from '../resource';
import { secretField, secretFields } from '../data/secret-fields';
import { TLS_CLIENT_KINDS, tlsClientsOf } from './tls-clients';

export interface CertificatePlace extends PemField {
  /** A `chain` starts with the certificate that is presented, and any one certificate of a `bundle` will do. */
  readonly holds: 'chain' | 'bundle' | 'key';
  /** `known`: its reader is known to want PEM. `usual`: its name says so. `guessed`: only its content does. */
  readonly certainty: 'known' | 'usual' | 'guessed';
}

/** A certificate and the key that must go with it. */
export interface PairPlace {
  readonly chain: CertificatePlace;
  readonly key: CertificatePlace;
}

export const CERTIFICATE_KINDS: readonly string[] = ['Secret', 'ConfigMap', 'Route', ...TLS_CLIENT_KINDS];

const CERTIFICATE_NAME = /\.(crt|pem|cert)$|^ca[-_.]?(bundle|certs?|certificates?)$/i;
const BUNDLE_NAME = /(^|[-_.])(ca|roots?|trust(ed)?)([-_.]|cert|bundle|$)|bundle/i;
const CUSTOM_BUNDLE_NAME =
  /(^|[-_.])(ca|CA)([-_.A-Z]|cert|bundle|$)|[a-z](Ca|CA)([A-Z]|s?$)|[tT]rust(ed)?(Bundle|Anchor|Cert)/;
const SHORTEST_CERTIFICATE = 200;
const KEY_NAME = /\.key$|(^|[-_.]|priv(ate)?)key\.pem$/i;
const PAIR_ENDING = /[-_.]?(crt|cert(ificate)?|fullchain|(priv(ate)?[-_.]?)?key)(\.pem)?$|\.pem$/i;
const PEM_START = '-----BEGIN ';
const ENCODED_PEM_START = 'LS0tLS1CRUdJTi';
const ROUTE_FIELDS = {
  certificate: 'chain',
  key: 'key',
  caCertificate: 'bundle',
  destinationCACertificate: 'bundle',
} as const;
const NONE: readonly CertificatePlace[] = [];

export function certificatePlacesOf(resource: Resource): readonly CertificatePlace[] {
  const { root, kind, group } = resource;
  if (resource.isEncrypted) return NONE;
  if (kind === 'Secret' && group === '') {
    const isTls = root.get('type')?.text === 'kubernetes.io/tls';
    return secretFields(resource).flatMap((field) =>
      placeByName(field, isTls && /^tls\.(crt|key)$/.test(field.node.name ?? '')),
    );
  }
  if (kind === 'ConfigMap' && group === '') {
    const placesIn = (name: string, encoding: Encoding) =>
      (root.get(name)?.fields ?? []).flatMap((node) => placeByName({ node, encoding }, false));
    return [...placesIn('data', 'pem'), ...placesIn('binaryData', 'base64')];
  }
  if (isRoute(resource))
    return Object.entries(ROUTE_FIELDS).flatMap(([name, holds]) =>
      knownPlace(root.at('spec', 'tls', name), 'pem', holds),
    );
  if (isCustom(resource))
    return certificatesWithin(root).filter(({ node }) => CUSTOM_BUNDLE_NAME.test(node.name ?? ''));
  return tlsClientsOf(resource).flatMap(({ bundle }) => knownPlace(bundle?.node, 'base64', 'bundle'));
}

/** The certificates under a key of a Secret. */
export function certificatesOf(secret: Resource | undefined, key = 'tls.crt'): Certificate[] {
  return certificatesIn(secret && secretField(secret, key));
}

export function mayHoldCertificates(resource: Resource): boolean {
  return CERTIFICATE_KINDS.includes(resource.kind ?? '') || isCustom(resource);
}

export function isCustom({ group }: Resource): boolean {
  return group !== undefined && !isBuiltInGroup(group);
}

/** The values below a node that are PEM or its base64, where nothing but their content says so. */
export function certificatesWithin(node: Node, found: CertificatePlace[] = []): CertificatePlace[] {
  for (const child of node.children) if (!child.traits?.aliasOf) certificatesWithin(child, found);
  if (node.text.length < SHORTEST_CERTIFICATE || node.string === undefined) return found;
  const encoding = node.text.includes(PEM_START) ? 'pem' : node.text.startsWith(ENCODED_PEM_START) && 'base64';
  if (encoding) found.push({ node, encoding, holds: 'bundle', certainty: 'guessed' });
  return found;
}

/** Pairs are told by their names: `tls.crt` and `tls.key`, `cert.pem` and `key.pem`, or those of a Route or a kubeconfig's user. */
export function pairsAmong(places: readonly CertificatePlace[]): PairPlace[] {
  const keys = new Map(places.filter(({ holds }) => holds === 'key').map((key) => [pairIdOf(key), key]));
  if (keys.size === 0) return [];
  return places.flatMap((chain) => {
    const key = chain.holds === 'key' ? undefined : keys.get(pairIdOf(chain));
    return key ? [{ chain, key }] : [];
  });
}

/** What the two names of a pair have in common. A name that says neither is paired with nothing. */
function pairIdOf({ node }: CertificatePlace): string | Node | undefined {
  const name = node.name ?? '';
  if (name.startsWith('client-') && name.endsWith('-data')) return node.parent;
  return PAIR_ENDING.test(name) ? name.replace(PAIR_ENDING, '') : node;
}

export function isRoute({ kind, group }: Resource): boolean {
  return kind === 'Route' && group === 'route.openshift.io';
}

export function knownPlace(
  node: Node | undefined,
  encoding: Encoding,
  holds: CertificatePlace['holds'],
): CertificatePlace[] {
  return node?.string === undefined ? [] : [{ node, encoding, holds, certainty: 'known' }];
}

function placeByName(field: PemField, isKnown: boolean): CertificatePlace[] {
  const { name = '', text } = field.node;
  const isKeyName = KEY_NAME.test(name);
  const isUsual = isKeyName || CERTIFICATE_NAME.test(name);
  const startsAsPem = text.startsWith(PEM_START) || (field.encoding === 'base64' && text.startsWith(ENCODED_PEM_START));
  // Whatever its name, a value that is no base64 may be PEM that was not encoded.
  if (!isUsual && !startsAsPem && (field.encoding === 'pem' || base64Fault(text) === undefined)) return [];
  if (field.node.string === undefined) return [];
  if (!isUsual) return [{ ...field, holds: startsAsKey(text) ? 'key' : 'bundle', certainty: 'guessed' }];
  const certificates = BUNDLE_NAME.test(name) ? 'bundle' : 'chain';
  return [{ ...field, holds: isKeyName ? 'key' : certificates, certainty: isKnown ? 'known' : 'usual' }];
}

function startsAsKey(text: string): boolean {
  const start = text.startsWith(PEM_START) ? text : decodeBase64(text.slice(0, 48))?.toString();
  return /^-----BEGIN [A-Z ]*PRIVATE/.test(start ?? '');
}
