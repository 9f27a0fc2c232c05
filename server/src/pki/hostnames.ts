// Whether a certificate is valid for a host, as Go decides it.
import type { Certificate } from './certificate';
import { canonicalIp, type GeneralName } from './general-names';

const LABEL = /^\w[\w-]*$/;

export function coversHost(certificate: Certificate, host: string): boolean {
  const address = canonicalIp(host);
  if (address !== undefined) return namesOf(certificate, 'ip').includes(address);
  return namesOf(certificate, 'dns').some((name) => nameCovers(name, host));
}

/** A wildcard stands for one whole leftmost label. A name that is not well formed matches only its own spelling. */
export function nameCovers(name: string, host: string): boolean {
  const [first = '', ...domain] = name.toLowerCase().split('.');
  const labels = host.toLowerCase().replace(/\.$/, '').split('.');
  const isWildcard = first === '*' && domain.length > 0;
  const isWellFormed = (isWildcard || LABEL.test(first)) && [...domain, ...labels].every((label) => LABEL.test(label));
  if (!isWellFormed) return name.toLowerCase() === host.toLowerCase();
  return (isWildcard || first === labels[0]) && domain.join('.') === labels.slice(1).join('.');
}

/** It has no SANs and names the host in its Common Name, which Go has ignored since 1.15. */
export function reliesOnCommonName({ altNames, commonName }: Certificate, host: string): boolean {
  return altNames === undefined && commonName !== undefined && nameCovers(commonName, host);
}

/** The host that a client of an IP address or an https URL verifies. */
export function hostOfAddress(address: string): string | undefined {
  const isUrl = address.startsWith('https://') && !address.includes('$') && URL.canParse(address);
  const host = isUrl ? new URL(address).hostname.replace(/^\[|\]$/g, '') : canonicalIp(address) && address;
  return host === '0.0.0.0' || host === '::' ? undefined : host;
}

export function namesOf({ altNames = [] }: Certificate, type: GeneralName['type']): string[] {
  return altNames.filter((name) => name.type === type).map(({ text }) => text);
}
