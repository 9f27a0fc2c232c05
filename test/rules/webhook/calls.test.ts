// The rules on a webhook's name, certificate, placeholder and injector.
import { caBundleEmpty } from '../../../server/src/rules/webhook/ca-bundle-empty';
import { caInjection } from '../../../server/src/rules/webhook/ca-injection';
import { servingCertificate } from '../../../server/src/rules/webhook/serving-certificate';
import { servingName } from '../../../server/src/rules/webhook/serving-name';
import { testRule } from '../../support/rule-tester';
import {
  apiService,
  caIssuer,
  certificates,
  certManagerCertificate,
  crd,
  HOST,
  issuer,
  pod,
  secret,
  server,
  service,
  sharing,
  together,
  webhook,
} from '../../support/webhooks';

const CA = '<<b64 ca.crt>>';
const from = (value, suffix = '') => ({ annotation: `cert-manager.io/inject-ca-from${suffix}: ${value}` });
const INJECTED = from('shop/serving');
const markName = (text) => text.replace('{ name: policy, namespace', '{ name: «policy», namespace');
const managed = (...certificate) => together(service(), pod('tls'), certManagerCertificate(...certificate));

testRule(
  servingName,
  sharing(certificates, {
    'a SAN for another namespace': {
      files: { 'webhook.yaml': markName(webhook(CA)), 'server.yaml': server('moved.crt') },
      message: /"policy.default.svc", not "policy.shop.svc"/,
      severity: 'error',
    },
    'a Common Name only, behind an APIService': {
      files: { 'api.yaml': markName(apiService(CA)), 'server.yaml': server('legacy.crt') },
      message: /legacy Common Name/,
    },
    'an address without an IP SAN': {
      files: {
        'webhook.yaml': webhook(CA, { target: 'url: «https://10.96.0.9/check»' }),
        'server.yaml': server('leaf.crt').replace(service(), service('clusterIP: 10.96.0.9')),
      },
      message: /doesn't contain any IP SANs/,
    },
    'a pinned certificate for another host': {
      files: { 'webhook.yaml': webhook('<<b64 self.crt>>', { target: 'url: «https://hooks.example.com»' }) },
      message: /pins/,
    },
    'dnsNames with .cluster.local only': {
      files: { 'webhook.yaml': markName(webhook('', INJECTED)), 'server.yaml': managed(`${HOST}.cluster.local`) },
      fixed: { 'server.yaml': managed(`${HOST}.cluster.local, ${HOST}`) },
    },
    'the injected Certificate, with the pods out of view': {
      files: {
        'webhook.yaml': markName(webhook('', INJECTED)),
        'certificate.yaml': certManagerCertificate('policy.default.svc'),
      },
      severity: 'warning',
    },
    'only warns about a certificate that looks like another Service’s': {
      files: { 'webhook.yaml': markName(webhook(CA)), 'server.yaml': server('metrics.crt') },
      severity: 'warning',
    },
    'a Secret that is named after the Service, with the pods out of view': {
      files: { 'webhook.yaml': markName(webhook(CA)), 'secret.yaml': secret({ 'tls.crt': '<<b64 moved.crt>>' }) },
      severity: 'warning',
    },
    'a URL with the short name of the Service': {
      files: {
        'webhook.yaml': webhook(CA, { target: 'url: «https://policy.shop»' }),
        'server.yaml': server('leaf.crt'),
      },
    },
    'is quiet about such a Secret from another CA': {
      files: {
        'webhook.yaml': webhook('<<b64 stranger.crt>>'),
        'secret.yaml': secret({ 'tls.crt': '<<b64 moved.crt>>' }),
      },
    },
    'is quiet about a mounted CA, with which the pod signs its own': {
      files: { 'webhook.yaml': webhook(CA), 'server.yaml': server('ca.crt') },
    },
    'is quiet about an injected CA': {
      files: {
        'webhook.yaml': webhook('', INJECTED),
        'certificate.yaml': certManagerCertificate('ca.example.com', { more: 'isCA: true' }),
      },
    },
    'is quiet about names that Kustomize replaces': {
      files: { 'webhook.yaml': webhook('', INJECTED), 'server.yaml': managed('SERVICE_NAME.SERVICE_NAMESPACE.svc') },
    },
    'is quiet when nothing is verified': {
      files: { 'api.yaml': apiService('', 'insecureSkipTLSVerify: true'), 'server.yaml': server('moved.crt') },
    },
  }),
);

