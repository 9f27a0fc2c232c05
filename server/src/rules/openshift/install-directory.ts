// The certificates in the Ignition files and the hidden state that the installer writes. `JSON.parse` reads them,
// because they can be one line of megabytes and only a few places are wanted.
import type { Certificate } from '../../pki/certificate';
import { contentOfDataUrl } from '../../pki/data-url';
import { Pem } from '../../pki/value';
import { textOf } from '../../project/files';
import { baseName, joinPath } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { literalDialect } from '../../text/dialects';
import { Source, type Span } from '../../text/source';
import { isObject, parseJson } from '../../util/json';

export const STATE_FILE = '.openshift_install_state.json';
const TLS_FOLDER = '/opt/openshift/tls/';

export interface InstallerCertificates {
  /** The name of the file that Ignition writes, or of the installer's asset. */
  readonly name: string;
  /** Where that name is written; the content is too long to underline. */
  readonly at: Span;
  readonly certificates: readonly Certificate[];
}

interface Ignition {
  /** What the installer gave the bootstrap machine. */
  readonly files: readonly InstallerCertificates[];
  /** What a node trusts when it fetches the rest of its configuration. */
  readonly authorities?: InstallerCertificates;
}

const NOTHING: Ignition = { files: [] };

export const ignitionIn = defineQuery('certificates of an Ignition file', (db, path: string): Ignition => {
  const source = new Source(path, textOf(db, path) ?? '', literalDialect);
  if (!source.text.includes(TLS_FOLDER) && !source.text.includes('certificateAuthorities')) return NOTHING;
  const config = parseJson(source.text);
  const files = itemsAt(config, 'storage', 'files').flatMap((file) => {
    const written = valueAt(file, 'path');
    if (typeof written !== 'string' || !written.startsWith(TLS_FOLDER) || !written.endsWith('.crt')) return [];
    const certificates = certificatesOfResource(valueAt(file, 'contents'));
    return [{ name: baseName(written), at: placeOf(source, written), certificates }];
  });
  const trusted = itemsAt(config, 'ignition', 'security', 'tls', 'certificateAuthorities');
  const certificates = trusted.flatMap(certificatesOfResource);
  if (certificates.length === 0) return { files };
  return { files, authorities: { name: baseName(path), at: placeOf(source, 'certificateAuthorities'), certificates } };
});

/** What a later run in the same folder reuses. */
export const stateCertificatesIn = defineQuery('certificates of an installer state', (db, folder: string) => {
  const path = joinPath(folder, STATE_FILE);
  const source = new Source(path, textOf(db, path) ?? '', literalDialect);
  const state = parseJson(source.text);
  return Object.entries(isObject(state) ? state : {}).flatMap(([name, asset]): InstallerCertificates[] => {
    const raw = valueAt(asset, 'CertRaw');
    if (typeof raw !== 'string') return [];
    const { certificates } = new Pem(Buffer.from(raw, 'base64').toString('latin1'));
    return [{ name, at: placeOf(source, name), certificates }];
  });
});

function certificatesOfResource(resource: unknown): Certificate[] {
  const url = valueAt(resource, 'source');
  return typeof url === 'string' ? new Pem(contentOfDataUrl(url) ?? '').certificates : [];
}

function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (isObject(value) ? value[key] : undefined), data);
}

function itemsAt(data: unknown, ...keys: string[]): unknown[] {
  const value = valueAt(data, ...keys);
  return Array.isArray(value) ? value : [];
}

/** Where a key or value is first written. */
function placeOf(source: Source, text: string): Span {
  const start = source.text.indexOf(`"${text}"`) + 1;
  return source.span(start, start + text.length);
}
