import { isCurrent } from '../../kubernetes/tls/kubeconfigs';
import { encoded, Pem } from '../../pki/value';
import { decodeBase64 } from '../../values/base64';
import { combine, remove, renameKey, replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { documentRule, safeFix, unsafeFix, type DocumentContext } from '../rule';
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
  check(context) {
    const { document, report } = context;
    for (const cluster of document.root?.select('clusters[].cluster') ?? []) {
      const authority = fileOrData(context, cluster, 'certificate-authority');
      const skip = cluster.get('insecure-skip-tls-verify');
      if (!authority?.string || skip?.boolean !== true) continue;
      report(skip, `insecure-skip-tls-verify cannot stand beside ${authority.name} ("${INSECURE}").`, {
        uncertain: !isCurrent(context.document.root, cluster),
        related: [{ at: authority.key, message: 'The CA' }],
        fix: unsafeFix('Remove insecure-skip-tls-verify and verify the server', remove(skip)),
      });
    }
    for (const user of document.root?.select('users[].user') ?? []) {
      const certificate = fileOrData(context, user, 'client-certificate');
      if (!certificate?.string || fileOrData(context, user, 'client-key')) continue;
      report(certificate.key, `The client certificate has no key ("${NO_KEY}").`, {
        uncertain: !isCurrent(context.document.root, user),
      });
    }
  },
});

/** Gives the one that is set, and reports it if both are. */
function fileOrData(context: DocumentContext, settings: Node, name: string): Node | undefined {
  const [file, data] = [settings.get(name), settings.get(`${name}-data`)].map((node) =>
    node?.text ? node : undefined,
  );
  if (file?.string && data?.string) {
    context.report(file.key, `${name} and ${name}-data exclude each other ("${BOTH}").`, {
      uncertain: !isCurrent(context.document.root, settings),
      fix: unsafeFix(`Remove ${name} and keep the data`, remove(file)),
    });
  }
  if (file?.string && !data) checkIsPath(context, settings, file);
  return data ?? file;
}

function checkIsPath(context: DocumentContext, settings: Node, file: Node): void {
  const asData = new Pem(file.text).blocks.length > 0 ? encoded(file.text, 'base64') : file.text;
  if (new Pem(decodeBase64(asData)?.toString('latin1') ?? '').blocks.length === 0) return;
  const dataName = `${file.name}-data`;
  const edits = combine(renameKey(file, dataName), asData === file.text ? [] : replaceValue(file, asData));
  context.report(
    file.key,
    `${file.name} takes the path of a file; its content belongs in ${dataName} ("unable to read").`,
    {
      uncertain: !isCurrent(context.document.root, settings),
      fix: settings.field(dataName) ? undefined : safeFix(`Change to ${dataName}`, edits),
    },
  );
}
