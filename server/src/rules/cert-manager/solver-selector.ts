import { hasLabel } from '../../kubernetes/references/selectors';
import type { Resource } from '../../kubernetes/resource';
import { CERT_MANAGER, isToBeReplaced } from '../../kubernetes/tls/cert-manager';
import { issuerOf } from '../../kubernetes/tls/issuers';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { titleOf } from '../reference/links';
import { resourceRule } from '../rule';
import { acmeExample } from './examples';

const PHRASE = 'no configured challenge solvers can be used for this challenge';

export const solverSelector = resourceRule({
  id: 'cert-manager/solver-selector',
  severity: 'warning',
  summary: "No solver of a Certificate's ACME issuer selects one of its names.",
  why: 'A solver with a `selector` serves only the zones and names that it lists, and only Certificates that have its labels. Without a solver, the Order stays pending.',
  prevents: [PHRASE],
  kinds: ['Certificate'],
  example: acmeExample(
    '{selector: {dnsZones: [example.com]}, http01: {ingress: {}}}',
    'shop.example.com, «shop.example.org»',
  ),
  check({ resource, scope, report }) {
    const issuer = resource.group === CERT_MANAGER ? issuerOf(scope, resource) : undefined;
    const solvers = issuer?.root.select('spec.acme.solvers[]') ?? [];
    const selectors = solvers.flatMap((solver) => solver.get('selector') ?? []);
    if (!issuer || selectors.length === 0 || selectors.length < solvers.length) return;
    for (const name of resource.root.select('spec.dnsNames[]')) {
      if (!name.string || isToBeReplaced(name.text)) continue;
      const listing = selectors.filter((selector) => mayList(selector, name.text));
      if (listing.some((selector) => mayPickLabels(selector, resource))) continue;
      const reason = listing.length > 0 ? 'this Certificate, which lacks the labels' : show(name);
      report(name, `No solver of ${titleOf(issuer)} selects ${reason} (${PHRASE}).`, {
        related: (listing.length > 0 ? listing : selectors).map((at) => ({ at, message: "A solver's selector" })),
      });
    }
  },
});

function mayList(selector: Node, name: string): boolean {
  const wanted = name.toLowerCase();
  const fits = (field: string, test: (entry: string) => boolean) => {
    const entries = selector.select(`${field}[]`);
    const mayFit = ({ text, isUnknown }: Node) => isUnknown || isToBeReplaced(text) || test(text.toLowerCase());
    return entries.length === 0 || entries.some(mayFit);
  };
  const byName = fits('dnsNames', (entry) => entry === wanted);
  const byZone = fits('dnsZones', (zone) => `.${wanted}`.endsWith(`.${zone.replace(/\.$/, '')}`));
  // A selector with both lists is given the benefit of either.
  return selector.get('dnsNames') && selector.get('dnsZones') ? byName || byZone : byName && byZone;
}

function mayPickLabels(selector: Node, certificate: Resource): boolean {
  const labels = selector.get('matchLabels');
  return !labels || labels.holdsUnknown || labels.fields.every(({ name, text }) => hasLabel(certificate, [name, text]));
}
