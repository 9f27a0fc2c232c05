import { expired } from '../../../server/src/rules/certificate/expired';
import { expiring } from '../../../server/src/rules/certificate/expiring';
import { testRule } from '../../support/rule-tester';
import {
  certificates,
  certManagerCertificate,
  configMap,
  HOST,
  route,
  secret,
  server,
  sharing,
  tlsSecret,
  webhook,
} from '../../support/webhooks';

const table = {
  ...certificates,
  weekly: { subject: 'CN=weekly', fromDay: -1, toDay: 6 },
  daily: { subject: 'CN=daily', fromDay: -0.9, toDay: 0.1 },
};
const holding = (value) => ({ 'secret.yaml': tlsSecret(value, '${KEY}') });
const labelled = (label) => ({
  'secret.yaml': tlsSecret('<<b64 expired.crt>>', '${KEY}', { name: 'shop-sa' }).replace(
    'annotations: {}',
    `labels: { ${label} }`,
  ),
});
const renewedAt = (time) => ({
  'secret.yaml': tlsSecret('«<<b64 expiring.crt>>»', '${KEY}', {
    annotations: '{ cert-manager.io/certificate-name: serving }',
  }),
  'certificate.yaml': `${certManagerCertificate(HOST)}status: { renewalTime: "${new Date(time).toISOString()}" }\n`,
});
const DAY = 86_400_000;

testRule(
  expired,
  sharing(table, {
    'a leaf': {
      files: holding('«<<b64 expired.crt ca.crt>>»'),
      message: /"policy" in tls.crt expired on \d{4}-/,
      severity: 'error',
    },
    'a leaf that is not valid yet': {
      files: holding('«<<b64 early.crt>>»'),
      message: /not valid before/,
      severity: 'warning',
    },
    'a leaf at a later date': { files: holding('«<<b64 leaf.crt>>»'), now: Date.now() + 3001 * DAY },
    'the intermediate that signed the leaf': {
      files: holding('«<<b64 deep.crt expired-issuing.crt>>»'),
      message: /intermediate "issuing-ca"/,
      severity: 'warning',
    },
    'a Route, which the router forgives': {
      files: { 'route.yaml': route('certificate: «<<json expired.crt expired.key>>»') },
      severity: 'warning',
    },
    'a bundle with nothing valid': {
      files: { 'trust.yaml': configMap('ca.crt: «<<json expired-ca.crt>>»') },
      severity: 'warning',
    },
    'the anchor in use, beside a valid stranger': {
      files: {
        'webhook.yaml': webhook('«<<b64 stranger.crt expired-ca.crt>>»'),
        'server.yaml': server('leaf.crt', 'ca.crt'),
      },
      severity: 'error',
      fixed: { 'webhook.yaml': webhook('<<b64 ca.crt>>') },
    },
    'accepts expired certificates that nothing needs': {
      files: {
        'webhook.yaml': webhook('<<b64 expired-ca.crt ca.crt>>'),
        'server.yaml': server('deep.crt expired-issuing.crt issuing.crt expired-ca.crt', 'expired-ca.crt ca.crt'),
      },
    },
    'accepts a CA that is kept after a rotation': {
      files: { 'secret.yaml': secret({ 'ca.crt': '<<b64 ca.crt>>', 'ca-old.crt': '<<b64 expired-ca.crt>>' }) },
    },
    'accepts an old key of Sealed Secrets': { files: labelled('sealedsecrets.bitnami.com/sealed-secrets-key: active') },
    'accepts a certificate that only carries the key for service accounts': {
      files: labelled('cluster.x-k8s.io/cluster-name: shop'),
    },
    'is quiet about a bundle that an injector overwrites': {
      files: {
        'webhook.yaml': webhook('<<b64 expired-ca.crt>>', {
          annotation: 'service.beta.openshift.io/inject-cabundle: "true"',
        }),
      },
    },
  }),
);

testRule(
  expiring,
  sharing(table, {
    'a leaf with ten days left': { files: holding('«<<b64 expiring.crt>>»'), severity: 'warning' },
    'a caBundle': { files: { 'webhook.yaml': webhook('«<<b64 expiring-ca.crt>>»') } },
    'only notes one that lives for a day': { files: holding('«<<b64 daily.crt>>»'), severity: 'info' },
    'only notes one that cert-manager is yet to renew': { files: renewedAt(Date.now() + DAY), severity: 'info' },
    'warns when that renewal is overdue': { files: renewedAt(Date.now() - DAY), severity: 'warning' },
    'follows the setting': { files: holding('<<b64 expiring.crt>>'), settings: { expiryWarningDays: 7 } },
    'accepts a fresh short-lived certificate': { files: holding('<<b64 weekly.crt>>') },
    'accepts a CA whose successor is there': { files: { 'webhook.yaml': webhook('<<b64 expiring-ca.crt ca.crt>>') } },
  }),
);
