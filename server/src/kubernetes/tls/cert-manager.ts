// What a cert-manager Certificate says about a certificate that is not issued yet.
import { canonicalIp } from '../../pki/general-names';
import { nameCovers } from '../../pki/hostnames';
import type { Resource } from '../resource';
import { standInsOf, type Match, type Scope } from '../scope/scope';

export const CERT_MANAGER = 'cert-manager.io';
export const INJECT_FROM = `${CERT_MANAGER}/inject-ca-from`;
/** On a Secret, the Certificate that made it and will renew it. */
export const CERTIFICATE_NAME = `${CERT_MANAGER}/certificate-name`;

/** Kustomize's variables, and the capitals that its replacements overwrite in scaffolded projects. */
const STILL_TO_BE_REPLACED = /\$\(|(^|[./])[A-Z][A-Z_]+([./]|$)/;

export function isToBeReplaced(text: string): boolean {
  return STILL_TO_BE_REPLACED.test(text);
}

export function findCertificate(scope: Scope, name: string, namespace?: string): Match {
  return scope.find({ kind: 'Certificate', group: CERT_MANAGER, name, namespace });
}

/** The Certificates that make the Secret that was looked up, if nothing else may. */
export function certificatesBehind(match: Match): readonly Resource[] {
  const standIns = standInsOf(match);
  const isRequest = ({ kind, group }: Resource) => kind === 'Certificate' && group === CERT_MANAGER;
  return standIns.every((each) => isRequest(each) && !each.isUnreadable) ? standIns : [];
}

/** The DNS names and addresses that it will have; undefined if any is unknown. */
export function requestedNames({ root }: Resource): string[] | undefined {
  const lists = [root.at('spec', 'dnsNames'), root.at('spec', 'ipAddresses')].flatMap((list) => list ?? []);
  const names = lists.flatMap(({ items }) => items.map((item) => item.string));
  const isKnown =
    lists.every(({ kind }) => kind === 'list') && names.every((name) => name !== undefined && !isToBeReplaced(name));
  return isKnown ? (names as string[]) : undefined;
}

export function mayRequestHost(certificate: Resource, host: string): boolean {
  const address = canonicalIp(host);
  const covers = (name: string) => (address === undefined ? nameCovers(name, host) : canonicalIp(name) === address);
  return requestedNames(certificate)?.some(covers) ?? true;
}

/** Without `usages` a certificate gets no extended key usage, which allows all. */
export function isForClientsOnly({ root }: Resource): boolean {
  const usages = root.at('spec', 'usages');
  const has = (usage: string) => usages?.items.some(({ text }) => text === usage) ?? false;
  return has('client auth') && !has('server auth') && !has('any') && !usages?.holdsUnknown;
}

export function mayBeCa({ root }: Resource): boolean {
  const flag = root.at('spec', 'isCA');
  return flag !== undefined && flag.boolean !== false;
}
