// Seeded random repositories for Flux: a root, its children, and folders with and without kustomizations.
import { stringify } from 'yaml';
import { dice } from './random';

const VALUES = ['web', 'Shop.Front.x', '80', '1.5', 'true', 'no', '', '"007"', 'a b', '[x, z]', 'a-1/b'];
const OPERATIONS = [
  '',
  '',
  '',
  ':=d',
  ':-7',
  '=e',
  '^^',
  '^',
  ',,',
  ',',
  ':1',
  ':1:2',
  '#*.',
  '##*.',
  '%.*',
  '%%.*',
  '/o/0',
  '//o/0',
  '/#S/s',
  '/%x/z',
  ':=${B}',
];

export function randomVariables(random) {
  return Object.fromEntries(['A', 'B', 'C'].map((name) => [name, random.pick(VALUES)]));
}

export function randomExpression(random) {
  const variable = () => `\${${random.pick(['A', 'B', 'C'])}${random.pick(OPERATIONS)}}`;
  return random.pick([
    variable,
    variable,
    () => `x-${variable()}`,
    () => `$${variable()}`,
    () => '${UNSET:=fallback}',
    () => '$A $$ ${#A}',
  ])();
}

export function randomFluxTree(seed) {
  const random = dice(seed);
  const files = {};
  const maybe = (probability, fields) => (random.chance(probability) ? fields : {});
  const write = (path, ...documents) => (files[path] = documents.map((each) => stringify(each)).join('---\n'));
  const patch = (kind, ...operations) => ({ target: { kind }, patch: JSON.stringify(operations) });
  // Only a whole value may be a list or stand in quotes of its own.
  const text = () =>
    random.pick([
      () => `\${${random.pick(['A', 'B', 'C'])}}`,
      () => `v=${randomExpression(random)};`,
      () => `two\nlines ${randomExpression(random)}\n`,
      () => `a: ${randomExpression(random)}`,
    ])();
  const configMap = (name) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: {
      name,
      ...maybe(0.5, { namespace: 'own' }),
      ...maybe(0.15, { labels: { 'kustomize.toolkit.fluxcd.io/substitute': 'disabled' } }),
    },
    data: { one: text(), two: text() },
  });
  const deployment = (name) => ({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { template: { spec: { containers: [{ name, image: 'shop:1', envFrom: [{ configMapRef: { name } }] }] } } },
  });
  const unit = (name, path, spec) => ({
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata: { name, namespace: 'flux-system' },
    spec: { interval: '1h', prune: true, sourceRef: { kind: 'GitRepository', name: 'flux-system' }, path, ...spec },
  });

  write('parts/extra/kustomization.yaml', {
    apiVersion: 'kustomize.config.k8s.io/v1alpha1',
    kind: 'Component',
    resources: ['a.yaml'],
  });
  write('parts/extra/a.yaml', configMap('extra'));
  const children = ['one', 'two'].map((name) => {
    const folder = `apps/${name}`;
    write(`${folder}/a.yaml`, configMap(name), deployment(name));
    write(`${folder}/${random.pick(['b.yml', 'deep/er/b.yaml', 'old/b.yaml'])}`, configMap(`${name}-b`));
    if (random.chance(0.5)) {
      write(`${folder}/own/kustomization.yaml`, { resources: ['c.yaml'], namePrefix: 'in-' });
      write(`${folder}/own/c.yaml`, configMap('c'));
      write(`${folder}/own/unlisted.yaml`, configMap('unlisted'));
    }
    if (random.chance(0.3)) files[`${folder}/.sourceignore`] = 'old/\n';
    if (random.chance(0.5))
      write(`${folder}/kustomization.yaml`, {
        resources: ['a.yaml'],
        ...maybe(0.5, { namespace: 'inner' }),
        ...maybe(0.4, { namePrefix: 'k-' }),
        ...maybe(0.4, { nameSuffix: '-k' }),
        ...maybe(0.5, { images: [{ name: 'shop', newName: 'mirror/shop', newTag: 'k' }] }),
        ...maybe(0.4, { patches: [patch('Deployment', { op: 'add', path: '/spec/replicas', value: 2 })] }),
      });
    return unit(name, `./${folder}`, {
      ...maybe(0.5, { targetNamespace: 'target' }),
      ...maybe(0.3, { namePrefix: 'f-' }),
      ...maybe(0.3, { nameSuffix: '-f' }),
      ...maybe(0.3, { components: ['../../parts/extra'] }),
      ...maybe(0.4, { images: [{ name: 'shop', newName: 'other/shop', newTag: 'f' }] }),
      ...maybe(0.3, { commonMetadata: { labels: { team: 'shop' }, annotations: { owner: 'shop' } } }),
      ...maybe(0.3, { patches: [patch('Deployment', { op: 'add', path: '/spec/replicas', value: 3 })] }),
      ...maybe(0.75, { postBuild: { substitute: randomVariables(random) } }),
    });
  });
  write('middle/units.yaml', ...children);
  const handedDown = patch('Kustomization', {
    op: 'add',
    path: '/spec/patches',
    value: [patch('Deployment', { op: 'add', path: '/spec/paused', value: '${A}' })],
  });
  write(
    'cluster/root.yaml',
    unit('all', './middle', {
      ...maybe(0.5, { patches: [handedDown] }),
      ...maybe(0.5, { postBuild: { substitute: { A: 'root' } } }),
    }),
  );
  return files;
}
