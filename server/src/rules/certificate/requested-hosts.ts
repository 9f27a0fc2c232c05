import { requestedNames } from '../../kubernetes/tls/cert-manager';
import type { Resource } from '../../kubernetes/resource';
import { canonicalIp } from '../../pki/general-names';
import { addField, addItem } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { listed, quote } from '../../text/wording';
import { unsafeFix, type RuleContext } from '../rule';

/** Reports that a cert-manager Certificate does not ask for a host, and offers to add it. */
export function reportUnrequestedHost(
  { report }: RuleContext,
  at: Node,
  host: string,
  certificate: Resource,
  uncertain = false,
): void {
  const names = requestedNames(certificate) ?? [];
  const key = canonicalIp(host) === undefined ? 'dnsNames' : 'ipAddresses';
  const spec = certificate.root.get('spec');
  const list = spec?.field(key);
  const asked = names.length > 0 ? `only ${listed(names.map(quote), 'and', 5)}` : 'no name at all';
  const fault = `${certificate.label} lacks ${quote(host)} in its ${key} and asks for ${asked}`;
  const edits = list ? addItem(list, host) : spec && addField(spec, key, [host]);
  report(at, `${fault}, so what it issues will be refused ("certificate is valid for").`, {
    uncertain,
    related: [{ at: list?.key ?? certificate.location, message: 'The names that it asks for' }],
    fix: unsafeFix(`Add ${quote(host)} to the ${key} of ${certificate.label}`, edits),
  });
}
