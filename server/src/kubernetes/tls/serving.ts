// Finds the certificate that answers when the API server calls a webhook or an aggregated API.
import type { Certificate } from '../../pki/certificate';
import { coversHost, namesOf, reliesOnCommonName } from '../../pki/hostnames';
import { judgePair } from '../../pki/pair';
import { certificatesIn, pemIn, type PemField } from '../../pki/value';
import { allowsUsage, verifies } from '../../pki/verify';
import { certificatesBehind, isForClientsOnly, mayBeCa, mayRequestHost, requestedNames } from './cert-manager';
import { backendsOf, type MountedSecret } from './mounted-secrets';
import type { Resource } from '../resource';
import { mayShareNamespace, type Reach, type Scope } from '../scope/scope';
import { secretField, secretFields } from '../data/secret-fields';
import type { TlsClient } from './tls-clients';

/** A certificate in a Secret. */
export interface Served {
  readonly secret: Resource;
  readonly field: PemField;
  readonly chain: readonly [Certificate, ...Certificate[]];
}

/** All that may answer, so a finding must hold for each. Both lists are empty where that is unknown. */
export interface Serving {
  readonly served: readonly Served[];
  /** cert-manager Certificates, which stand in for what they will issue. */
  readonly requested: readonly Resource[];
  /** The files suggest these but do not prove them. */
  readonly isUncertain: boolean;
}

const UNKNOWN: Serving = { served: [], requested: [], isUncertain: true };
const SERVICE_ADDRESSES = [
  'spec.clusterIP',
  'spec.loadBalancerIP',
  'spec.externalIPs[]',
  'status.loadBalancer.ingress[].*',
];
const AUTHORITY_NAME = /(^|[-_.])(ca|root)/i;
const EXTERNAL_NAME = 'external-dns.alpha.kubernetes.io/hostname';

export function servingOf(scope: Scope, client: TlsClient): Serving {
  const { service, host } = client;
  if (!host) return UNKNOWN;
  const services =
    service && scope.find({ kind: 'Service', group: '', name: service.name, namespace: service.namespace });
  const reached =
    services?.resources ?? scope.neighbours('Service').filter((candidate) => hasAddress(candidate, host.name));
  const backends = reached.map((each) => backendsOf(scope, each, service?.namespace ?? each.namespace, service?.port));
  if (backends.every((each) => each === undefined))
    return services?.is === 'unknown' || scope.isLive ? UNKNOWN : byNameAlone(scope, client, host.name);
  const parts = backends.flatMap(
    (each) => each?.workloads.map((mounts) => choose(mounts, client, host.name)) ?? UNKNOWN,
  );
  if (parts.includes(UNKNOWN)) return UNKNOWN;
  const served = parts.flatMap((part) => part.served);
  return {
    served: served.filter(({ field }, index) => served.findIndex((other) => other.field.node === field.node) === index),
    requested: [...new Set(parts.flatMap((part) => part.requested))],
    isUncertain:
      !services ||
      services.isDistant ||
      backends.some((each) => each?.isDistant) ||
      parts.some((part) => part.isUncertain),
  };
}

/** A pod may mount certificates for other ends too, such as metrics or a database. The one that fits best is the served one. */
function choose(mounts: readonly (MountedSecret | undefined)[], client: TlsClient, host: string): Serving {
  const options = mounts.map((mount) => (mount ? optionOf(mount) : UNKNOWN));
  const exact = narrowed(
    options,
    ([leaf]) => isMeantFor(host, leaf),
    (request) => mayRequestHost(request, host),
  );
  if (exact) return exact;

  const namesake = narrowed(
    options,
    ([leaf]) => isNamedAfter(host, allNamesOf(leaf)),
    (request) => isNamedAfter(host, requestedNames(request)),
  );
  if (options.includes(UNKNOWN)) return namesake ? { ...namesake, isUncertain: true } : UNKNOWN;
  if (namesake) return namesake;

  const isForServers = (request: Resource) => !mayBeCa(request) && !isForClientsOnly(request);
  const likely =
    narrowed(options, (chain) => isTrustedServer(chain, client)) ??
    narrowed(options, ([leaf]) => mayServe(leaf), isForServers);
  return likely ? { ...likely, isUncertain: true } : UNKNOWN;
}

/** The mounts that have something that fits. Within a Secret only what fits is kept, but Secrets that tie all stay. */
function narrowed(
  options: readonly Serving[],
  fits: (chain: Served['chain']) => boolean,
  fitsRequest: (request: Resource) => boolean = () => false,
): Serving | undefined {
  const found = options.filter(
    ({ served, requested }) => served.some(({ chain }) => fits(chain)) || requested.some(fitsRequest),
  );
  if (found.length === 0) return undefined;
  const all = found.flatMap(({ served }) => served);
  const fitting = all.filter(({ chain }) => fits(chain));
  return {
    served: all.filter((each) => fitting.includes(each) || !fitting.some(({ secret }) => secret === each.secret)),
    requested: found.flatMap(({ requested }) => requested),
    isUncertain: found.some(({ isUncertain }) => isUncertain),
  };
}

