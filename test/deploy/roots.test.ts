import assert from 'node:assert/strict';
import { pathsInFocus } from '../../server/src/project/files';
import { resourceRule } from '../../server/src/rules/rule';
import { app, bootstrapped, sync } from '../support/gitops';
import { configMap, object, pod, reading, together } from '../support/objects';
import { nameOf, ROOT, workspaceOf } from '../support/workspace';
import { expect, map, WEB } from '../support/unit-trees';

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
