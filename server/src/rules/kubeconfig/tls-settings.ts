import { isCurrent } from '../../kubernetes/tls/kubeconfigs';
import { encoded, pemIn, type Encoding } from '../../pki/value';
import { combine, remove, renameKey, replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { documentRule, type ReportFn, safeFix, unsafeFix } from '../rule';
import { kubeconfigCertificates, kubeconfigExample } from './examples';

const INSECURE = 'specifying a root certificates file with the insecure flag is not allowed';
const BOTH = 'are both specified';
const NO_KEY = 'client-key-data or client-key must be specified';

export const tlsSettings = documentRule({
  id: 'kubeconfig/tls-settings',
  severity: 'error',
  summary: "A kubeconfig's TLS settings contradict each other.",
  why:
    'kubectl refuses a CA beside `insecure-skip-tls-verify: true`, anything given both as a file and as data, ' +
    'data in the place of a path, and a client certificate without a key.',
  prevents: [INSECURE, BOTH, NO_KEY],
  fixes: 'safe',
  roles: ['kubeconfig'],
  example: {
    certificates: kubeconfigCertificates(),
    files: { kubeconfig: kubeconfigExample({ cluster: 'insecure-skip-tls-verify: «true»' }) },
  },
  check({ document: { root }, report }) {
    // A fault outside the current context stops nothing yet.
    const reportIn =
      (settings: Node): ReportFn =>
      (at, message, details) =>
        report(at, message, { ...details, uncertain: !isCurrent(root, settings) });
    for (const cluster of root?.select('clusters[].cluster') ?? []) checkCluster(cluster, reportIn(cluster));
    for (const user of root?.select('users[].user') ?? []) checkUser(user, reportIn(user));
  },
});

function checkCluster(cluster: Node, report: ReportFn): void {
  const authority = fileOrData(cluster, 'certificate-authority', report);
  const skip = cluster.get('insecure-skip-tls-verify');
  if (!authority?.string || skip?.boolean !== true) return;
  report(skip, `insecure-skip-tls-verify cannot stand beside ${authority.name} ("${INSECURE}").`, {
    related: [{ at: authority.key, message: 'The CA' }],
    fix: unsafeFix('Remove insecure-skip-tls-verify and verify the server', remove(skip)),
  });
}

function checkUser(user: Node, report: ReportFn): void {
  const certificate = fileOrData(user, 'client-certificate', report);
  if (certificate?.string && !fileOrData(user, 'client-key', report))
    report(certificate.key, `The client certificate has no key ("${NO_KEY}").`);
}

/** Gives the one that is set, and reports it if both are. */
function fileOrData(settings: Node, name: string, report: ReportFn): Node | undefined {
  const [file, data] = [name, `${name}-data`].map((key) => (settings.get(key)?.text ? settings.get(key) : undefined));
  if (file?.string && data?.string) {
    const fix = unsafeFix(`Remove ${name} and keep the data`, remove(file));
    report(file.key, `${name} and ${name}-data exclude each other ("${BOTH}").`, { fix });
  }
  if (file?.string && !data) checkIsPath(settings, file, report);
  return data ?? file;
}

function checkIsPath(settings: Node, file: Node, report: ReportFn): void {
  const holdsPem = (encoding: Encoding) => Boolean(pemIn({ node: file, encoding })?.blocks.length);
  if (!holdsPem('pem') && !holdsPem('base64')) return;
  const dataName = `${file.name}-data`;
  const encoding = holdsPem('pem') ? replaceValue(file, encoded(file.text, 'base64')) : [];
  const edits = settings.field(dataName) ? undefined : combine(renameKey(file, dataName), encoding);
  report(file.key, `${file.name} takes the path of a file; its content belongs in ${dataName} ("unable to read").`, {
    fix: safeFix(`Change to ${dataName}`, edits),
  });
}
