import { kubeconfigPlacesOf, type CertificatePlace } from '../../kubernetes/tls/certificate-places';
import type { DocumentContext } from '../rule';

/** What `kubectl config view` prints in place of the data. */
const OMITTED = /^(DATA\+OMITTED|REDACTED)$/;

/** Run it through `once`. */
export function placesOf({ document: { root } }: DocumentContext): CertificatePlace[] {
  return root ? kubeconfigPlacesOf(root).filter(({ node }) => !OMITTED.test(node.text)) : [];
}
