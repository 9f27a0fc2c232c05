// Finds the certificate that answers when the API server calls a webhook or an aggregated API.
import type { Certificate } from '../pki/certificate';
import { coversHost, namesOf, reliesOnCommonName } from '../pki/hostnames';
import { judgePair } from '../pki/pair';
import { certificatesIn, pemIn, type PemField } from '../pki/value';
import { allowsUsage, verify } from '../pki/verify';
import { certificatesBehind, mayRequestHost, requestedNames } from './cert-manager';
import { backendsOf, type MountedSecret } from './mounted-secrets';
import type { Resource } from './resource';
import { mayShareNamespace, type Scope } from './scope';
import { secretField, secretFields } from './secret-fields';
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
const SERVICE_ADDRESSES = ['spec.clusterIP', 'spec.loadBalancerIP', 'spec.externalIPs[]', 'status.loadBalancer.ingress[].*'];
const EXTERNAL_NAME = 'external-dns.alpha.kubernetes.io/hostname';

export function servingOf(scope: Scope, client: TlsClient): Serving {
  const { service, host } = client;
  if (!host) return UNKNOWN;
  const services = service && scope.find({ kind: 'Service', group: '', name: service.name, namespace: service.namespace });
  const reached = services?.resources ?? scope.neighbours('Service').filter((candidate) => hasAddress(candidate, host.name));
  const backends = reached.map((each) => backendsOf(scope, each, service?.namespace ?? each.namespace, service?.port));
  if (backends.every((each) => each === undefined)) return services?.isUnknown || scope.isLive ? UNKNOWN : byNameAlone(scope, client, host.name);
  const parts = backends.flatMap((each) => each?.workloads.map((mounts) => choose(mounts, client, host.name)) ?? UNKNOWN);
  if (parts.includes(UNKNOWN)) return UNKNOWN;
  const served = parts.flatMap((part) => part.served);
  return {
    served: served.filter(({ field }, index) => served.findIndex((other) => other.field.node === field.node) === index),
    requested: [...new Set(parts.flatMap((part) => part.requested))],
    isUncertain: !services || services.isDistant || backends.some((each) => each?.isDistant) || parts.some((part) => part.isUncertain),
  };
}

/** A pod may mount certificates for other ends too, such as metrics or a database. The one that fits best is the served one. */
function choose(mounts: readonly (MountedSecret | undefined)[], client: TlsClient, host: string): Serving {
  const options = mounts.map((mount) => (mount ? optionOf(mount) : UNKNOWN));
  const candidates = options.filter(({ served, requested }) => served.length + requested.length > 0);
  const having = (fits: (served: Served) => boolean, isRequested: (certificate: Resource) => boolean): Serving | undefined => {
    const found = candidates.filter(({ served, requested }) => served.some(fits) || requested.some(isRequested));
    const served = found.flatMap((option) => option.served.filter((each) => fits(each) || !option.served.some((other) => other.secret === each.secret && fits(other))));
    return found.length === 0 ? undefined : { served, requested: found.flatMap(({ requested }) => requested), isUncertain: found.some(({ isUncertain }) => isUncertain) };
  };
  const exact = having(({ chain }) => isFor(chain[0], host), (certificate) => mayRequestHost(certificate, host));
  if (exact) return exact;

  const bundle = certificatesIn(client.bundle);
  const resembles = (names: readonly (string | undefined)[]) => names.some((name) => name?.split('.')[0] === host.split('.')[0]);
  const namesake = having(({ chain }) => resembles([chain[0].commonName, ...namesOf(chain[0], 'dns')]), (certificate) => resembles(requestedNames(certificate) ?? []));
  if (options.includes(UNKNOWN)) return namesake ? { ...namesake, isUncertain: true } : UNKNOWN;
  const trusted = namesake ?? having(({ chain }) => mayServe(chain[0]) && verify(chain, bundle).kind === 'trusted', () => false);
  const likely = trusted ?? having(({ chain }) => mayServe(chain[0]) && chain[0].isCa !== true, isRequestForServer);
  return likely ? { ...likely, isUncertain: likely.isUncertain || !trusted } : UNKNOWN;
}

