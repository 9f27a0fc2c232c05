// Follows a cert-manager Certificate through its issuer to the CA that will sign it.
import type { Certificate } from '../../pki/certificate';
import { isSelfIssued } from '../../pki/signature';
import { certificatesIn, type PemField } from '../../pki/value';
import { CERT_MANAGER, certificatesBehind } from './cert-manager';
import type { Resource } from '../resource';
import type { Match, Reference, Scope } from '../scope/scope';
import { secretField } from '../data/secret-fields';

/** The CA of a CA issuer, where its Secret is written in the files. */
export interface Signer {
  readonly secret: Resource;
  readonly field: PemField;
  /** The signing certificate, then whatever the Secret holds above it. */
  readonly chain: readonly [Certificate, ...Certificate[]];
}

/** What a reference from this namespace means. */
export function issuerNamed(kind: string, name: string, namespace: string | undefined): Reference {
  return { kind, group: CERT_MANAGER, name, namespace: kind === 'Issuer' ? namespace : undefined };
}

/** Undefined unless exactly one issuer of cert-manager's own is in view. */
export function issuerOf(scope: Scope, { root, namespace }: Resource): Resource | undefined {
  const [name, kindNode, group] = ['name', 'kind', 'group'].map((key) => root.at('spec', 'issuerRef', key));
  const kind = kindNode?.text || 'Issuer';
  if (!name?.string || (group?.text || CERT_MANAGER) !== CERT_MANAGER) return undefined;
  return onlyOne(scope.find(issuerNamed(kind, name.string, namespace)).resources);
}

export function signerOf(scope: Scope, request: Resource): Signer | undefined {
  const secret = onlyOne(signingSecretOf(scope, issuerOf(scope, request))?.resources);
  const field = secret && secretField(secret, 'tls.crt');
  const [first, ...above] = certificatesIn(field);
  if (!secret || !field || !first?.isCa) return undefined;
  return { secret, field, chain: [first, ...above, ...certificatesIn(secretField(secret, 'ca.crt'))] };
}

/** The self-signed Certificate at the top of its chain, which may be itself, or the root in a Secret. Undefined if that is out of view. */
export function rootAuthorityOf(scope: Scope, request: Resource): Resource | Certificate | undefined {
  const chain = new Set([request]);
  for (const link of chain) {
    const issuer = issuerOf(scope, link);
    if (issuer?.root.get('spec')?.field('selfSigned')) return link;
    const secret = signingSecretOf(scope, issuer);
    const above = secret && onlyOne(certificatesBehind(secret));
    if (!above) return signerOf(scope, link)?.chain.find(isSelfIssued);
    chain.add(above);
  }
  return undefined;
}

function signingSecretOf(scope: Scope, issuer: Resource | undefined): Match | undefined {
  const name = issuer?.root.at('spec', 'ca', 'secretName')?.string;
  return name
    ? scope.find({
        kind: 'Secret',
        group: '',
        name,
        namespace: issuer?.kind === 'Issuer' ? issuer.namespace : undefined,
      })
    : undefined;
}

function onlyOne(resources: readonly Resource[] = []): Resource | undefined {
  return resources.length === 1 ? resources[0] : undefined;
}
