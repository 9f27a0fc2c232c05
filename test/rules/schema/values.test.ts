import { enumValue } from '../../../server/src/rules/schema/enum-value';
import { requiredField } from '../../../server/src/rules/schema/required-field';
import { wrongType } from '../../../server/src/rules/schema/wrong-type';
import { testRule } from '../../support/rule-tester';
import { object, pod, service } from '../api/manifests';

const job = (policy) =>
  object(
    'batch/v1',
    'Job',
    `spec: {template: {${policy === undefined ? '«spec»' : 'spec'}: {containers: [{name: a, image: a}]${policy ? `, restartPolicy: ${policy}` : ''}}}}`,
  );

testRule(requiredField, {
  'needs what the schema calls optional': {
    files: job(undefined),
    message: /OnFailure or Never/,
    fixed: job('Never'),
    safe: false,
  },
  'does without what the schema calls required': {
    files: pod('livenessProbe: {httpGet: {port: 80, httpHeaders: [{name: X-Empty}]}}'),
  },
  'takes an empty list for none': { files: object('v1', 'Pod', 'spec: {«containers»: []}') },
  'takes an unknown value for one': { files: object('v1', 'Pod', 'spec: {containers: "${CONTAINERS}"}') },
  'takes generateName for a name': { files: object('v1', 'ConfigMap', '', 'generateName: web-') },
  'knows the keys of a typed Secret': {
    files: object('v1', 'Secret', 'type: «kubernetes.io/tls»\ndata: {tls.crt: ""}'),
    message: /"tls.key"/,
  },
  'passes over status': { files: object('v1', 'Namespace', 'status: {conditions: [{}]}') },
});

testRule(enumValue, {
  'mends letter case safely': {
    files: service('ports: [{port: 80, protocol: «udp»}]'),
    fixed: service('ports: [{port: 80, protocol: UDP}]'),
    safe: true,
  },
  'knows the fewer choices of a kind': { files: job('«Always»'), message: /OnFailure or Never/ },
  'knows choices that the schema lacks': { files: pod('', 'os: {name: «Linux»}'), fixed: pod('', 'os: {name: linux}') },
  'only notes what a newer release than the known ones may have added': {
    files: service('ports: [{port: 80, protocol: «QUIC»}]'),
    settings: { kubernetesVersion: '1.99' },
    severity: 'info',
  },
  'takes the empty string for the default': { files: pod('imagePullPolicy: ""') },
});

testRule(wrongType, {
  'does not quote what would then be no choice': { files: service('ports: [{port: 80, protocol: «6»}]'), fixed: false },
  'offers the unit that was meant': {
    files: pod('resources: {limits: {memory: «512MB»}}'),
    fixed: pod('resources: {limits: {memory: 512Mi}}'),
    safe: false,
  },
  'encodes a Secret without showing it': {
    files: object('v1', 'Secret', 'data: {login: «hunter2!»}'),
    message: /^(?!.*hunter2).*input byte 7/,
    fixed: object('v1', 'Secret', 'data: {login: aHVudGVyMiE=}'),
  },
  'refuses a day that does not exist': {
    files: object('v1', 'ConfigMap', '', 'name: web, creationTimestamp: «"2025-02-30T10:00:00Z"»'),
  },
  'knows the metadata of an unknown kind': {
    files: object('example.com/v1', 'Widget', 'spec: {on: yes}', 'name: web, labels: {managed: «true»}'),
    fixed: object('example.com/v1', 'Widget', 'spec: {on: yes}', 'name: web, labels: {managed: "true"}'),
    safe: true,
  },
});
