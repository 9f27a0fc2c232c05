import { remove } from '../../text/edits';
import type { Node } from '../../text/tree';
import { documentRule, unsafeFix, type DocumentContext } from '../rule';
import { isCurrent } from './entries';
import { kubeconfigCertificates, kubeconfigExample } from './examples';

const INSECURE = 'specifying a root certificates file with the insecure flag is not allowed';
const BOTH = 'are both specified';
const NO_KEY = 'client-key-data or client-key must be specified';

export const tlsSettings = documentRule({
  id: 'kubeconfig/tls-settings',
  severity: 'error',
  summary: "A kubeconfig's TLS settings contradict each other.",
  why: 'kubectl refuses a CA beside `insecure-skip-tls-verify: true`, anything given both as a file and as data, and a client certificate without a key.',
  prevents: [INSECURE, BOTH, NO_KEY],
  fixes: 'unsafe',
  roles: ['kubeconfig'],
  example: { certificates: kubeconfigCertificates(), files: { kubeconfig: kubeconfigExample({ cluster: 'insecure-skip-tls-verify: «true»' }) } },
  check(context) {
    const { document, report } = context;
    for (const cluster of document.root?.select('clusters[].cluster') ?? []) {
      const authority = fileOrData(context, cluster, 'certificate-authority');
      const skip = cluster.get('insecure-skip-tls-verify');
      if (!authority?.string || skip?.boolean !== true) continue;
      report(skip, `insecure-skip-tls-verify cannot stand beside ${authority.name} ("${INSECURE}").`, {
        uncertain: !isCurrent(context, cluster),
        related: [{ at: authority.key, message: 'The CA' }],
        fix: unsafeFix('Remove insecure-skip-tls-verify and verify the server', remove(skip)),
      });
    }
    for (const user of document.root?.select('users[].user') ?? []) {
      const certificate = fileOrData(context, user, 'client-certificate');
      if (!certificate?.string || fileOrData(context, user, 'client-key')) continue;
      report(certificate.key, `The client certificate has no key ("${NO_KEY}").`, { uncertain: !isCurrent(context, user) });
    }
  },
});

/** Gives the one that is set, and reports it if both are. */
function fileOrData(context: DocumentContext, settings: Node, name: string): Node | undefined {
  const [file, data] = [settings.get(name), settings.get(`${name}-data`)].map((node) => (node?.text ? node : undefined));
  if (file?.string && data?.string) {
    context.report(file.key, `${name} and ${name}-data exclude each other ("${BOTH}").`, {
      uncertain: !isCurrent(context, settings),
      fix: unsafeFix(`Remove ${name} and keep the data`, remove(file)),
    });
  }
  return data ?? file;
}