function optionOf({ match, keys }: MountedSecret): Serving {
  const requested = certificatesBehind(match);
  if (requested.length > 0) return { served: [], requested, isUncertain: match.isDistant };
  const chains = match.resources.map((secret) => servedBy(secret, keys));
  if (chains.length === 0 || chains.includes(undefined)) return UNKNOWN;
  const served = chains.flatMap((each) => each ?? []);
  return served.length > 0 && chains.some((each) => each?.length === 0)
    ? UNKNOWN
    : { served, requested: [], isUncertain: match.isDistant };
}

/** Undefined if the Secret may yet come to hold a certificate, or holds one that no server could load. */
function servedBy(secret: Resource, keys?: readonly string[]): Served[] | undefined {
  const fields = secretFields(secret).filter(({ node }) => keys?.includes(node.name ?? '') ?? true);
  const standard = fields.find(({ node }) => node.name === 'tls.crt');
  const served = (standard ? [standard] : fields).flatMap((field): Served[] => {
    const [leaf, ...rest] = certificatesIn(field);
    const isAuthority = !standard && leaf?.altNames === undefined && AUTHORITY_NAME.test(field.node.name ?? '');
    return leaf && pemIn(field)?.parsed[0] === leaf && !isAuthority ? [{ secret, field, chain: [leaf, ...rest] }] : [];
  });
  const [chain, key] = [pemIn(standard), pemIn(secretField(secret, 'tls.key'))];
  if (chain && key && judgePair(chain, key).kind === 'wrong-order') return undefined;
  const isBlankOrHidden = standard !== undefined || fields.length === 0 || fields.some(({ node }) => !node.string);
  return served.length === 0 && isBlankOrHidden ? undefined : served;
}

/**
 * Without pods to follow, a Secret nearby whose certificate bears the name is most likely the one.
 * Failing that, it is one that is named after the Service and that the caBundle trusts.
 */
function byNameAlone(scope: Scope, client: TlsClient, host: string): Serving {
  const { service, bundle } = client;
  const secretsWithin = (reach: Reach) =>
    scope.neighbours('Secret', reach).filter((secret) => mayShareNamespace(secret, service?.namespace));
  const beside = secretsWithin('beside');
  const secrets = beside.length > 0 || !service || !bundle ? beside : secretsWithin('around');
  const candidates = secrets.filter(({ isEncrypted }) => !isEncrypted).flatMap((secret) => servedBy(secret) ?? []);
  const behindIngress = new Set(
    service ? [] : scope.neighbours('Ingress').flatMap((ingress) => secretNamesFor(ingress, host)),
  );
  const guess = (fits: (candidate: Served) => boolean): Serving => ({
    served: candidates.filter(fits),
    requested: [],
    isUncertain: true,
  });
  if (behindIngress.size > 0) return guess(({ secret }) => behindIngress.has(secret.name));

  // A wildcard for a public domain is shared by many servers.
  const bearsName = (leaf: Certificate) => isMeantFor(host, leaf) && (service !== undefined || isSpeltOut(host, leaf));
  const exact = guess(({ chain }) => bearsName(chain[0]));
  if (exact.served.length > 0) return exact;
  const isNamesake = (leaf: Certificate) => (service ? isNamedAfter(host, allNamesOf(leaf)) : leaf.commonName === host);
  return guess(({ chain }) => isNamesake(chain[0]) && isTrustedServer(chain, client));
}

function isMeantFor(host: string, leaf: Certificate): boolean {
  return coversHost(leaf, host) || reliesOnCommonName(leaf, host);
}

function isSpeltOut(host: string, leaf: Certificate): boolean {
  return [...allNamesOf(leaf), ...namesOf(leaf, 'ip')].includes(host);
}

/** One of the names starts with the same label, as `policy.default.svc` does for `policy.shop.svc`. */
function isNamedAfter(host: string, names: readonly string[] = []): boolean {
  return names.some((name) => name.split('.')[0] === host.split('.')[0]);
}

function allNamesOf(leaf: Certificate): string[] {
  return [...namesOf(leaf, 'dns'), ...(leaf.commonName === undefined ? [] : [leaf.commonName])];
}

function secretNamesFor({ root }: Resource, host: string): (string | undefined)[] {
  return root
    .select('spec.tls[]')
    .filter((tls) => tls.select('hosts[]').some(({ text }) => text === host))
    .map((tls) => tls.get('secretName')?.string);
}

function hasAddress(service: Resource, host: string): boolean {
  const external = service.annotation(EXTERNAL_NAME)?.text.split(/, */) ?? [];
  const addresses = SERVICE_ADDRESSES.flatMap((path) => service.root.select(path)).map(({ text }) => text);
  return [`${service.name}.${service.namespace}`, ...external, ...addresses].includes(host);
}

/** A CA without SANs is mounted so that the pod can sign a certificate of its own. */
function mayServe(leaf: Certificate): boolean {
  return allowsUsage(leaf, 'serverAuth') && (leaf.isCa !== true || leaf.altNames !== undefined);
}

function isTrustedServer(chain: Served['chain'], { bundle }: TlsClient): boolean {
  return mayServe(chain[0]) && verifies(chain, certificatesIn(bundle));
}
