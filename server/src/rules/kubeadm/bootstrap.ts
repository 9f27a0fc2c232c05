import type { Node } from '../../text/tree';
import type { ReportFn } from '../rule';
import { formOf, reportForm, reportForms } from '../shared/value-forms';
import { kindOf, kubeadmRule } from './configuration';
import { bootstrapToken } from './forms';

/** Only `kubeadm join` looks at these. */
const DISCOVERY_FORMS = {
  'caCertHashes[]': formOf('"sha256:" and 64 hexadecimal digits', /^sha256:[\da-f]{64}$/i),
  apiServerEndpoint: formOf('a host and port without a scheme', (text) => !/^\w+:\/\/[^:]*$/.test(text)),
};

export const bootstrap = kubeadmRule({
  id: 'kubeadm/bootstrap',
  severity: 'error',
  summary: 'The tokens or the discovery settings by which nodes join are incomplete or contradict each other.',
  why: 'kubeadm refuses the file. A joining node finds and trusts the cluster either by a token with the hash of its CA, or by a kubeconfig file.',
  prevents: [
    'bootstrapToken or file must be set',
    'using token-based discovery without caCertHashes can be unsafe',
    'mutually exclusive',
  ],
  kinds: ['InitConfiguration', 'JoinConfiguration'],
  example: {
    files: {
      'join.yaml': `
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: JoinConfiguration
        discovery:
          «bootstrapToken»:
            apiServerEndpoint: api.example.com:6443
            token: abcdef.0123456789abcdef`,
    },
  },
  check(root, { report }) {
    if (kindOf(root) === 'JoinConfiguration') checkDiscovery(root, report);
    else for (const token of root.select('bootstrapTokens[]')) checkToken(token, report);
  },
});

function checkToken(entry: Node, report: ReportFn): void {
  const [token, expires, groups, usages] = ['token', 'expires', 'groups', 'usages'].map((name) => entry.get(name));
  if (token) reportForm(token, bootstrapToken, report);
  if (expires && entry.get('ttl')) report(expires.key, 'A token\'s "ttl" and "expires" are mutually exclusive.');
  if (usages?.items.length && !usages.holdsUnknown && usages.items.every(({ text }) => text === 'signing')) {
    const fault = `A token belongs to ${groups ? 'its' : 'the default'} groups, so its usages must include "authentication"`;
    report(usages, `${fault} (token groups cannot be specified).`);
  }
}

function checkDiscovery(root: Node, report: ReportFn): void {
  const discovery = root.get('discovery');
  if (discovery && discovery.kind !== 'map') return;
  const [byToken, byFile] = [discovery?.get('bootstrapToken'), discovery?.get('file')];
  if (!byToken && !byFile)
    report(discovery ?? root.get('kind')!, 'Under "discovery", bootstrapToken or file must be set.');
  if (byToken && byFile) report(byFile.key, 'Under "discovery", bootstrapToken and file cannot both be set.');
  if (byToken?.kind !== 'map') return;
  for (const name of ['token', 'apiServerEndpoint']) {
    const field = byToken.get(name);
    if (!field || field.string === '') report(byToken, `Required value: token-based discovery needs "${name}".`);
  }
  const hashes = byToken.get('caCertHashes');
  const hasHashes = hashes && (hashes.kind !== 'list' || hashes.items.length > 0);
  const skip = byToken.get('unsafeSkipCAVerification');
  if (!hasHashes && (!skip || skip.boolean === false)) {
    const demand = 'Token-based discovery needs caCertHashes to trust the cluster';
    report(byToken, `${demand}, or else unsafeSkipCAVerification: true.`);
  }
  reportForms(byToken, DISCOVERY_FORMS, report, { severity: 'warning' });
}
