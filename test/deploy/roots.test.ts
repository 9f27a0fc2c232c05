import assert from 'node:assert/strict';
import { objectsOfUnit, topsOfWorkspace } from '../../server/src/deploy/units/overview';
import { unitsFrom } from '../../server/src/deploy/units/tree';
import { unknownsOf } from '../../server/src/deploy/units/unknowns';
import { pathsInFocus } from '../../server/src/project/files';
import { resourceRule } from '../../server/src/rules/rule';
import { app, appSet, bootstrapped, release, REPOSITORY, source, sync } from '../support/gitops';
import { configMap, object, pod, reading, together } from '../support/objects';
import { nameOf, ROOT, workspaceOf } from '../support/workspace';

/** A line for each unit, with the names of its objects and a `?` if more is unknown. */
function treeOf(files) {
  const { db } = workspaceOf(files);
  const lines = (unit, name, depth) => {
    const objects = objectsOfUnit(db, unit).filter(({ kind }) => kind === 'ConfigMap');
    const marks = [
      ...objects.map((each) => each.name ?? '…'),
      ...(unknownsOf(db, unit.id, unit.builds).length > 0 ? ['?'] : []),
    ];
    const own = `${' '.repeat(depth)}${name}${marks.length > 0 ? `: ${marks.join(' ')}` : ''}`;
    return [own, ...unit.children.flatMap((child) => lines(child, child.label.replace(/.*\//, ''), depth + 1))];
  };
  return topsOfWorkspace(db).flatMap(({ is, name, unit }) => lines(unit, `${is} ${name}`, 0));
}
const expect = (files, ...lines) => assert.deepEqual(treeOf(files), lines);
const map = (name) => configMap(`shop/${name}`);
const WEB = { 'apps/web/a.yaml': map('web') };

function built(files, name) {
  const { db } = workspaceOf(files);
  const objects = topsOfWorkspace(db).flatMap(({ unit }) => unitsFrom(unit).flatMap((each) => objectsOfUnit(db, each)));
  return objects.find((each) => each.name === name && each.kind === 'ConfigMap').root.toJSON() as Record<
    string,
    Record<string, unknown>
  >;
}

describe('the roots of a repository', () => {
  it('are the folders that Flux was bootstrapped from', () =>
    expect(
      {
        ...bootstrapped('clusters/a'),
        ...bootstrapped('clusters/b'),
        'clusters/a/apps.yaml': sync('web', './apps/web'),
        ...WEB,
      },
      'root clusters/a',
      ' flux-system',
      '  web: web',
      'root clusters/b',
      ' flux-system',
    ));
  it('are not the deployers that another deploys, nor those that it leaves out', () =>
    expect(
      {
        'flux/root.yaml': sync('all', './apps'),
        'apps/kustomization.yaml': 'resources: [one/ks.yaml]\n',
        'apps/one/ks.yaml': sync('one', './apps/one/app'),
        'apps/one/app/a.yaml': map('one'),
        'apps/off/ks.yaml': sync('off', './apps/off/app'),
        'apps/off/app/a.yaml': map('off'),
      },
      'root flux',
      ' all',
      '  one: one',
    ));
  it('are not in an archive', () =>
    expect(
      {
        ...bootstrapped('clusters/a'),
        'attic/old/ks.yaml': sync('old', './apps/web'),
        '.old/ks.yaml': sync('older', './apps/web'),
        ...WEB,
      },
      'root clusters/a',
      ' flux-system',
    ));
  it('are what a setting names', () =>
    expect(
      {
        '.kubeproof.yaml': 'roots: [b]\n',
        'a/ks.yaml': sync('a', './apps/web'),
        'b/ks.yaml': sync('b', './apps/web'),
        ...WEB,
      },
      'root b',
      ' b: web',
    ));
  it('stand beside the overlays and charts that nothing deploys', () =>
    expect(
      {
        'x/kustomization.yaml': 'resources: [a.yaml]\n',
        'x/a.yaml': map('x'),
        'chart/Chart.yaml': 'apiVersion: v2\nname: a\nversion: 1.0.0\n',
      },
      'overlay x: x',
      'chart chart',
    ));
  it('survive deployers that deploy each other', () =>
    expect({ 'a/ks.yaml': sync('to-b', './b'), 'b/ks.yaml': sync('to-a', './a') }, 'root a', ' to-b', '  to-a'));
});

describe('a source', () => {
  const foreign = 'sourceRef: {kind: GitRepository, name: tenant}';
  it('is another repository if none of its paths is here', () =>
    expect({ 'c/ks.yaml': sync('t', './deploy', '', foreign) }, 'root c', ' t: ?'));
  it('is another repository if a remote is the source of others', () =>
    expect(
      {
        '.git/config': '[remote "origin"]\n\turl = git@git.example:shop/deploy\n',
        'c/apps.yaml': together(
          app('ours', 'apps/web'),
          app('theirs', 'apps/web', { url: 'https://git.example/other' }),
        ),
        ...WEB,
      },
      'root c',
      ' ours: web',
      ' theirs: ?',
    ));
  it('may be an artifact of a subfolder', () =>
    expect(
      {
        'k8s/c/ks.yaml': sync('web', './apps/web', '', 'sourceRef: {kind: OCIRepository, name: all}'),
        'k8s/apps/web/a.yaml': map('web'),
      },
      'root k8s/c',
      ' web: web',
    ));
  for (const [from, to, path] of [
    ['apps/**', '', 'web'],
    ['apps/web/', 'x/', 'x/web'],
    ['apps/web/', 'x/', 'x'],
  ]) {
    it(`may be ${path} of what an ArtifactGenerator copies from ${from}`, () => {
      const artifact = `{name: part, copy: [{from: "@all/${from}", to: "@artifact/${to}"}]}`;
      const spec = `spec: {sources: [{alias: all, kind: GitRepository, name: flux-system}], artifacts: [${artifact}]}`;
      const generator = object('source.extensions.fluxcd.io/v1beta1', 'ArtifactGenerator', 'flux-system/parts', spec);
      const unit = sync('web', `./${path}`, '', 'sourceRef: {kind: ExternalArtifact, name: part}');
      expect({ 'c/ks.yaml': together(generator, unit), ...WEB }, 'root c', ' web: web');
    });
  }
});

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

describe('the scope of a cluster', () => {
  const FILES = {
    ...bootstrapped('clusters/a'),
    ...bootstrapped('clusters/b'),
    'clusters/a/ks.yaml': together(sync('web', './apps/web'), sync('config', './config/a')),
    'clusters/b/ks.yaml': together(sync('web', './apps/web'), sync('config', './config/b')),
    'apps/web/a.yaml': pod('shop/web', { container: reading('settings', 'level') }),
    'config/a/a.yaml': configMap('shop/settings', 'level: low'),
    'config/b/a.yaml': configMap('shop/settings', 'other: low'),
    'old/a.yaml': configMap('shop/old', 'level: 1'),
  };
  const shown = (workspace) =>
    workspace.allFindings().map(({ file, severity, scopes }) => `${nameOf(file)} ${severity} ${scopes}`.trim());

  it('answers references across units, and names the cluster', () =>
    assert.deepEqual(shown(workspaceOf(FILES)), ['apps/web/a.yaml warning clusters/b', 'old/a.yaml info']));

  it('leaves out what goes to another cluster', () => {
    const remote = together(
      sync('web', './apps/web'),
      sync('config', './config/b', 'kubeConfig: {secretRef: {name: far}}'),
    );
    assert.deepEqual(shown(workspaceOf({ ...FILES, 'clusters/b/ks.yaml': remote })), ['old/a.yaml info']);
  });

  it('judges in full what no root deploys once it is named or open', () => {
    const workspace = workspaceOf(FILES);
    for (const [path, severity] of [
      ['', 'info'],
      ['/old', 'error'],
      ['/old/a.yaml', 'error'],
    ]) {
      workspace.db.set(pathsInFocus, [ROOT + path]);
      assert.equal(shown(workspace)[1], `old/a.yaml ${severity}`);
    }
  });

  it('reruns only the edited object', () => {
    const judged = [];
    const check = ({ resource, scope }) =>
      void judged.push([resource.name, scope.find({ kind: 'Pod', name: 'web' }).is].join());
    const workspace = workspaceOf(
      { ...FILES, 'old/a.yaml': '' },
      {
        rules: [
          resourceRule({ id: 'test/spy', severity: 'hint', summary: '', why: '', example: { files: {} }, check }),
        ],
      },
    );
    workspace.setText(`${ROOT}/config/a/a.yaml`, FILES['config/a/a.yaml']);
    workspace.checkAll();
    judged.length = 0;
    workspace.setText(`${ROOT}/config/a/a.yaml`, configMap('shop/settings', 'level: high'));
    let checkedFiles = 0;
    while (workspace.checkNext()) checkedFiles++;
    assert.deepEqual(judged, ['settings,found']);
    assert.ok(checkedFiles <= 3, `${checkedFiles} files were checked again`);
  });

  it('judges every file in full while a deployer has a misspelt field', () => {
    const files = { ...FILES, 'clusters/a/more.yaml': sync('more', './old').replace('path:', 'paht:') };
    assert.ok(shown(workspaceOf(files)).includes('old/a.yaml error'));
  });

  it('follows edits of the deployers as a fresh run does', () => {
    const workspace = workspaceOf(FILES);
    const edits = [
      ['clusters/a/ks.yaml', together(sync('web', './apps/web'), sync('config', './config/b'))],
      ['clusters/b/ks.yaml', sync('old', './old', 'targetNamespace: x')],
      ['clusters/a/flux-system/sync.yaml', ''],
      ['clusters/a/ks.yaml', ''],
    ];
    const files = { ...FILES };
    for (const [name, text] of edits) {
      workspace.checkAll();
      workspace.setText(`${ROOT}/${name}`, (files[name] = text));
      assert.deepEqual(shown(workspace), shown(workspaceOf(files)));
    }
  });
});
