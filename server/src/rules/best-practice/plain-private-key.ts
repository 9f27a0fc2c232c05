import { pemIn } from '../../pki/value';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { resourceRule } from '../rule';

const SHORTEST_KEY = 80;

export const plainPrivateKey = resourceRule({
  id: 'best-practice/plain-private-key',
  severity: 'warning',
  summary: 'A manifest holds a private key that is not encrypted.',
  why: `Whoever can read the repository or its history has the key; base64 hides nothing.
Replace the key, and keep the new one in SOPS, a SealedSecret or a secret store,
or let cert-manager make it. A key with a passphrase is not reported.`,
  preset: 'best-practice',
  example: {
    settings: { presets: ['best-practice'] },
    certificates: { web: { subject: 'CN=web' } },
    files: {
      'secret.yaml': `
        apiVersion: v1
        kind: Secret
        metadata:
          name: signing
        data:
          «signing.key»: <<b64 web.key>>`,
    },
  },
  check({ resource, scope, report }) {
    if (scope.isLive) return;
    for (const node of keyHolders(resource.root)) {
      const holder = node.name === undefined ? 'This value' : quote(node.name);
      const problem = `${holder} holds a private key in plain text, which everyone who can read this file can use.`;
      report(node.key, `${problem} Encrypt it, or make it in the cluster.`);
    }
  },
});

function keyHolders(node: Node): Node[] {
  if (node.kind !== 'scalar') return node.traits?.aliasOf ? [] : node.children.flatMap(keyHolders);
  const { text } = node;
  // What a generator supplies may come from a file that is never committed.
  if (text.length < SHORTEST_KEY || node.traits?.derived) return [];
  const key = pemIn({ node, encoding: text.includes('-----BEGIN') ? 'pem' : 'base64' })?.keyBlock;
  return key && !key.label.startsWith('ENCRYPTED') && !key.hasHeaders ? [node] : [];
}
