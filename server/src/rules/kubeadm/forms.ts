// The forms of kubeadm's addresses, names and tokens.
import { dnsSubdomain, hasForm } from '../../kubernetes/api/names';
import { parseAddress, type AddressSyntax } from '../../values/addresses';
import { formOf, type ValueForm } from '../shared/value-forms';

/** kubeadm uses Kubernetes' `ParseIPSloppy` and `ParseCIDRSloppy`. */
export const SLOPPY: AddressSyntax = { leadingZeros: true };

const isAddress = (text: string) => parseAddress(text, SLOPPY) !== undefined;
const withoutScheme = (text: string) => text.replace(/^\w+:\/\/|\/$/g, '');

export const isPort = (port: number): boolean => port >= 1 && port <= 65535;

/** As Go's `net.SplitHostPort` splits it. */
function splitHostPort(text: string): [host: string, port: string] | undefined {
  const [, bracketed, plain, port] = /^(?:\[([^[\]]*)\]|([^:[\]]*)):([^:[\]]*)$/.exec(text) ?? [];
  return port === undefined ? undefined : [bracketed ?? plain!, port];
}

export const endpoint: ValueForm = {
  title: 'a host with an optional port',
  fault(text) {
    if (text.includes('://')) return 'it must have no scheme';
    const [host, port] = splitHostPort(text) ?? [text, ''];
    if (port !== '' && !(/^\+?\d+$/.test(port) && isPort(Number(port))))
      return 'the port must be a number from 1 to 65535';
    return isAddress(host) || hasForm(host, dnsSubdomain)
      ? undefined
      : 'the host must be a valid IP address or a lower-case RFC-1123 DNS subdomain';
  },
  mend: (text) => withoutScheme(text).toLowerCase(),
};

export const hostAndPort = formOf(
  'a host and port without a scheme, such as api.example.com:6443',
  (text) => !!splitHostPort(text),
  (text) => {
    const bare = withoutScheme(text);
    return bare.includes(':') ? bare : `${bare}:6443`;
  },
);

const isAltName = (text: string) => isAddress(text) || hasForm(text.replace(/^\*\./, ''), dnsSubdomain);
const bareName = (text: string) =>
  withoutScheme(text)
    .replace(/^([^:]*):\d+$/, '$1')
    .toLowerCase();

export const altName = formOf(
  'a valid IP address, lower-case DNS name or wildcard, with no scheme or port',
  isAltName,
  bareName,
);

/** kubeadm lowers the API server's names and the node's name itself. */
export const altNameInAnyCase = formOf(
  'a valid IP address, DNS name or wildcard, with no scheme or port',
  (text) => isAltName(text.toLowerCase()),
  bareName,
);

export const nodeName: ValueForm = {
  title: 'an RFC 1123 subdomain',
  fault: (text) => dnsSubdomain.fault(text.trim().toLowerCase()),
  mend: (text) => text.replaceAll('_', '-'),
};

export const absolutePath = formOf('an absolute path', /^([/\\]|[A-Za-z]:[/\\])/);
export const bootstrapToken = formOf(
  'a bootstrap token of the form [a-z0-9]{6}.[a-z0-9]{16}',
  /^[a-z\d]{6}\.[a-z\d]{16}$/,
);
export const certificateKey = formOf('a certificate key of 64 hexadecimal digits', /^[\da-f]{64}$/i);
