import { pemOf, type Certificate } from '../../pki/certificate';
import { encoded } from '../../pki/value';
import { addField, replaceValue, type Edits } from '../../text/edit/edits';
import type { TlsClient } from './tls-clients';

/** Makes these certificates, and nothing else, a client's caBundle. */
export function setBundle(
  { config, bundle }: Pick<TlsClient, 'config' | 'bundle'>,
  certificates: readonly Certificate[],
): Edits {
  const text = encoded(pemOf(certificates), bundle?.encoding ?? 'base64');
  const field = bundle?.node ?? config.field('caBundle');
  return field ? replaceValue(field, text) : addField(config, 'caBundle', text);
}
