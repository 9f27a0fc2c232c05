import { kubeconfigPlacesOf, type CertificatePlace } from '../../kubernetes/tls/certificate-places';
import type { Node } from '../../text/tree';
import type { DocumentContext } from '../rule';

/** What `kubectl config view` prints in place of the data. */
const OMITTED = /^(DATA\+OMITTED|REDACTED)$/;

/** Run it through `once`. */
export function placesOf({ document: { root } }: DocumentContext): CertificatePlace[] {
  return root ? kubeconfigPlacesOf(root).filter(({ node }) => !OMITTED.test(node.text)) : [];
}

/** Whether a cluster's or user's settings belong to the current context. kubectl looks at no others until it is told to. */
export function isCurrent({ document: { root } }: DocumentContext, settings: Node | undefined): boolean {
  const current = root?.get('current-context')?.string;
  const context = root?.select('contexts[]').find((entry) => entry.get('name')?.string === current);
  const chosen = context?.at('context', settings?.name ?? '')?.string;
  return chosen !== undefined && chosen === settings?.parent?.get('name')?.string;
}
