// Follows a cert-manager Certificate through its issuer to the CA that will sign it.
import { referencesJudgedBy, referencesOf } from '../references/references';
import type { Certificate } from '../../pki/certificate';
import { isSelfIssued } from '../../pki/signature';
import { certificatesIn, type PemField } from '../../pki/value';
import { certificatesBehind } from './cert-manager';
import type { Resource } from '../resource';
import type { Match, Scope } from '../scope/scope';
import { secretField } from '../data/secret-fields';

/** The CA of a CA issuer, where its Secret is written in the files. */
export interface Signer {
  readonly secret: Resource;
  readonly field: PemField;
  /** The signing certificate, then whatever the Secret holds above it. */
  readonly chain: readonly [Certificate, ...Certificate[]];
}

/** Undefined unless exactly one issuer of cert-manager's own is in view. */
export function issuerOf(scope: Scope, request: Resource): Resource | undefined {
  const [link] = referencesJudgedBy(request, 'cert-manager/issuer-reference');
  return link && onlyOne(scope.find(link).resources);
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
  const link = issuer && referencesOf(issuer).find(({ holder }) => holder.name === 'ca');
  return link && scope.find(link);
}

function onlyOne(resources: readonly Resource[] = []): Resource | undefined {
  return resources.length === 1 ? resources[0] : undefined;
}
