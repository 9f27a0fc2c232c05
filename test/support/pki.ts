// Lets a test's files refer to throwaway certificates. The table's keys are those of CertificateSpec.
import { makeCertificates } from '../../scripts/lib/certificates';
import { dedent } from './workspace';

export { makeCertificates };

const made = new WeakMap();

export const base64 = (text) => Buffer.from(text).toString('base64');

/** PEM text by name: NAME.crt, NAME.key and NAME.pub. A table that several tests share is made once. */
export function pemsOf(table) {
  if (!made.has(table)) made.set(table, makeCertificates(table));
  return made.get(table);
}

/**
 * Fills in `<<b64 leaf.crt ca.crt>>`, `<<b64x2 …>>` (encoded twice), `<<json …>>` (a quoted string) and
 * `<<pem …>>` (indented like its line) in each of some files.
 */
export function withCertificates(files, table) {
  const pems = pemsOf(table);
  const fill = (_, form, names, offset, text) => {
    const pem = names
      .split(' ')
      .map((name) => pems[name] ?? missing(name))
      .join('');
    const indent = /^ */.exec(text.slice(text.lastIndexOf('\n', offset) + 1))[0];
    return {
      b64: base64(pem),
      b64x2: base64(base64(pem)),
      json: JSON.stringify(pem),
      pem: pem.trimEnd().replaceAll('\n', `\n${indent}`),
    }[form];
  };
  return Object.fromEntries(
    Object.entries(files).map(([name, text]) => [
      name,
      dedent(text).replace(/<<(b64|b64x2|json|pem) ([^>]+)>>/g, fill),
    ]),
  );
}

function missing(name) {
  throw new Error(`The table of certificates makes no ${name}.`);
}