const serving = (chain, message, bundle = `«${CA}»`) => ({
  files: { 'webhook.yaml': webhook(bundle), 'server.yaml': server(chain) },
  message,
});

testRule(
  servingCertificate,
  sharing(certificates, {
    'an expired leaf': serving('expired.crt', /"policy" expired on/),
    'an expired intermediate': serving('deep.crt expired-issuing.crt', /"issuing-ca" expired on/),
    'a certificate for clients': serving('client.crt', /clientAuth, without serverAuth/),
    'a pinned leaf, whose usage still counts': serving('client.crt', /incompatible key usage/, '«<<b64 client.crt>>»'),
    'a Certificate that asks to be a client only': {
      files: {
        'webhook.yaml': webhook('', INJECTED).replace('clientConfig', '«clientConfig»'),
        'server.yaml': managed(HOST, { more: 'usages: [client auth]' }),
      },
      fixed: { 'server.yaml': managed(HOST, { more: 'usages: [client auth, server auth]' }) },
    },
    'accepts a Certificate without extended usages': {
      files: { 'webhook.yaml': webhook('', INJECTED), 'server.yaml': managed(HOST, { more: 'usages: [signing]' }) },
    },
    'leaves an expired anchor to certificate/expired': serving('leaf.crt', undefined, '<<b64 expired-ca.crt>>'),
  }),
);

const patcher = `apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: patcher }
rules: [{ apiGroups: [admissionregistration.k8s.io], resources: [validatingwebhookconfigurations], verbs: [get, update] }]
`;
const ANNOTATED = '{ cert-manager.io/inject-ca-from: shop/serving }';

testRule(
  caBundleEmpty,
  sharing(certificates, {
    'the placeholder on a CRD, in spite of an injector': {
      files: { 'crd.yaml': crd('«Cg==»', ANNOTATED) },
      severity: 'warning',
      fixed: { 'crd.yaml': crd('', ANNOTATED) },
      safe: true,
    },
    'the placeholder on a webhook': {
      files: { 'webhook.yaml': webhook('«Cg==»'), 'server.yaml': server('leaf.crt', 'ca.crt') },
      fixed: { 'webhook.yaml': webhook(CA) },
    },
    'only notes the placeholder on an injected webhook': {
      files: { 'webhook.yaml': webhook('«Cg==»', INJECTED) },
      severity: 'info',
    },
    'no bundle for a certificate that is written in the files': {
      files: {
        'webhook.yaml': webhook('').replace('clientConfig', '«clientConfig»'),
        'server.yaml': server('leaf.crt', 'ca.crt'),
      },
      fixed: { 'webhook.yaml': webhook(CA) },
    },
    'is quiet when a role may patch it in': {
      files: { 'webhook.yaml': webhook(''), 'server.yaml': server('leaf.crt'), 'role.yaml': patcher },
    },
    'is quiet about an empty bundle alone': {
      files: { 'webhook.yaml': webhook('""'), 'server.yaml': together(service(), pod('tls')) },
    },
  }),
);

const misdirected = (value, message) => ({
  files: { 'webhook.yaml': webhook('', from(`«${value}»`)), 'certificate.yaml': certManagerCertificate(HOST) },
  message,
  fixed: { 'webhook.yaml': webhook('', INJECTED) },
});
const ALLOWED = { annotations: '{cert-manager.io/allow-direct-injection: "true"}' };
const metricsFrom = (issuerName) =>
  certManagerCertificate('metrics.shop.svc', { name: 'metrics', secretName: 'metrics', issuerName });

