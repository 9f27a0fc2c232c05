import assert from 'node:assert/strict';
import { app, appSet, release, REPOSITORY, source, sync } from '../support/gitops';
import { configMap, object, together } from '../support/objects';
import { built, expect, map, WEB } from '../support/unit-trees';

describe('a Flux Kustomization', () => {
  it('takes every YAML file below a folder without a kustomization, but for what is ignored', () =>
    expect(
      {
        'c/ks.yaml': sync('all', './apps'),
        'apps/.sourceignore': 'old/\n',
        'apps/old/a.yaml': map('old'),
        'apps/a.json': map('json'),
        'apps/deep/er/a.yml': map('deep'),
        'apps/own/kustomization.yaml': 'resources: [a.yaml]\n',
        'apps/own/a.yaml': map('listed'),
        'apps/own/b.yaml': map('unlisted'),
      },
      'root c',
      ' all: deep listed',
    ));
  it("heeds its source's own patterns", () =>
    expect(
      {
        'c/ks.yaml': together(
          source('GitRepository', 'flux-system/flux-system', `url: "${REPOSITORY}", ignore: "old.yaml"`),
          sync('web', './apps/web'),
        ),
        ...WEB,
        'apps/web/old.yaml': map('old'),
      },
      'root c',
      ' web: web',
    ));
  it('takes back a folder within one that a pattern covers, which git would not', () => {
    const patterns = '/*\n# Only these\n!/c\n!/apps/web\n';
    const files = (ignore) => ({
      'c/ks.yaml': together(
        source('GitRepository', 'flux-system/flux-system', `url: "${REPOSITORY}"${ignore}`),
        sync('all', './apps'),
      ),
      ...WEB,
      'apps/old/a.yaml': map('old'),
    });
    expect(files(`, ignore: ${JSON.stringify(patterns)}`), 'root c', ' all: web');
    expect({ ...files(''), '.sourceignore': patterns }, 'root c', ' all: web');
  });
  it('hands patches and variables down through its children', () => {
    const patch = `patches: [{target: {kind: Kustomization}, patch: '[{"op": "add", "path": "/spec/nameSuffix", "value": "-x"}]'}]`;
    expect(
      {
        'c/ks.yaml': sync('all', './mid', `${patch}, postBuild: {substitute: {APP: web}}`),
        'mid/ks.yaml': sync('child', '"./apps/${APP}"'),
        ...WEB,
      },
      'root c',
      ' all',
      '  child: web-x',
    );
  });
  it('fills in values from the ConfigMaps of other units, and never from a Secret', () => {
    const from =
      'postBuild: {substitute: {A: own}, substituteFrom: [{kind: ConfigMap, name: vars}, {kind: Secret, name: vars}]}';
    const files = {
      'c/ks.yaml': together(sync('vars', './vars'), sync('web', './apps/web', from)),
      'vars/a.yaml': together(
        configMap('flux-system/vars', 'A: lost, B: "80"'),
        object('v1', 'Secret', 'flux-system/vars', 'stringData: {C: hunter2}'),
      ),
      'apps/web/a.yaml': configMap('shop/web', 'a: "${A}", b: "${B}", c: "${C}", d: "${D:=x}-$${A}"'),
    };
    assert.deepEqual(built(files, 'web').data, { a: 'own', b: 80, c: '${C}', d: 'x-${A}' });
  });
  it('leaves a HelmRelease opaque', () =>
    expect(
      {
        'c/ks.yaml': sync('web', './apps/web'),
        'apps/web/a.yaml': together(
          source('OCIRepository', 'shop/r'),
          release('shop/r', 'chartRef: {kind: OCIRepository, name: r}'),
        ),
      },
      'root c',
      ' web',
      '  r: ?',
    ));
});

describe('an Application', () => {
  const FILES = {
    'apps/a/1.yaml': map('a'),
    'apps/a/sub/2.yaml': map('sub'),
    'apps/a/values.yaml': 'replicas: 1\n',
    'apps/b/1.yaml': map('b'),
  };
  const tree = (text, ...lines) => expect({ 'argo/a.yaml': text, ...FILES }, 'root argo', ...lines);
  it('takes the manifests of a folder', () => tree(app('a', 'apps/a'), ' a: a'));
  it('goes down, and picks by patterns', () =>
    tree(
      app('a', 'apps', { source: 'directory: {recurse: true, include: "*.yaml", exclude: "{b/*,a/1.yaml}"}' }),
      ' a: sub',
    ));
  it('has several sources', () =>
    tree(
      app('a', 'nowhere', {
        more: `sources: [{repoURL: "${REPOSITORY}", path: apps/a}, {repoURL: "${REPOSITORY}", path: apps/b}, {repoURL: x, chart: y}]`,
      }),
      ' a: a b ?',
    ));
  it('gives its destination to what has no namespace, and heeds .argocd-source.yaml', () => {
    const files = {
      'argo/a.yaml': app('a', 'apps/a'),
      'apps/a/kustomization.yaml': 'resources: [1.yaml]\n',
      'apps/a/.argocd-source.yaml': 'kustomize: {namePrefix: p-}\n',
      'apps/a/1.yaml': configMap('one'),
    };
    assert.deepEqual(built(files, 'p-one').metadata, { name: 'p-one', namespace: 'shop' });
  });

  const git = (rest) => `{git: {repoURL: "${REPOSITORY}", revision: HEAD, ${rest}}}`;
  it('comes from a list', () =>
    tree(
      appSet('{list: {elements: [{n: a}, {n: b}]}}', '"x-{{n}}"', '"apps/{{ n }}"'),
      ' set',
      '  x-a: a',
      '  x-b: b',
    ));
  it('comes from folders, where an exclusion wins', () =>
    tree(
      appSet(
        git('directories: [{path: apps/b, exclude: true}, {path: "apps/*"}]'),
        '"{{path.basename}}"',
        '"{{path}}"',
      ),
      ' set',
      '  a: a',
    ));
  it('comes from files, in Go templates', () =>
    tree(
      appSet(
        git('files: [{path: "apps/**/values.yaml"}]'),
        `'{{ index .path.segments 1 | upper }}-{{.replicas}}'`,
        '"{{.path.path}}"',
        { set: 'goTemplate: true' },
      ),
      ' set',
      '  A-1: a',
    ));
  it('comes from a matrix', () =>
    tree(
      appSet(
        `{matrix: {generators: [{list: {elements: [{top: apps}]}}, ${git('directories: [{path: "{{top}}/*"}]')}]}}`,
        '"{{top}}-{{path[1]}}"',
        '"{{path}}"',
      ),
      ' set',
      '  apps-a: a',
      '  apps-b: b',
    ));
  it('comes from a merge with clusters that only Argo CD knows', () =>
    tree(
      appSet(
        '{merge: {mergeKeys: [name], generators: [{clusters: {values: {dir: a}}}, {list: {elements: [{name: far, values.dir: b}, {name: gone, values.dir: c}]}}]}}',
        '"{{name}}"',
        '"apps/{{values.dir}}"',
      ),
      ' set: ?',
      '  {{name}}: a',
      '  far: b',
    ));
});
