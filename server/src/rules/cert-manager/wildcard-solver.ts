import { CERT_MANAGER } from '../../kubernetes/tls/cert-manager';
import { issuerOf } from '../../kubernetes/tls/issuers';
import { show } from '../../text/wording';
import { resourceRule } from '../rule';
import { acmeExample } from './examples';

export const wildcardSolver = resourceRule({
  id: 'cert-manager/wildcard-solver',
  severity: 'warning',
  summary: 'A Certificate asks for a wildcard from an ACME issuer that has no DNS solver.',
  why: 'An HTTP challenge proves one host only, so ACME servers offer none for a wildcard. The Order stays pending.',
  prevents: ['no configured challenge solvers can be used for this challenge'],
  kinds: ['Certificate'],
  example: acmeExample('{http01: {ingress: {}}}', '«"*.example.com"»'),
  check({ resource, scope, report }) {
    const wildcard = resource.root.select('spec.dnsNames[]').find(({ text }) => text.startsWith('*.'));
    const issuer = wildcard && resource.group === CERT_MANAGER ? issuerOf(scope, resource) : undefined;
    const solvers = issuer?.root.at('spec', 'acme', 'solvers');
    if (!wildcard || !issuer || !solvers?.items.length || !solvers.items.every((solver) => solver.get('http01')))
      return;
    const phrase = '("no configured challenge solvers can be used for this challenge")';
    report(wildcard, `${show(wildcard)} needs a dns01 solver, but ${issuer.label} has only http01 ${phrase}.`, {
      related: [{ at: solvers.key, message: 'The solvers' }],
    });
  },
});