testRule(
  caInjection,
  sharing(certificates, {
    'no namespace': { ...misdirected('serving', /no namespace/), safe: true },
    'the name of the Secret': misdirected('shop/tls', /names the Secret/),
    'another namespace': misdirected('default/serving', /no Certificate "default\/serving"/),
    'a near miss': misdirected('shop/servng', /Did you mean/),
    'another self-signed Certificate than the served one': {
      files: {
        'webhook.yaml': webhook('', from('«shop/metrics»')),
        'server.yaml': together(
          managed(HOST),
          issuer('{ selfSigned: {} }'),
          certManagerCertificate('metrics.shop.svc', { name: 'metrics', secretName: 'metrics' }),
        ),
      },
      fixed: { 'webhook.yaml': webhook('', INJECTED) },
    },
    'a Certificate out of view, while the served one is self-signed': {
      files: {
        'webhook.yaml': webhook('', from('«shop/webhook-cert»')),
        'server.yaml': together(managed(HOST), issuer('{ selfSigned: {} }')),
      },
      fixed: { 'webhook.yaml': webhook('', INJECTED) },
    },
    'a Certificate of another CA Issuer': {
      files: {
        'webhook.yaml': webhook('', from('«shop/metrics»')),
        'server.yaml': together(managed(HOST), caIssuer('ca'), metricsFrom('other'), caIssuer('twin', 'other')),
      },
      message: /another CA than "shop\/metrics"/,
    },
    'accepts another Certificate of the same CA': {
      files: {
        'webhook.yaml': webhook('', from('shop/metrics')),
        'server.yaml': together(managed(HOST), caIssuer('ca'), metricsFrom('own')),
      },
    },
    'accepts the self-signed CA above the served Certificate': {
      files: {
        'webhook.yaml': webhook('', from('shop/root')),
        'server.yaml': together(
          managed(HOST),
          issuer('{ ca: { secretName: root } }'),
          issuer('{ selfSigned: {} }', 'start'),
        ),
        'root.yaml': certManagerCertificate('ca', {
          name: 'root',
          secretName: 'root',
          issuerName: 'start',
          more: 'isCA: true',
        }),
      },
    },
    'a Certificate where a Secret belongs': {
      files: {
        'webhook.yaml': webhook('', from('«shop/serving»', '-secret')),
        'certificate.yaml': certManagerCertificate(HOST),
      },
      fixed: { 'webhook.yaml': webhook('', INJECTED) },
    },
    'a Secret whose ca.crt did not sign the served certificate': {
      files: {
        'webhook.yaml': webhook('', from('«shop/trust»', '-secret')),
        'server.yaml': together(
          server('leaf.crt'),
          secret({ 'ca.crt': '<<b64 twin.crt>>' }, { ...ALLOWED, name: 'trust' }),
        ),
      },
      message: /right name but another key/,
    },
    'a Secret that does not allow it': {
      files: { 'webhook.yaml': webhook('', from('«shop/tls»', '-secret')), 'secret.yaml': secret({ 'ca.crt': CA }) },
      fixed: { 'secret.yaml': secret({ 'ca.crt': CA }, ALLOWED) },
    },
    'a Certificate whose Secret does not allow it': {
      files: {
        'webhook.yaml': webhook('', from('«shop/tls»', '-secret')),
        'certificate.yaml': certManagerCertificate(HOST),
      },
      message: /secretTemplate/,
      safe: false,
    },
    'a Secret without ca.crt': {
      files: {
        'webhook.yaml': webhook('', from('«shop/tls»', '-secret')),
        'secret.yaml': secret({ 'tls.crt': CA }, ALLOWED),
      },
      message: /no ca.crt/,
    },
    'is quiet about a Certificate that is made elsewhere': {
      files: {
        'webhook.yaml': webhook('', from('platform/root-ca')),
        'certificate.yaml': certManagerCertificate(HOST),
      },
    },
    'is quiet about Kustomize variables': { files: { 'webhook.yaml': webhook('', from('$(CERTIFICATE_NAME)')) } },
  }),
);
