import { labelSelector } from '../../../server/src/rules/reference/label-selector';
import { selectedPort } from '../../../server/src/rules/reference/selected-port';
import { targetPort } from '../../../server/src/rules/reference/target-port';
import { object, service, together, workload } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const files = (...documents) => ({ files: { 'a.yaml': together(...documents) } });
const PORTS = 'ports: [{name: web, containerPort: 8080}]';
const till = workload('till', { labels: 'app: checkout', container: PORTS });
const policy = (labels, more = '') =>
  object(
    'networking.k8s.io/v1',
    'NetworkPolicy',
    'p',
    `spec: {podSelector: {matchLabels: {${labels}}}${more && `, ${more}`}}`,
  );
const allowing = (ports) => policy('app: checkout', `ingress: [{ports: [${ports}]}]`);
const monitor = (labels, endpoints = '{port: web}', more = '') =>
  object(
    'monitoring.coreos.com/v1',
    'ServiceMonitor',
    'm',
    `spec: {selector: {matchLabels: {${labels}}}, endpoints: [${endpoints}]${more}}`,
  );
const labelled = (labels) =>
  object(
    'v1',
    'Service',
    'till',
    'spec: {selector: {app: checkout}, ports: [{name: web, port: 80, targetPort: 8080}]}',
    `labels: {${labels}}`,
  );

testRule(labelSelector, {
  "a typo in a policy's selector": {
    files: { 'a.yaml': till, 'b.yaml': policy('app: «chekout»') },
    fixed: { 'b.yaml': policy('app: checkout') },
  },
  'a typo in a peer': files(
    till,
    policy('app: checkout', 'ingress: [{from: [{podSelector: {matchLabels: {app: «chekout»}}}]}]'),
  ),
  'a typo in a budget': files(
    till,
    object('policy/v1', 'PodDisruptionBudget', 'b', 'spec: {selector: {matchLabels: {«ap»: checkout}}}'),
  ),
  'a monitor with the labels that its Service selects': {
    ...files(labelled('name: till'), monitor('«app»: checkout')),
    message: /matches no Service, so nothing is scraped/,
  },
  'not a peer of another namespace': files(
    till,
    policy('app: checkout', 'ingress: [{from: [{namespaceSelector: {}, podSelector: {matchLabels: {app: chekout}}}]}]'),
  ),
  'not a monitor of all namespaces': files(
    labelled('app: till'),
    monitor('app: tll', '{port: web}', ', namespaceSelector: {any: true}'),
  ),
  'not pods that are merely out of view': files(till, policy('app: database')),
  'not beside an operator that may make the pods': files(
    till,
    object('example.com/v1', 'Shop', 'chekout'),
    policy('app: chekout'),
  ),
});

testRule(selectedPort, {
  "a monitor's port": {
    files: { 'a.yaml': labelled('app: till'), 'b.yaml': monitor('app: till', '{port: «metrics»}') },
    fixed: { 'b.yaml': monitor('app: till') },
  },
  "a PodMonitor's port": files(
    till,
    object(
      'monitoring.coreos.com/v1',
      'PodMonitor',
      'm',
      'spec: {selector: {matchLabels: {app: checkout}}, podMetricsEndpoints: [{port: «http»}]}',
    ),
  ),
  "a policy's named port": files(till, allowing('{port: «http»}')),
  "a policy with the Service's port": {
    files: { 'a.yaml': together(till, labelled('a: b')), 'b.yaml': allowing('{port: «80»}') },
    fixed: { 'b.yaml': allowing('{port: 8080}') },
  },
  'not a policy that allows both': files(till, labelled('a: b'), allowing('{port: 80}, {port: web}')),
  'not an undeclared number': files(till, labelled('a: b'), allowing('{port: 9090}')),
  'not a spare endpoint': files(labelled('app: till'), monitor('app: till', '{port: web}, {port: sidecar}')),
});

const listening = (args) => workload('till', { container: `${PORTS}, args: [${args}]` });
const forwarding = (port) => service('till', { selector: 'app: web', ports: `{${port}}` });

testRule(targetPort, {
  'no targetPort for the one port that the pods listen on': {
    files: { 'a.yaml': listening('"--listen=:8080"'), 'b.yaml': forwarding('port: «443»') },
    fixed: { 'b.yaml': forwarding('port: 443, targetPort: 8080') },
  },
  'another number than that of the port with its name': files(
    listening('"--listen=:8080"'),
    forwarding('name: web, port: 80, targetPort: «8000»'),
  ),
  'not a declared port that nothing confirms': files(listening('serve'), forwarding('port: 80')),
  'not a number that the pods mention': files(listening('"--listen=:8080", "--tls=:443"'), forwarding('port: 443')),
  'not a port for another purpose': files(listening('"--listen=:8080"'), forwarding('name: metrics, port: 9090')),
});
