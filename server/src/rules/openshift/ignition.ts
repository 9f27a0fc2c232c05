// The certificates inside the installer's Ignition files, which are one long line of JSON.
import type { Certificate } from '../../pki/certificate';
import { contentOfDataUrl } from '../../pki/data-url';
import { Pem } from '../../pki/value';
import { textOf } from '../../project/files';
import { baseName } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { literalDialect } from '../../text/dialects';
import { Source, type Span } from '../../text/source';
import { parseJson } from '../../util/json';
import { itemsAt, placeOfString, valueAt } from './json';

const TLS_FOLDER = '/opt/openshift/tls/';

export interface InstallerCertificates {
  /** The name of the file that Ignition writes, or of the installer's asset. */
  readonly name: string;
  /** Where that name is written; the content is too long to underline. */
  readonly at: Span;
  readonly certificates: readonly Certificate[];
}

export interface Ignition {
  /** What the installer gave the bootstrap machine. */
  readonly files: readonly InstallerCertificates[];
  /** What a node trusts when it fetches the rest of its configuration. */
  readonly authorities: InstallerCertificates | undefined;
}

const NOTHING: Ignition = { files: [], authorities: undefined };

/** `JSON.parse` reads it, because the file can be megabytes long and only a few places are wanted. */
export const ignitionIn = defineQuery('certificates of an Ignition file', (db, path: string): Ignition => {
  const text = textOf(db, path) ?? '';
  if (!text.includes(TLS_FOLDER) && !text.includes('certificateAuthorities')) return NOTHING;
  const config = parseJson(text);
  const source = new Source(path, text, literalDialect);
  const place = (word: string) => placeOfString(source, word);
  const files = itemsAt(config, 'storage', 'files').flatMap((file) => {
    const written = valueAt(file, 'path');
    if (typeof written !== 'string' || !written.startsWith(TLS_FOLDER) || !written.endsWith('.crt')) return [];
    return [
      {
        name: baseName(written),
        at: place(written),
        certificates: certificatesOfDataUrl(valueAt(file, 'contents', 'source')),
      },
    ];
  });
  const authorities = itemsAt(config, 'ignition', 'security', 'tls', 'certificateAuthorities');
  const certificates = authorities.flatMap((entry) => certificatesOfDataUrl(valueAt(entry, 'source')));
  if (certificates.length === 0) return { files, authorities: undefined };
  return { files, authorities: { name: baseName(path), at: place('certificateAuthorities'), certificates } };
});

function certificatesOfDataUrl(url: unknown): Certificate[] {
  return typeof url === 'string' ? new Pem(contentOfDataUrl(url) ?? '').certificates : [];
}
