import { CERTIFICATE_KINDS } from '../../kubernetes/tls/certificate-places';
import { pemOf } from '../../pki/certificate';
import { pemIn, replacePem } from '../../pki/value';
import { resourceRule, unsafeFix } from '../rule';
import { shopCertificates } from './examples';
import { nameOf, placesOf, underlineOf } from './places';

export const exposedKey = resourceRule({
  id: 'certificate/exposed-key',
  severity: 'warning',
  summary: 'A bundle of trusted certificates outside a Secret also holds a private key.',
  why:
    'Go skips the key, so nothing fails. But everyone who may read the object has it, and with the key of a CA can sign for any name. ' +
    'Remove it, and replace the CA if the file was applied or shared.',
  fixes: 'unsafe',
  kinds: CERTIFICATE_KINDS.filter((kind) => kind !== 'Secret'),
  example: {
    certificates: shopCertificates(),
    files: {
      'trust.yaml': `
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: trust
        data:
          «ca.crt»: |
            <<pem ca.crt ca.key>>`,
    },
  },
  check(context) {
    for (const place of context.once(placesOf)) {
      const pem = place.holds === 'bundle' && place.certainty !== 'guessed' ? pemIn(place) : undefined;
      // A key alone is certificate/unreadable's finding.
      if (!pem?.keyBlock || pem.certificates.length === 0) continue;
      const edits = pem.isFullyRead ? replacePem(place, pemOf(pem.certificates)) : undefined;
      const message = `${nameOf(place)} also holds a private key, which everyone who may read this ${context.resource.kind} can take.`;
      context.report(underlineOf(place), message, { fix: unsafeFix('Keep only the certificates', edits) });
    }
  },
});
