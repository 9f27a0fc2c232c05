import { engineRule } from '../rule';

export const handshake = engineRule({
  id: 'cluster/handshake',
  severity: 'error',
  summary: "The API server's certificate fails verification against the kubeconfig.",
  why: `kubectl and every installer fail on this with a message that does not say which side is wrong. The finding compares the chain that the
server sends with the kubeconfig's CAs: a CA of the same name with another key means that the two come from different installs, and their
dates say which is the older. It also names an expired certificate or a wrong name. Nothing else of the cluster is checked.`,
  prevents: [
    'certificate signed by unknown authority',
    'crypto/rsa: verification error',
    'certificate has expired or is not yet valid',
    'certificate is valid for',
  ],
  example: { files: {} },
});
