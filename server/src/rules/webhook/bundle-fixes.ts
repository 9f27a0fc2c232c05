import { nameInCluster } from '../../kubernetes/cluster/live-paths';
import { secretFields } from '../../kubernetes/data/secret-fields';
import type { Resource } from '../../kubernetes/resource';
import type { Scope } from '../../kubernetes/scope/scope';
import { certificatePlacesOf } from '../../kubernetes/tls/certificate-places';
import type { Served } from '../../kubernetes/tls/serving';
import { setBundle } from '../../kubernetes/tls/tls-clients';
import { withReplaced } from '../../pki/rotation';
import { certificatesIn, type PemField } from '../../pki/value';
import { verifies } from '../../pki/verify';
import type { Database } from '../../project/database';
import { clock } from '../../project/files';
import { pathInRoot } from '../../project/folders';
import { printable, quote } from '../../text/wording';
import { safeFix, unsafeFix, type Fix, type ResourceContext } from '../rule';
import type { Call } from './calls';

interface HeldField {
  readonly holder: Resource;
  readonly field: PemField;
}

/** The first that the verifier then passes: the Secret's CA, a CA nearby, or the served certificate itself. */
export function replaceBundleFix({ db, scope }: ResourceContext, call: Call): Fix | undefined {
  const [first] = call.served;
  if (!first || call.requested.length > 0) return undefined;
  const demands = { now: db.read(clock), host: call.host?.name, usage: 'serverAuth' } as const;
  const mends = ({ field }: HeldField) =>
    call.served.every(({ chain }) => verifies(chain, certificatesIn(field), demands));
  const own = otherFieldsOf(first).map((field) => ({ holder: first.secret, field }));
  const found = own.find(mends) ?? authoritiesNearby(scope).find(mends) ?? { holder: first.secret, field: first.field };
  if (!mends(found)) return undefined;

  const { holder, field: source } = found;
  const caveat = source.node === first.field.node ? ' (lasts only until it is renewed)' : '';
  const [name, sourceName] = [printable(call.bundle?.node.name ?? 'caBundle'), printable(source.node.name ?? '')];
  // Environments repeat every name, so the Secret's file keeps their batches apart.
  const batch = `Replace every ${name} for ${targetOf(call)} with ${sourceName} from ${placeOf(db, source)}${caveat}`;
  const certificates = call.isShared ? withReplaced(call.anchors, certificatesIn(source)) : certificatesIn(source);
  const fix = own.includes(found) && !call.isShared ? safeFix : unsafeFix;
  return fix(`Replace ${name} with ${sourceName} of ${holder.label}${caveat}`, setBundle(call, certificates), batch);
}

/** The values of Secrets and ConfigMaps beside an object that start with a CA. */
export function authoritiesNearby(scope: Scope): HeldField[] {
  return [...scope.neighbours('Secret'), ...scope.neighbours('ConfigMap')].flatMap((holder) =>
    certificatePlacesOf(holder)
      .filter((field) => certificatesIn(field)[0]?.isCa)
      .map((field) => ({ holder, field })),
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
  return printable(nameInCluster(file) ?? pathInRoot(db, file));
}
