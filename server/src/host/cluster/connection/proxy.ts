import { contains, parseAddress, parseCidr } from '../../../values/addresses';
import { ClusterError } from '../errors';
import type { KubeContext } from './kubeconfig';

/** `proxy-url`, else what the environment says, by Go's rules. */
export function proxyFor(
  { cluster, server }: Pick<KubeContext, 'server'> & Partial<Pick<KubeContext, 'cluster'>>,
  environment = process.env,
): string | undefined {
  const variable = (name: string) => environment[name] || environment[name.toLowerCase()];
  const inherited = isExempt(server, variable('NO_PROXY') ?? '')
    ? undefined
    : variable(server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const proxy = cluster?.get('proxy-url')?.text || inherited;
  if (!proxy) return undefined;
  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (!/^(https?|socks5h?):/.test(address) || !URL.canParse(address))
    throw new ClusterError('the proxy is no http, https or socks5 address');
  // kubectl lets a SOCKS proxy resolve the name, which the library does only for socks5h.
  return address.replace(/^socks5:/, 'socks5h:');
}

export function hostOf(server: URL): string {
  return server.hostname.replace(/^\[|\]$/g, '');
}

function isExempt(server: URL, noProxy: string): boolean {
  const host = hostOf(server);
  const address = parseAddress(host);
  const port = server.port || (server.protocol === 'https:' ? '443' : '80');
  return ['localhost', '127.0.0.0/8', '::1', ...noProxy.toLowerCase().split(',')]
    .map((entry) => entry.trim())
    .some((entry) => {
      if (entry === '*' || entry === host || entry === `${server.hostname}:${port}`) return true;
      const network = parseCidr(entry);
      if (address) return network !== undefined && contains(network, address);
      const domain = entry.replace(new RegExp(`:${port}$`), '').replace(/^\*?\.?/, '.');
      return domain !== '.' && host.endsWith(domain);
    });
}
