import type { Certificate } from '../../pki/certificate';
import { certificatesIn } from '../../pki/value';
import { secretField } from '../data/secret-fields';
import type { Resource } from '../resource';

/** The certificates under a key of a Secret. */
export function certificatesOf(secret: Resource | undefined, key = 'tls.crt'): Certificate[] {
  return certificatesIn(secret && secretField(secret, key));
}
