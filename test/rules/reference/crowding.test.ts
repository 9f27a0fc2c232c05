import assert from 'node:assert/strict';
import { configMap, object, pod, service, together, workload } from '../../support/objects';
import { workspaceOf } from '../../support/workspace';

const many = (make, count) => Array.from({ length: count }, (_, index) => make(`filler-${index}`));
const reader = (name) => pod('web', { container: `envFrom: [{configMapRef: {name: ${name}}}]` });
const kustomization = (...files) => `resources: [${files.join(', ')}]\n`;
const gapsIn = (files) => {
  const workspace = workspaceOf(files);
  workspace.allFindings();
  return [...workspace.notChecked().keys()].filter((reason) => reason.includes('more than 200'));
};
const among = (kind) => [`near misses among more than 200 objects of the kind ${kind}`];

describe('a search for near misses among too many objects', () => {
  const files = (name, count) => ({
    'app/pod.yaml': reader(name),
    'app/maps.yaml': together(...many(configMap, count)),
  });

  it('is listed as not checked in a folder', () => {
    assert.deepEqual(gapsIn(files('setings', 201)), among('ConfigMap'));
  });

  it('is listed in an overlay', () => {
    const overlay = { ...files('setings', 201), 'app/kustomization.yaml': kustomization('pod.yaml', 'maps.yaml') };
    assert.deepEqual(gapsIn(overlay), among('ConfigMap'));
  });

  it('is listed in a cluster', () => {
    const deployer = (name) =>
      object(
        'kustomize.toolkit.fluxcd.io/v1',
        'Kustomization',
        `flux-system/${name}`,
        `spec: {path: ./${name}, interval: 1m, prune: true, sourceRef: {kind: GitRepository, name: flux-system}}`,
      );
    const cluster = {
      'clusters/prod/apps.yaml': together(deployer('web'), deployer('maps')),
      'web/pod.yaml': reader('setings'),
      'maps/maps.yaml': together(...many(configMap, 201)),
    };
    assert.deepEqual(gapsIn(cluster), among('ConfigMap'));
  });

  it('is not listed where it ran, or was not needed', () => {
    assert.deepEqual([...gapsIn(files('setings', 200)), ...gapsIn(files('filler-7', 201))], []);
  });

  const policy = object('policy/v1', 'PodDisruptionBudget', 'web', 'spec: {selector: {matchLabels: {app: wbe}}}');
  const annotation = 'annotations: {traefik.ingress.kubernetes.io/router.middlewares: squeeze@kubernetescrd}';
  const route = 'spec: {http: [{route: [{destination: {host: web, subset: canary}}]}]}';
  const istio = (kind, name, rest = '') => object('networking.istio.io/v1', kind, name, rest);
  const middleware = (name) => object('traefik.io/v1alpha1', 'Middleware', name);
  const certManager = (kind, name, rest = '') => object('cert-manager.io/v1', kind, name, rest);
  const certificate = certManager('Certificate', 'web', 'spec: {secretName: web, issuerRef: {name: intranal}}');
  for (const [title, asker, kind, make] of [
    ["a Service's selector", service('web', { selector: 'app: wbe' }), 'Deployment', workload],
    ['another selector', policy, 'Deployment', workload],
    ['a Middleware', object('networking.k8s.io/v1', 'Ingress', 'web', '', annotation), 'Middleware', middleware],
    ['an issuer', certificate, 'Issuer', (name) => certManager('Issuer', name)],
    ['a subset', istio('VirtualService', 'web', route), 'DestinationRule', (name) => istio('DestinationRule', name)],
  ] as const) {
    it(`is listed for ${title}`, () => {
      assert.deepEqual(gapsIn({ 'a.yaml': together(asker, ...many(make, 201)) }), among(kind));
    });
  }
});
