import { generateKeyPairSync } from 'node:crypto';
import { plainPrivateKey } from '../../server/src/rules/best-practice/plain-private-key';
import { readinessProbe } from '../../server/src/rules/best-practice/readiness-probe';
import { resourceRequests } from '../../server/src/rules/best-practice/resource-requests';
import { unpinnedImage } from '../../server/src/rules/best-practice/unpinned-image';
import { configMap, object, pod, together, workload } from '../support/objects';
import { testRule } from '../support/rule-tester';

const on = (text) => ({ settings: { presets: ['best-practice'] }, files: { 'a.yaml': text } });
const marked = (text) => text.replace('main', '«main»');
const limitRange = (name) =>
  object('v1', 'LimitRange', name, 'spec: {limits: [{type: Container, defaultRequest: {cpu: 1, memory: 1Gi}}]}');

testRule(resourceRequests, {
  'is off by default': { files: { 'a.yaml': pod('web') } },
  'names what is lacking': {
    ...on(marked(pod('web', { container: 'resources: {requests: {cpu: 1}}' }))),
    message: /requests no memory/,
  },
  'takes a limit for a request': on(pod('web', { container: 'resources: {limits: {cpu: 1, memory: 1Gi}}' })),
  "takes a LimitRange's defaults": on(together(limitRange('shop/defaults'), pod('shop/web'))),
  "but not another namespace's": on(together(limitRange('edge/defaults'), marked(pod('shop/web')))),
});

const PORTS = 'ports: [{name: http, containerPort: 80}]';

testRule(readinessProbe, {
  'probes the first port': {
    ...on(marked(workload('web', { container: PORTS }))),
    fixed: { 'a.yaml': workload('web', { container: `${PORTS}, readinessProbe: {tcpSocket: {port: http}}` }) },
  },
  'leaves workers alone': on(workload('web')),
  'leaves jobs alone': on(workload('web', { apiVersion: 'batch/v1', kind: 'Job', container: PORTS })),
});

const running = (image) => on(pod('web').replace('"app:1"', image));

testRule(unpinnedImage, {
  'no tag, behind a registry with a port': { ...running('«"registry.example.com:5000/app"»'), message: /has no tag/ },
  'a moving tag': running('«"app:main"»'),
  'not a version': running('"app:1.2"'),
  'not a digest': running(`"app:latest@sha256:${'0'.repeat(64)}"`),
  'not a placeholder': running('"${IMAGE}"'),
});

const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const pem = (options = {}) => privateKey.export({ type: 'pkcs8', format: 'pem', ...options });
const secretWith = (key, text) =>
  on(object('v1', 'Secret', 'a', `data: {${key}: ${Buffer.from(text).toString('base64')}}`));

testRule(plainPrivateKey, {
  'in base64': { ...secretWith('«id»', pem()), message: /^"id" holds a private key/ },
  'in a ConfigMap': on(configMap('a', `«id»: ${JSON.stringify(pem())}`)),
  'not with a passphrase': secretWith('id', pem({ cipher: 'aes-128-cbc', passphrase: 'open sesame' })),
  'not with a passphrase in the old format': secretWith(
    'id',
    pem({ type: 'sec1', cipher: 'aes-128-cbc', passphrase: 'open sesame' }),
  ),
  'not a public key': secretWith('id', publicKey.export({ type: 'spki', format: 'pem' })),
});
