// The rules on what presents a certificate or signs with it.
import { hostMismatch } from '../../../server/src/rules/certificate/host-mismatch';
import { issuerNotCa } from '../../../server/src/rules/certificate/issuer-not-ca';
import { routeDestination } from '../../../server/src/rules/certificate/route-destination';
import { routeTls } from '../../../server/src/rules/certificate/route-tls';
import { testRule } from '../../support/rule-tester';
import {
  certificates,
  certManagerCertificate,
  HOST,
  issuer,
  route,
  secret,
  server,
  sharing,
  tlsSecret,
  together,
} from '../../support/webhooks';

const table = {
  ...certificates,
  wild: { subject: 'CN=wild', san: ['*.example.com'] },
  'own-sha1': { subject: 'CN=own', hash: 'sha1' },
};
const holding = (name, options) => tlsSecret(`<<b64 ${name}.crt>>`, `<<b64 ${name}.key>>`, options);
const ingress = (hosts) => `apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web, namespace: shop }
spec:
  defaultBackend: { service: { name: web, port: { number: 80 } } }
  tls: [{ secretName: tls, hosts: [${hosts}] }]
`;
const withoutHosts = (...hosts) =>
  ingress('').replace(', hosts: [] }]', ` }]\n  rules: [${hosts.map((host) => `{ host: ${host} }`).join(', ')}]`);
const gateway = (hostname, references = '{ name: tls }') => `apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: { name: web, namespace: shop }
spec:
  gatewayClassName: web
  listeners: [{ name: https, port: 443, protocol: HTTPS, hostname: ${hostname}, tls: { certificateRefs: [${references}] } }]
`;

testRule(
  hostMismatch,
  sharing(table, {
    'hosts above and below a wildcard': {
      files: {
        'ingress.yaml': ingress('«example.com», a.example.com, "*.example.com", «a.b.example.com»'),
        'secret.yaml': holding('wild'),
      },
      message: [/not valid for "example.com"/, /a wildcard covers one label only/],
    },
    'only notes a Common Name': {
      files: { 'ingress.yaml': ingress(`«${HOST}»`), 'secret.yaml': holding('legacy') },
      severity: 'info',
    },
    'a host that cert-manager is not asked for': {
      files: {
        'ingress.yaml': ingress('a.example.com, «b.example.com»'),
        'certificate.yaml': certManagerCertificate('a.example.com'),
      },
      fixed: { 'certificate.yaml': certManagerCertificate('a.example.com, b.example.com') },
    },
    'the rules of an Ingress whose TLS block names no host': {
      files: { 'ingress.yaml': withoutHosts('«example.org»'), 'secret.yaml': holding('wild') },
    },
    'lets some of those rules do without TLS': {
      files: { 'ingress.yaml': withoutHosts('example.org', 'a.example.com'), 'secret.yaml': holding('wild') },
    },
    'a listener of a Gateway': { files: { 'gateway.yaml': gateway('«example.org»'), 'secret.yaml': holding('wild') } },
    'the host of a Route': {
      files: { 'route.yaml': route('certificate: <<json wild.crt wild.key>>').replace(HOST, `«${HOST}»`) },
    },
    'accepts a listener that another of its certificates serves': {
      files: {
        'gateway.yaml': gateway(HOST, '{ name: tls }, { name: other }'),
        'secrets.yaml': together(holding('wild'), holding('leaf', { name: 'other' })),
      },
    },
    'accepts a wildcard listener with a narrower certificate': {
      files: { 'gateway.yaml': gateway('"*.shop.svc"'), 'secret.yaml': holding('leaf') },
    },
    'is quiet when the Secret is made elsewhere': { files: { 'ingress.yaml': ingress('example.com') } },
  }),
);

testRule(
  routeTls,
  sharing(table, {
    'a certificate without a key': {
      files: { 'route.yaml': route('«certificate»: <<json leaf.crt>>') },
      message: /without a private key/,
    },
    'SHA-1 by a CA': { files: { 'route.yaml': route('«certificate»: <<json sha1.crt sha1.key>>') }, message: /SHA-1/ },
    'a CA of the same name': {
      files: { 'route.yaml': route('certificate: <<json leaf.crt leaf.key>>', '«caCertificate»: <<json twin.crt>>') },
      message: /another key/,
    },
    'accepts self-signed SHA-1': { files: { 'route.yaml': route('certificate: <<json own-sha1.crt own-sha1.key>>') } },
    'accepts the intermediate as caCertificate': {
      files: {
        'route.yaml': route('certificate: <<json deep.crt>>', 'key: ${KEY}', 'caCertificate: <<json issuing.crt>>'),
      },
    },
  }),
);

const reencrypting = (field) => ({
  'route.yaml': route(field).replace('edge', 'reencrypt'),
  'server.yaml': server('leaf.crt'),
});

testRule(
  routeDestination,
  sharing(table, {
    'a CA of the same name, from a Route without a namespace': {
      files: reencrypting('«destinationCACertificate»: <<json twin.crt>>'),
      message: /another key/,
    },
    'accepts the CA that signed': { files: reencrypting('destinationCACertificate: <<json stranger.crt ca.crt>>') },
  }),
);

testRule(
  issuerNotCa,
  sharing(table, {
    'a leaf': {
      files: { 'issuer.yaml': issuer('{ ca: { secretName: «tls» } }'), 'secret.yaml': holding('leaf') },
      message: /is no CA/,
      severity: 'error',
    },
    'a CA under the name ca.crt': {
      files: {
        'issuer.yaml': issuer('{ ca: { secretName: «tls» } }'),
        'secret.yaml': secret({ 'ca.crt': '<<b64 ca.crt>>' }),
      },
      message: /no tls.crt/,
    },
    'a Certificate without isCA': {
      files: {
        'issuer.yaml': issuer('{ ca: { secretName: «tls» } }'),
        'certificate.yaml': certManagerCertificate('ca.example.com'),
      },
      fixed: { 'certificate.yaml': certManagerCertificate('ca.example.com', { more: 'isCA: true' }) },
    },
    'accepts an intermediate': {
      files: { 'issuer.yaml': issuer('{ ca: { secretName: tls } }'), 'secret.yaml': holding('issuing') },
    },
  }),
);
