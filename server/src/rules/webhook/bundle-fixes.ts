import { setBundle } from '../../kubernetes/tls/bundle-edits';
import { nameInCluster } from '../../kubernetes/cluster/live-paths';
import { secretFields } from '../../kubernetes/data/secret-fields';
import type { Served } from '../../kubernetes/tls/serving';
import { certificatesIn, type PemField } from '../../pki/value';
import { verify } from '../../pki/verify';
import type { Database } from '../../project/database';
import { clock, rootOf } from '../../project/files';
import { relativePath } from '../../project/paths';
import { printable, quote } from '../../text/wording';
import { safeFix, unsafeFix, type Fix } from '../rule';
import type { Call } from './calls';

/** The Secret's CA if the verifier then passes, else the served certificate itself if it does. */
export function replaceBundleFix(db: Database, call: Call): Fix | undefined {
  const [first] = call.served;
  if (!first || call.requested.length > 0) return undefined;
  const demands = { now: db.read(clock), host: call.host?.name, usage: 'serverAuth' } as const;
  const mends = (field: PemField) =>
    call.served.every(({ chain }) => verify(chain, certificatesIn(field), demands).kind === 'trusted');
  const source = [...otherFieldsOf(first), first.field].find(mends);
  if (!source) return undefined;

  const isPin = source.node === first.field.node;
  const what = `${printable(source.node.name ?? '')} of ${first.secret.label}`;
  const caveat = isPin ? ' (lasts only until it is renewed)' : '';
  // Environments repeat every name, so the Secret's file keeps their batches apart.
  const batch = `Replace every caBundle for ${targetOf(call)} with ${printable(source.node.name ?? '')} from ${placeOf(db, source)}${caveat}`;
  return (isPin ? unsafeFix : safeFix)(
    `Replace caBundle with ${what}${caveat}`,
    setBundle(call, certificatesIn(source)),
    batch,
  );
}

export function targetOf({ service, host }: Call): string {
  return service ? `Service ${quote(`${service.namespace}/${service.name}`)}` : quote(host?.name ?? '');
}

/** `ca.crt` first. */
export function otherFieldsOf({ secret, field }: Served): PemField[] {
  const others = secretFields(secret).filter(({ node }) => node !== field.node);
  return others.sort((a, b) => Number(b.node.name === 'ca.crt') - Number(a.node.name === 'ca.crt'));
}

function placeOf(db: Database, { node }: PemField): string {
  const { file } = node.source;
  return printable(nameInCluster(file) ?? relativePath(rootOf(db, file), file));
}
