// Replaces a caBundle with the certificates of a file that the user picked.
import { setBundle } from '../../kubernetes/tls/bundle-edits';
import { resourcesOf } from '../../kubernetes/resource';
import { tlsClientsOf, type TlsClient } from '../../kubernetes/tls/tls-clients';
import type { Certificate } from '../../pki/certificate';
import { repairOf } from '../../pki/repair';
import { Pem } from '../../pki/value';
import { describeFailure, isFailure } from '../../pki/verdict';
import { verify } from '../../pki/verify';
import { clock, textOf } from '../../project/files';
import { placeEdit, type FileEdit } from '../../text/edit/file-edits';
import { fileRange } from '../../text/source';
import { counted, listed } from '../../text/wording';
import { documentCovering } from '../../text/yaml/document';
import type { Cursor } from '../assistant';
import { callsAt, documentsOf } from './find';

export type Replacement =
  | { readonly refusal: string }
  | { readonly edits: readonly FileEdit[]; readonly summary: string; readonly objection: string | undefined };

/** `contents` may be PEM or DER. Only its certificates are taken. */
export function bundleFromFile(cursor: Cursor, contents: Buffer): Replacement {
  const client = clientAt(cursor);
  if (!client)
    return {
      refusal: 'Put the cursor in the webhook, conversion webhook or APIService whose caBundle is to be replaced.',
    };
  const text = contents.toString('latin1');
  const pem = new Pem(repairOf(text, 'pem')?.pem ?? text);
  const { certificates, keyBlock } = pem;
  if (certificates.length === 0) {
    return {
      refusal: `That file holds ${keyBlock ? 'a private key and no certificate' : 'no certificate that Go can read'}.`,
    };
  }
  if (!pem.isFullyRead) return { refusal: 'That file holds too many certificates.' };
  const edits = setBundle(client, certificates);
  if (!edits) return { refusal: 'This caBundle is written in a way that cannot be edited safely.' };

  const held =
    certificates.length > 3
      ? counted(certificates.length, 'certificate')
      : listed(certificates.map(({ label }) => label));
  return {
    edits: edits.map((edit) => placeEdit(edit, textOf(cursor.db, cursor.file) ?? '')),
    summary: `caBundle now holds ${held}.${keyBlock ? ' The private key in the file was left out.' : ''}`,
    objection: objectionTo(cursor, client, certificates),
  };
}

/** The one whose webhook holds the cursor, else the only one of its document. */
function clientAt({ db, file, offset }: Cursor): TlsClient | undefined {
  const document = documentCovering(documentsOf(db, file), offset);
  const clients = document ? resourcesOf(document).flatMap(tlsClientsOf) : [];
  const holdsCursor = ({ config }: TlsClient) => {
    const { start, end } = fileRange(config.parent ?? config);
    return start <= offset && offset <= end;
  };
  return clients.length === 1 ? clients[0] : clients.find(holdsCursor);
}

function objectionTo({ db }: Cursor, { config }: TlsClient, bundle: readonly Certificate[]): string | undefined {
  for (const { served, host } of callsAt(db, config)) {
    const failures = served
      .map(({ chain }) => verify(chain, bundle, { now: db.read(clock), host: host?.name, usage: 'serverAuth' }))
      .filter(isFailure);
    if (!failures[0] || failures.length < served.length) continue;
    return `The certificate in ${served[0]!.secret.label} will not verify: ${describeFailure(failures[0], 'that file')}.`;
  }
  return undefined;
}
