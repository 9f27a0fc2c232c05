// Certificates in any value of any YAML or JSON file, however they are encoded.
import { servingOf, type Serving } from '../../kubernetes/tls/serving';
import { tlsClientsOf, type TlsClient } from '../../kubernetes/tls/tls-clients';
import type { Certificate } from '../../pki/certificate';
import { contentOfDataUrl } from '../../pki/data-url';
import { repairOf } from '../../pki/repair';
import { Pem } from '../../pki/value';
import type { Database } from '../../project/database';
import { fileKind, yamlDocuments } from '../../project/documents';
import { rememberEach } from '../../util/memo';
import { decodeBase64 } from '../../values/base64';
import { nodeAt, type Node } from '../../text/tree';
import { documentCovering, type YamlDocument } from '../../text/yaml/document';
import type { Cursor } from '../assistant';
import { placementsUsing } from '../manifest/edges';

/** PEM, its base64 once or twice, or the base64 of DER. */
export const SIGN_OF_CERTIFICATE =
  /BEGIN(%20| )|LS0tLS1CRUdJTi|0tLS0tQkVHSU4|tLS0tLUJFR0lO|TFMwdExTMUNSVWRK|MII[A-Za-z\d+/]{40}/;

export function documentsOf(db: Database, file: string): readonly YamlDocument[] {
  return fileKind(db, file) === 'ini' ? [] : db.get(yamlDocuments, file);
}

export function nodeUnder({ db, file, offset }: Cursor): Node | undefined {
  const document = documentCovering(documentsOf(db, file), offset);
  return document?.root && nodeAt(document.root, offset - document.source.offset);
}

/** Also those that a mangled value was meant to hold. */
export function certificatesAt(node: Node): readonly Certificate[] {
  return node.kind === 'scalar' && SIGN_OF_CERTIFICATE.test(node.text) ? decodeCertificates(node) : [];
}

const decodeCertificates = rememberEach((node: Node) => {
  const text = contentOfDataUrl(node.text) ?? node.text;
  const decoded = decodeBase64(text)?.toString('latin1');
  const repaired = repairOf(text, decoded === undefined ? 'pem' : 'base64')?.pem;
  return new Pem(repaired ?? decoded ?? text).certificates;
});

/** What answers the call that a `clientConfig` or an APIService's `spec` describes, in each of its scopes. */
export function callsAt(db: Database, config: Node | undefined): (TlsClient & Serving)[] {
  if (!config?.get('service') && !config?.get('url') && !config?.get('caBundle')) return [];
  const isWrittenHere = (node: Node | undefined) =>
    node?.source === config.source && node.start >= config.start && node.end <= config.end;
  return placementsUsing(db, config.source).flatMap((placement) =>
    tlsClientsOf(placement.resource)
      .filter((client) => isWrittenHere(client.bundle?.node) || isWrittenHere(client.config))
      .map((client) => ({ ...client, ...servingOf(placement.scopeIn(db), client) })),
  );
}