function optionOf({ match, keys }: MountedSecret): Serving {
  const requested = certificatesBehind(match);
  if (requested.length > 0) return { served: [], requested, isUncertain: match.isDistant };
  const chains = match.resources.map((secret) => servedBy(secret, keys));
  if (chains.length === 0 || chains.includes(undefined)) return UNKNOWN;
  const served = chains.flatMap((each) => each ?? []);
  return served.length > 0 && chains.some((each) => each?.length === 0) ? UNKNOWN : { served, requested: [], isUncertain: match.isDistant };
}

/** Undefined if the Secret may yet come to hold a certificate, or holds one that no server could load. */
function servedBy(secret: Resource, keys?: readonly string[]): Served[] | undefined {
  const fields = secretFields(secret).filter(({ node }) => keys?.includes(node.name ?? '') ?? true);
  const standard = fields.find(({ node }) => node.name === 'tls.crt');
  const served = (standard ? [standard] : fields).flatMap((field): Served[] => {
    const [leaf, ...rest] = certificatesIn(field);
    const isUsable = leaf && pemIn(field)?.parsed[0] === leaf && (standard !== undefined || leaf.altNames !== undefined || !/(^|[-_.])(ca|root)/i.test(field.node.name ?? ''));
    return isUsable ? [{ secret, field, chain: [leaf, ...rest] }] : [];
  });
  const [chain, key] = [pemIn(standard), pemIn(secretField(secret, 'tls.key'))];
  if (chain && key && judgePair(chain, key).kind === 'wrong-order') return undefined;
  const isBlankOrHidden = standard !== undefined || fields.length === 0 || fields.some(({ node }) => !node.string);
  return served.length === 0 && isBlankOrHidden ? undefined : served;
}

/** Without pods to follow, a Secret nearby whose certificate bears the very name is most likely the one. */
function byNameAlone(scope: Scope, { service }: TlsClient, host: string): Serving {
  const secrets = scope.neighbours('Secret').filter((secret) => !secret.isEncrypted && mayShareNamespace(secret, service?.namespace));
  const behindIngress = new Set(service ? [] : scope.neighbours('Ingress').flatMap((ingress) => secretNamesFor(ingress, host)));
  const bearsName = (leaf: Certificate) => namesOf(leaf, 'dns').includes(host) || namesOf(leaf, 'ip').includes(host) || reliesOnCommonName(leaf, host);
  const served = secrets.flatMap((secret) => servedBy(secret) ?? []).filter(({ secret, chain }) => (behindIngress.size > 0 ? behindIngress.has(secret.name) : bearsName(chain[0])));
  return { served, requested: [], isUncertain: true };
}

function secretNamesFor({ root }: Resource, host: string): (string | undefined)[] {
  return root.select('spec.tls[]').filter((tls) => tls.select('hosts[]').some(({ text }) => text === host)).map((tls) => tls.get('secretName')?.string);
}

function hasAddress(service: Resource, host: string): boolean {
  const names = service.annotation(EXTERNAL_NAME)?.text.split(/, */) ?? [];
  return names.includes(host) || SERVICE_ADDRESSES.some((path) => service.root.select(path).some(({ text }) => text === host));
}

function isFor(leaf: Certificate, host: string): boolean {
  return coversHost(leaf, host) || reliesOnCommonName(leaf, host);
}

function mayServe(leaf: Certificate): boolean {
  return allowsUsage(leaf, 'serverAuth');
}

function isRequestForServer({ root }: Resource): boolean {
  const usages = root.select('spec.usages[]').map(({ text }) => text);
  return root.at('spec', 'isCA')?.boolean !== true && (usages.includes('server auth') || !usages.includes('client auth'));
}
