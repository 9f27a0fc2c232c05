import { listener } from '../../../server/src/rules/reference/listener';
import { missingGrant } from '../../../server/src/rules/reference/missing-grant';
import { nearMiss } from '../../../server/src/rules/reference/near-miss';
import { object, secret, service, together } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const API = 'gateway.networking.k8s.io/v1';
const OPEN = 'allowedRoutes: {namespaces: {from: All}}';
const web = (more = '', name = 'web') => `{name: ${name}, protocol: HTTP, port: 80${more && `, ${more}`}}`;
const gateway = (name, ...listeners) =>
  object(API, 'Gateway', name, `spec: {gatewayClassName: a, listeners: [${listeners.join()}]}`);
const route = (parent, more = '', kind = 'HTTPRoute') =>
  object(API, kind, 'shop/till', `spec: {parentRefs: [{${parent}}]${more && `, ${more}`}}`);
const files = (...documents) => ({ files: { 'a.yaml': together(...documents) } });
const wild = gateway('shop/public', web('hostname: "*.shop.example"'));

testRule(listener, {
  'a section that no listener has': {
    files: { 'g.yaml': gateway('shop/public', web()), 'r.yaml': route('name: public, sectionName: «http»') },
    fixed: { 'r.yaml': route('name: public, sectionName: web') },
  },
  'a port that no listener has': files(gateway('shop/public', web()), route('name: public, port: «8080»')),
  'a kind that the protocol does not carry': files(
    gateway('shop/public', web()),
    route('name: «public»', '', 'UDPRoute'),
  ),
  'another namespace, which a listener refuses by default': {
    ...files(gateway('edge/public', web()), route('name: «public», namespace: edge')),
    message: /NotAllowedByListeners/,
  },
  'another namespace that only another section takes': files(
    gateway('edge/public', web(), web(OPEN, 'open')),
    route('name: «public», namespace: edge, sectionName: web'),
  ),
  'a hostname that fits no listener': {
    files: { 'g.yaml': wild, 'r.yaml': route('name: public', 'hostnames: [a.b.shop.example, «till.shpo.example»]') },
    fixed: { 'r.yaml': route('name: public', 'hostnames: [a.b.shop.example, till.shop.example]') },
  },
  "the wildcard's own domain": files(wild, route('name: public', 'hostnames: [«shop.example»]')),
  'not an open listener': files(
    gateway('edge/public', web(OPEN)),
    route('name: public, namespace: edge', 'hostnames: [a.example]'),
  ),
  'not a wider wildcard': files(wild, route('name: public', 'hostnames: ["*.example"]')),
  'not a hostname for a Gateway out of view': files(
    wild,
    route('name: public}, {name: private', 'hostnames: [a.example]'),
  ),
  'not a hostname behind a placeholder': files(
    gateway('shop/public', web('hostname: "*.${DOMAIN}"')),
    route('name: public', 'hostnames: [a.example]'),
  ),
});

const calling = (namespace) =>
  route('name: public', `rules: [{backendRefs: [{name: api, port: 80, namespace: ${namespace}}]}]`);
const grant = (name, from = 'shop', to = '') =>
  object(
    'gateway.networking.k8s.io/v1beta1',
    'ReferenceGrant',
    name,
    `spec: {from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: ${from}}], to: [{group: "", kind: Service${to}}]}`,
  );

testRule(missingGrant, {
  'no grant': {
    ...files(service('data/api'), calling('«data»')),
    message: /lets an HTTPRoute of "shop" use this Service/,
  },
  "a grant in the route's namespace": files(service('data/api'), grant('shop/g'), calling('«data»')),
  'a grant for another namespace': files(service('data/api'), grant('data/g', 'other'), calling('«data»')),
  'a grant for another Service': files(
    service('data/api'),
    grant('data/g', 'shop', ', name: admin'),
    calling('«data»'),
  ),
  "a Gateway's certificate": files(
    secret('certs/tls'),
    gateway('edge/public', web('tls: {certificateRefs: [{name: tls, namespace: «certs»}]}')),
  ),
  'not with a grant': files(service('data/api'), grant('data/g'), calling('data')),
  'not in a mesh': files(
    service('data/api'),
    calling('data').replace('name: public', 'name: api, kind: Service, group: ""'),
  ),
  'not a target out of view': files(calling('data')),
});

testRule(nearMiss, {
  "a parent without its Gateway's namespace": {
    files: { 'g.yaml': gateway('edge/public', web(OPEN)), 'r.yaml': route('name: «public»') },
    fixed: { 'r.yaml': route('name: public, namespace: edge') },
  },
});
