import assert from 'node:assert/strict';
import { caBundleMismatch } from '../../../server/src/rules/webhook/ca-bundle-mismatch';
import { withCertificates } from '../../support/pki';
import { findingsOf, testRule } from '../../support/rule-tester';
import {
  apiService,
  caIssuer,
  certificates,
  certManagerCertificate,
  crd,
  HOST,
  pod,
  secret,
  server,
  service,
  sharing,
  together,
  webhook,
} from '../../support/webhooks';

const [GOOD, STALE, MARKED] = ['<<b64 ca.crt>>', '<<b64 twin.crt>>', '«<<b64 twin.crt>>»'];
const withCa = server('leaf.crt', 'ca.crt');
const mounting = (...documents) => together(service(), pod('tls', 'other'), ...documents);
const issuedBy = (ca) => together(service(), pod('tls'), certManagerCertificate(HOST), caIssuer(ca));
const leafSecret = secret({ 'tls.crt': '<<b64 leaf.crt>>' });

testRule(
  caBundleMismatch,
  sharing(certificates, {
    'another CA than that of the served Certificate’s Issuer': {
      files: { 'webhook.yaml': webhook(MARKED), 'server.yaml': issuedBy('ca') },
      message: /right name but another key/,
      severity: 'warning',
      fixed: { 'webhook.yaml': webhook(GOOD) },
    },
    'accepts the root above an Issuer’s intermediate': {
      files: { 'webhook.yaml': webhook(GOOD), 'server.yaml': issuedBy('issuing') },
    },
    'accepts an Issuer’s CA that was renewed with its key': {
      files: { 'webhook.yaml': webhook(GOOD), 'server.yaml': issuedBy('expiring-ca') },
    },
    'a Secret in the next folder, with the pods out of view': {
      files: { 'hooks/webhook.yaml': webhook(MARKED), 'secrets/tls.yaml': leafSecret },
      severity: 'warning',
    },
    'takes no such Secret from another environment': {
      files: { 'prod/webhook.yaml': webhook(STALE), 'dev/webhook.yaml': webhook(GOOD), 'dev/tls.yaml': leafSecret },
    },
    'a wildcard certificate, with the pods out of view': {
      certificates: { ...certificates, wild: { subject: 'CN=wild', issuer: 'ca', san: ['*.shop.svc'] } },
      files: { 'webhook.yaml': webhook(MARKED), 'secret.yaml': secret({ 'tls.crt': '<<b64 wild.crt>>' }) },
      severity: 'warning',
    },
    'names a CA with the right name and another key, and takes ca.crt': {
      files: { 'webhook.yaml': webhook(MARKED), 'server.yaml': withCa },
      message: /^The CA "policy-ca" in caBundle has the right name but another key.*ECDSA verification failure/,
      severity: 'error',
      fixed: { 'webhook.yaml': webhook(GOOD) },
      safe: true,
    },
    'pins tls.crt where the CA is stored nowhere, and copies no key that stands beside it': {
      files: { 'webhook.yaml': webhook(MARKED), 'server.yaml': server('leaf.crt leaf.key', 'stranger.crt') },
      fixed: { 'webhook.yaml': webhook('<<b64 leaf.crt>>') },
      safe: false,
    },
    'mends a conversion webhook': {
      files: { 'crd.yaml': crd(MARKED), 'server.yaml': withCa },
      fixed: { 'crd.yaml': crd(GOOD) },
    },
    'mends an APIService': {
      files: { 'api.yaml': apiService(MARKED), 'server.yaml': withCa },
      fixed: { 'api.yaml': apiService(GOOD) },
    },
    'follows a URL that names a Service': {
      files: { 'webhook.yaml': webhook(MARKED, { target: `url: https://${HOST}/check` }), 'server.yaml': withCa },
      severity: 'error',
    },
    'appends the intermediate that only ca.crt holds': {
      files: { 'webhook.yaml': webhook(`«${GOOD}»`), 'server.yaml': server('deep.crt', 'issuing.crt ca.crt') },
      message: /ca.crt holds "issuing-ca", but a server sends only tls.crt/,
      fixed: { 'server.yaml': server('deep.crt issuing.crt', 'issuing.crt ca.crt') },
    },
    'does not trust a root that only the server sends': {
      files: { 'webhook.yaml': webhook('«<<b64 stranger.crt>>»'), 'server.yaml': server('leaf.crt ca.crt') },
      message: /signed by unknown authority/,
    },
    'refuses SHA-1': {
      files: { 'webhook.yaml': webhook(`«${GOOD}»`), 'server.yaml': server('sha1.crt', 'ca.crt') },
      message: /SHA-1/,
      safe: false,
    },
    'offers no bundle for a leaf that no bundle mends': {
      files: { 'webhook.yaml': webhook(MARKED), 'server.yaml': server('expired.crt', 'ca.crt') },
      fixed: false,
    },
    'reads keys of other names, in stringData': {
      files: {
        'webhook.yaml': webhook(MARKED),
        'server.yaml': together(
          service(),
          pod('tls'),
          secret({ ca: '<<json ca.crt>>', cert: '<<json leaf.crt>>' }, { field: 'stringData' }),
        ),
      },
      fixed: { 'webhook.yaml': webhook(GOOD) },
    },
    'picks the served one among several mounted certificates': {
      files: {
        'webhook.yaml': webhook('«<<b64 stranger.crt>>»'),
        'server.yaml': mounting(leafSecret, secret({ 'tls.crt': '<<b64 metrics.crt>>' }, { name: 'other' })),
      },
    },
    'only warns where no pod leads to the Secret': {
      files: { 'webhook.yaml': webhook(MARKED), 'secret.yaml': leafSecret },
      severity: 'warning',
      safe: false,
    },
    'only warns about a server in another folder': {
      files: { 'a/webhook.yaml': webhook(MARKED), 'b/server.yaml': withCa },
      severity: 'warning',
      safe: false,
    },
    'accepts a bundle in rotation': {
      files: { 'webhook.yaml': webhook('<<b64 twin.crt ca.crt>>'), 'server.yaml': withCa },
    },
    'accepts the leaf itself': {
      files: { 'webhook.yaml': webhook('<<b64 sha1.crt>>'), 'server.yaml': server('sha1.crt') },
    },
    'accepts the intermediate alone': {
      files: { 'webhook.yaml': webhook('<<b64 issuing.crt>>'), 'server.yaml': server('deep.crt') },
    },
    'keeps environments apart': {
      files: {
        'dev/webhook.yaml': webhook(STALE),
        'dev/server.yaml': together(service(), pod('tls')),
        'prod/webhook.yaml': webhook(GOOD),
        'prod/server.yaml': withCa,
      },
    },
    'is quiet when one of two tied Secrets passes': {
      files: {
        'webhook.yaml': webhook('<<b64 self.crt>>'),
        'server.yaml': withCa,
        'other.yaml': secret({ 'tls.crt': '<<b64 self.crt>>' }),
      },
    },
    'is quiet about a bundle that an injector overwrites': {
      files: {
        'webhook.yaml': webhook(STALE, { annotation: 'cert-manager.io/inject-ca-from: shop/serving' }),
        'server.yaml': withCa,
      },
    },
    'is quiet when cert-manager makes the Secret': {
      files: {
        'webhook.yaml': webhook(STALE),
        'server.yaml': together(service(), pod('tls'), certManagerCertificate(HOST)),
      },
    },
    'is quiet about a mounted client certificate': {
      files: { 'webhook.yaml': webhook(STALE), 'server.yaml': server('database.crt') },
    },
    'is quiet when a Secret out of view may be the served one': {
      files: { 'webhook.yaml': webhook(STALE), 'server.yaml': mounting(secret({ 'tls.crt': '<<b64 metrics.crt>>' })) },
    },
  }),
);

describe('a caBundle that is signed with an uncommon algorithm', () => {
  it('is not called wrong', () => {
    const table = {
      ca: { subject: 'CN=ca', ca: true, key: 'ed448' },
      leaf: { subject: 'CN=policy', issuer: 'ca', san: [HOST] },
    };
    const files = withCertificates({ 'webhook.yaml': webhook(GOOD), 'server.yaml': server('leaf.crt') }, table);
    assert.deepEqual(
      findingsOf(files).map(({ message }) => message),
      [],
    );
  });
});
