import assert from 'node:assert/strict';
import { findingsOf } from '../../support/rule-tester';

const object = (apiVersion, kind, body = '') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: a}\n${body}`;
const pod = (field) => object('v1', 'Pod', `spec:\n  containers: [{name: a, image: a}]\n  ${field}`);
const policy = (cidr) =>
  object(
    'networking.k8s.io/v1',
    'NetworkPolicy',
    `spec: {podSelector: {}, ingress: [{from: [{ipBlock: {cidr: ${cidr}}}]}]}`,
  );
const recreated = object(
  'apps/v1',
  'StatefulSet',
  `spec:
  updateStrategy: {type: Recreate}
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}`,
);
const verdict = (text, kubernetesVersion) =>
  findingsOf({ 'a.yaml': text }, { settings: kubernetesVersion === 'none' ? {} : { kubernetesVersion } })
    .map(({ severity }) => severity)
    .join();

describe('releases after 1.34', () => {
  for (const [title, text, expected] of [
    ['a field of 1.37', pod('volumes: [{name: a, emptyDir: {mode: 448}}]'), { 1.36: 'error', 1.37: '' }],
    ['a version that 1.37 removed', object('networking.k8s.io/v1beta1', 'IPAddress'), { 1.37: 'error' }],
    ['a choice that 1.37 has behind a gate', recreated, { 1.36: 'error', 1.37: '', none: 'warning' }],
    ['a CIDR with host bits', policy('192.0.2.5/24'), { 1.35: '', 1.36: 'error', 1.99: 'warning' }],
    ['a CIDR without them', policy('192.0.2.0/24'), { 1.36: '' }],
    ['an address with a leading zero', pod('hostAliases: [{ip: 192.0.2.05}]'), { 1.35: '', 1.36: 'error' }],
    ['an IPv4-mapped address', pod('hostAliases: [{ip: "::ffff:192.0.2.5"}]'), { 1.35: '', 1.36: 'error' }],
    ['a field of no known release', pod('teleportPolicy: Never'), { 1.37: 'error', 1.99: 'info' }],
    ['a misspelt field', pod('hostNetwrk: true'), { 1.37: 'error', 1.99: 'warning' }],
    ['a choice of no known release', pod('restartPolicy: Eventually'), { 1.37: 'error', 1.99: 'info' }],
    ['a kind of no known release', object('apps/v1', 'Teleporter'), { 1.37: 'error', 1.99: 'info' }],
    ['a version of no known release', object('apps/v2', 'Deployment'), { 1.37: 'error', 1.99: 'info' }],
  ] as const) {
    it(`judge ${title}`, () => {
      const releases = Object.keys(expected);
      assert.deepEqual(Object.fromEntries(releases.map((release) => [release, verdict(text, release)])), expected);
    });
  }
});
