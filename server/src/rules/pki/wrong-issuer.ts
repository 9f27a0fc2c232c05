import { anchorsIn, certificatesIn } from '../../pki/value';
import { explainFailure } from '../../pki/verdict';
import { failureAgainst } from '../../pki/verify';
import { nameOf } from '../certificate/places';
import { nodeCertificates, nodeExample } from './examples';
import { useRule } from './use-rule';

export const wrongIssuer = useRule({
  id: 'pki/wrong-issuer',
  severity: 'error',
  summary: 'A certificate file is not signed by the CA that the node has for it.',
  why:
    'After a CA is replaced, or files of two clusters are mixed, a certificate bears the right issuer name and the wrong signature. ' +
    'A certificate from a CA of another name is a warning, since its peers may trust that CA too.',
  prevents: ['certificate signed by unknown authority', 'crypto/rsa: verification error', 'tls: bad certificate'],
  example: { certificates: nodeCertificates({ issuer: 'old-ca' }), files: nodeExample() },
  check({ use: { at, place, issuer }, report }) {
    const failure = failureAgainst(certificatesIn(place), anchorsIn(issuer));
    if (!issuer || !failure) return;
    report(at, explainFailure(failure, nameOf(issuer), `Its peers refuse ${nameOf(place)}`), {
      uncertain: failure.kind === 'unknown-authority',
      related: [{ at: issuer.node.key, message: 'The CA' }],
    });
  },
});
