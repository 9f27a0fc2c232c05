// Certificates and keys in files of their own, given the shape of values so that the same checks serve both.
import { pemIn } from '../../pki/value';
import type { Database } from '../../project/database';
import { folderEntries, foldersUpToRoot, textOf } from '../../project/files';
import { baseName, folderOf, joinPath } from '../../project/paths';
import { defineQuery } from '../../project/query';
import { literalDialect } from '../../text/dialects';
import { lineEnd } from '../../text/lines';
import { Source } from '../../text/source';
import { Node } from '../../text/tree';
import type { CertificatePlace } from './certificate-places';
import { roleOfFile, type Role } from './node-layouts';

/** The folders of a node that users copy as a whole. */
const COPIED_FOLDER = /^\/(etc\/kubernetes|var\/lib\/rancher\/(k3s|rke2)(\/server|\/agent)?)(?=\/)/;

/** The text is the value, the file's name its name, and the first BEGIN line its key. */
const fileAsValue = defineQuery('file as a value', (db, path: string) => {
  const text = textOf(db, path);
  if (text === undefined) return undefined;
  const node = new Node('scalar', 'literal', new Source(path, text, literalDialect), 0, text.length, text);
  node.name = `${folderOf(path).endsWith('/etcd') ? 'etcd/' : ''}${baseName(path)}`;
  node.keyStart = Math.max(0, text.search(/-----BEGIN (CERTIFICATE|PUBLIC KEY)-----/));
  node.keyEnd = lineEnd(text, node.keyStart);
  return node;
});

export function pemFile(db: Database, path: string, holds: CertificatePlace['holds']): CertificatePlace | undefined {
  const node = db.get(fileAsValue, path);
  return node && { node, encoding: 'pem', holds, certainty: 'known' };
}

/** The key of `a.crt` or `a.pem` is in that file, in `a.key` or in `a-key.pem`. */
export function keyBeside(db: Database, path: string): CertificatePlace | undefined {
  const stem = path.replace(/\.\w+$/, '');
  const own = pemFile(db, path, 'key');
  return pemIn(own)?.keyBlock ? own : (pemFile(db, `${stem}.key`, 'key') ?? pemFile(db, `${stem}-key.pem`, 'key'));
}

export function roleAt(db: Database, path: string): Role | undefined {
  return roleOfFile(path, db.get(folderEntries, folderOf(path)) ?? []);
}

/** Finds a file that `referrer` names: in a copy of the node's folders around it, or else at that very path. */
export function fileNamedBy(db: Database, referrer: string, named: string): string | undefined {
  const isAbsolute = /^(\/|[a-z]:\/)/i.test(named);
  if (!isAbsolute) return [joinPath(folderOf(referrer), named)].find((path) => textOf(db, path) !== undefined);
  const copied = COPIED_FOLDER.exec(named)?.[0] ?? '';
  const inCopies = foldersUpToRoot(db, referrer).flatMap((folder) =>
    [named, named.slice(copied.length)].map((rest) => joinPath(folder, rest)),
  );
  return [...inCopies, named].find((path) => textOf(db, path) !== undefined);
}
