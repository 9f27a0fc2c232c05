// Follows a cert-manager Certificate through its issuer to the CA that will sign it.
import { referencesJudgedBy, referencesOf } from '../references/references';
import type { Certificate } from '../../pki/certificate';
import { isSelfIssued } from '../../pki/signature';
import { certificatesIn, type PemField } from '../../pki/value';
import { CERT_MANAGER, certificatesBehind } from './cert-manager';
import type { Resource } from '../resource';
import { mayShareNamespace, type Match, type Scope } from '../scope/scope';
import { secretField } from '../data/secret-fields';
import { certificatesOf } from './certificate-places';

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
  return signerOfIssuer(scope, issuerOf(scope, request));
}

/** The issuer that cert-manager noted on a Secret, else that of the Certificate which names the Secret. */
export function issuerOfSecret(scope: Scope, secret: Resource): Resource | undefined {
  const [name, kind, group] = ['name', 'kind', 'group'].map(
    (part) => secret.annotation(`${CERT_MANAGER}/issuer-${part}`)?.text,
  );
  if (group && group !== CERT_MANAGER) return undefined;
  const namespace = kind === 'ClusterIssuer' ? undefined : secret.namespace;
  if (name) return onlyOne(scope.find({ kind: kind || 'Issuer', group: CERT_MANAGER, name, namespace }).resources);
  const makesIt = (request: Resource) =>
    request.group === CERT_MANAGER &&
    mayShareNamespace(request, secret.namespace) &&
    request.root.at('spec', 'secretName')?.text === secret.name;
  const request = scope.isLive ? undefined : onlyOne(scope.neighbours('Certificate').filter(makesIt));
  return request && issuerOf(scope, request);
}

export function signerOfIssuer(scope: Scope, issuer: Resource | undefined): Signer | undefined {
  const secret = onlyOne(signingSecretOf(scope, issuer)?.resources);
  const field = secret && secretField(secret, 'tls.crt');
  const [first, ...above] = certificatesIn(field);
  if (!secret || !field || !first?.isCa) return undefined;
  return { secret, field, chain: [first, ...above, ...certificatesOf(secret, 'ca.crt')] };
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
