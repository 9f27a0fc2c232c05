// What the rules of this family share. Their checks take places, so that kubeconfigs and a node's files get the same ones.
import {
  certificatePlacesOf,
  isRoute,
  mayHoldCertificates,
  pairsAmong,
  type CertificatePlace,
  type PairPlace,
} from '../../kubernetes/tls/certificate-places';
import type { Resource } from '../../kubernetes/resource';
import { TLS_CLIENT_KINDS } from '../../kubernetes/tls/tls-clients';
import { judgePair, type PairVerdict } from '../../pki/pair';
import { pemIn, type PemField } from '../../pki/value';
import type { Span } from '../../text/source';
import { printable } from '../../text/wording';
import type { ResourceContext, RuleContext } from '../rule';

export type Reporter = Pick<RuleContext, 'report' | 'notChecked'>;

export interface JudgedPair extends PairPlace {
  readonly verdict: PairVerdict;
}

/** Run it through `once`. */
export function placesOf({ resource }: ResourceContext): readonly CertificatePlace[] {
  return certificatePlacesOf(resource);
}

/** Run it through `once`. */
export function pairsOf(context: ResourceContext): JudgedPair[] {
  const places = context.once(placesOf);
  const keepsKeyInChain = isRoute(context.resource) && !context.resource.root.at('spec', 'tls', 'key');
  const chain = keepsKeyInChain ? places.find(({ holds }) => holds === 'chain') : undefined;
  return judgePairs(chain ? [{ chain, key: chain }] : pairsAmong(places));
}

export function judgePairs(pairs: readonly PairPlace[]): JudgedPair[] {
  return pairs.flatMap((pair) => {
    const [chain, key] = [pemIn(pair.chain), pemIn(pair.key)];
    return chain && key ? [{ ...pair, verdict: judgePair(chain, key) }] : [];
  });
}

export function nameOf({ node }: PemField): string {
  return printable(node.name ?? node.parent?.name ?? 'The value');
}

/** A block is many lines long, so its key stands for it. */
export function underlineOf({ node }: PemField): Span {
  return node.style === 'literal' || node.style === 'folded' ? node.key : node;
}

/** It is kept beside its successor after a rotation. */
export function isRetired({ node }: CertificatePlace): boolean {
  return /(^|[-_.])(old|prev(ious)?|retired|backup)([-_.]|$)/i.test(node.name ?? '');
}

/** The names that Kubernetes and cert-manager have made a convention for PEM. */
export function isConventional(place: CertificatePlace): boolean {
  return place.certainty === 'known' || /^(tls\.crt|tls\.key|ca\.crt|ca-bundle\.crt)$/.test(place.node.name ?? '');
}

export function holdsCertificates(context: ResourceContext): boolean {
  return mayHoldCertificates(context.resource) && context.once(placesOf).length > 0;
}

export function holdsCaBundles({ resource }: ResourceContext): boolean {
  return TLS_CLIENT_KINDS.includes(resource.kind ?? '');
}

/** Only the public key of its certificate counts: it is a sealing key of Sealed Secrets, or Cluster API's key for service accounts. */
export function holdsBareKeyPair({ root, name }: Resource): boolean {
  const labels = root.at('metadata', 'labels');
  const cluster = labels?.get('cluster.x-k8s.io/cluster-name')?.string;
  return (
    labels?.get('sealedsecrets.bitnami.com/sealed-secrets-key') !== undefined ||
    (cluster !== undefined && name === `${cluster}-sa`)
  );
}
