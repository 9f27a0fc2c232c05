// Replaces a caBundle with the certificates of a file that the user picked.
import { resourcesOf } from '../../kubernetes/resource';
import { setBundle, tlsClientsOf, type TlsClient } from '../../kubernetes/tls/tls-clients';
import type { Certificate } from '../../pki/certificate';
import { repairOf } from '../../pki/repair';
import { Pem } from '../../pki/value';
import { describeFailure } from '../../pki/verdict';
import { failureAgainst } from '../../pki/verify';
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

const NO_CLIENT = 'Put the cursor in the webhook, conversion webhook or APIService whose caBundle is to be replaced.';

/** `contents` may be PEM or DER. Only its certificates are taken. */
export function bundleFromFile(cursor: Cursor, contents: Buffer): Replacement {
  const client = clientAt(cursor);
  if (!client) return { refusal: NO_CLIENT };
  const text = contents.toString('latin1');
  const pem = new Pem(repairOf(text, 'pem')?.pem ?? text);
  const { certificates, keyBlock } = pem;
  if (certificates.length === 0) {
    const content = keyBlock ? 'a private key and no certificate' : 'no certificate that Go can read';
    return { refusal: `That file holds ${content}.` };
  }
  if (!pem.isFullyRead) return { refusal: 'That file holds too many certificates.' };
  const edits = setBundle(client, certificates);
  if (!edits) return { refusal: 'This caBundle is written in a way that cannot be edited safely.' };

  const labels = () => listed(certificates.map(({ label }) => label));
  const held = certificates.length > 3 ? counted(certificates.length, 'certificate') : labels();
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
    const demands = { now: db.read(clock), host: host?.name, usage: 'serverAuth' } as const;
    const failures = served.map(({ chain }) => failureAgainst(chain, bundle, demands));
    if (!failures[0] || failures.includes(undefined)) continue;
    return `The certificate in ${served[0]!.secret.label} will not verify: ${describeFailure(failures[0], 'that file')}.`;
  }
  return undefined;
}
