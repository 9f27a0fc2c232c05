import assert from 'node:assert/strict';
import { OverlayReader } from '../../server/src/engine/overlay-reader';
import { isRecognised } from '../../server/src/engine/recognition';
import { Workspace } from '../../server/src/engine/workspace';
import { writtenResources } from '../../server/src/kubernetes/resource';
import { indexIsComplete } from '../../server/src/project/files';
import { chartMaking, configMap, object, together } from '../support/objects';
import { probe } from '../support/probe';
import { memoryReader, nameOf, ROOT, workspaceOf } from '../support/workspace';

const pathOf = (name) => `${ROOT}/${name}`;
const diskOf = (files) => new Map(Object.entries(files).map(([name, text]) => [pathOf(name), text]));

describe('texts in memory', () => {
  it('are listed among the files on disk, once each and in order', () => {
    const reader = new OverlayReader(memoryReader(diskOf({ 'b.yaml': '', 'd/a.yaml': '' })));
    for (const path of [...['c/a.yaml', 'b.yaml', 'a.yaml'].map(pathOf), '/other/e.yaml']) reader.texts.set(path, '');
    const listed = (folder) => reader.list(folder)?.map(({ name, isFolder }) => name + (isFolder ? '/' : ''));
    assert.deepEqual([ROOT, pathOf('c'), pathOf('a.yaml')].map(listed), [
      ['a.yaml', 'b.yaml', 'c/', 'd/'],
      ['a.yaml'],
      undefined,
    ]);
  });

  it('have no stamp, and leave stamps and links of other files to the disk', () => {
    const reader = new OverlayReader({ ...memoryReader(new Map()), stampOf: () => 'stamp', resolve: () => '/target' });
    reader.texts.set(pathOf('a.yaml'), '');
    assert.deepEqual(
      [reader.stampOf(pathOf('a.yaml')), reader.stampOf(pathOf('b.yaml')), reader.resolve(pathOf('b.yaml'))],
      [undefined, 'stamp', '/target'],
    );
  });

  it('are listed below the top of the file system', () => {
    const reader = new OverlayReader(memoryReader(new Map()));
    reader.texts.set('/a/b.yaml', '');
    assert.deepEqual(reader.list('/'), [{ name: 'a', isFolder: true }]);
  });

  it('give way to the disk again when they are taken away', () => {
    const workspace = workspaceOf({ 'a.yaml': 'saved' });
    const texts = ['unsaved', undefined].map((text) => {
      workspace.setText(pathOf('a.yaml'), text);
      return workspace.textOf(pathOf('a.yaml'));
    });
    assert.deepEqual(texts, ['unsaved', 'saved']);
  });

  it('make and remove the kustomization of a folder', () => {
    const workspace = workspaceOf({ 'kustomization.yaml': 'resources: [lib]\n', 'lib/a.yaml': configMap('a') });
    const counts = [undefined, 'resources: [a.yaml]\n', undefined].map((text) => {
      workspace.setText(pathOf('lib/kustomization.yaml'), text);
      return workspace.allFindings().length;
    });
    assert.deepEqual(counts, [1, 0, 1]);
  });

  it('make and remove a file that a kustomization lists', () => {
    const workspace = workspaceOf({ 'kustomization.yaml': 'resources: [new/a.yaml]\n' });
    const counts = [undefined, configMap('a'), undefined].map((text) => {
      workspace.setText(pathOf('new/a.yaml'), text);
      return workspace.allFindings().length;
    });
    assert.deepEqual(counts, [1, 0, 1]);
  });
});

describe('a workspace', () => {
  /** Reports the ConfigMap `reader`, and points at the one named `target`. */
  const pointing = probe(({ resource, scope, report }) => {
    const [target] = scope.find({ kind: 'ConfigMap', name: 'target' }).resources;
    const related = [resource, target].flatMap((each) => (each ? { at: each.location, message: each.name } : []));
    if (resource.name === 'reader') report(resource.location, 'Here.', { related });
  });
  const files = {
    'reader.yaml': configMap('reader'),
    'target.yaml': configMap('target'),
    'other.yaml': configMap('other'),
  };

  it('names the files whose findings have changed, moved or gone', () => {
    const workspace = workspaceOf(files, { rules: [pointing] });
    const changedBy = (change) => {
      change();
      workspace.checkAll();
      return workspace.takeChangedFiles().sort().map(nameOf);
    };
    assert.deepEqual(
      [
        () => undefined,
        () => workspace.setText(pathOf('other.yaml'), configMap('another')),
        () => workspace.setText(pathOf('target.yaml'), `# moved\n---\n${configMap('target')}`),
        () => workspace.remove(pathOf('reader.yaml')),
        () => undefined,
      ].map(changedBy),
      [['reader.yaml'], ['other.yaml'], ['reader.yaml', 'target.yaml'], ['reader.yaml'], []],
    );
    assert.deepEqual(workspace.filesWithReports(), []);
  });

  it('names a file whose related place has moved, although none of its reports changed', () => {
    const text = (head) => together(head, configMap('target'));
    const workspace = workspaceOf({ ...files, 'target.yaml': text(configMap('a')) }, { rules: [pointing] });
    workspace.checkAll();
    workspace.takeChangedFiles();
    workspace.setText(pathOf('target.yaml'), text(configMap('longer')));
    workspace.checkAll();
    assert.deepEqual(workspace.takeChangedFiles().sort().map(nameOf), ['reader.yaml', 'target.yaml']);
  });

  it('names a file in which only one of several reports has a related place that moved', () => {
    const text = (head) => together(head, configMap('target'));
    const alone = probe(({ resource, report }) => resource.name === 'reader' && report(resource.location, 'Alone.'));
    const workspace = workspaceOf({ ...files, 'target.yaml': text(configMap('a')) }, { rules: [pointing, alone] });
    workspace.checkAll();
    workspace.takeChangedFiles();
    workspace.setText(pathOf('target.yaml'), text(configMap('longer')));
    assert.deepEqual(workspace.takeChangedFiles().sort().map(nameOf), ['reader.yaml', 'target.yaml']);
  });

  it('names no file outside a folder that changed on disk', () => {
    const workspace = workspaceOf({ 'lib/a.yaml': configMap('a'), 'b.yaml': configMap('b') });
    workspace.checkAll();
    workspace.changedOnDisk(pathOf('lib'));
    assert.deepEqual(workspace.takeChangedFiles().sort().map(nameOf), ['lib', 'lib/a.yaml']);
  });

  it('reads a file ahead when it is asked to, and tells whether all are read', () => {
    const workspace = workspaceOf(files);
    workspace.db.set(indexIsComplete, false);
    workspace.prepare(pathOf('other.yaml'));
    assert.deepEqual([workspace.db.keysOf(writtenResources), workspace.isIndexed], [[pathOf('other.yaml')], false]);
  });

  it('names every file with findings after more than twenty edits', () => {
    const isNamedAfter = (edits) => {
      const workspace = workspaceOf(files, { rules: [pointing] });
      workspace.checkAll();
      workspace.takeChangedFiles();
      for (let i = 0; i < edits; i++) workspace.setText(pathOf(`${i}.yaml`), '');
      return workspace.takeChangedFiles().includes(pathOf('reader.yaml'));
    };
    assert.deepEqual([20, 21].map(isNamedAfter), [false, true]);
  });

  it('checks the objects of one kind together', () => {
    const kinds: string[] = [];
    const mixed = { 'a.yaml': configMap('a'), 'b.yaml': object('v1', 'Secret', 'b'), 'c.yaml': configMap('c') };
    workspaceOf(mixed, { rules: [probe(({ resource }) => kinds.push(resource.kind))] }).checkAll();
    assert.deepEqual(kinds, ['ConfigMap', 'ConfigMap', 'Secret']);
  });

  it('has nothing to check after a file is added once more', () => {
    const workspace = workspaceOf(files);
    workspace.checkAll();
    workspace.add(pathOf('other.yaml'));
    assert.equal(workspace.checkNext(), false);
  });

  it('gives the findings by file, and only those that are asked for', () => {
    const workspace = workspaceOf(files, {
      rules: [probe(({ resource, report }) => report(resource.location, 'Here.'))],
    });
    const filesOf = (findings) => findings.map(({ file }) => nameOf(file));
    assert.deepEqual(filesOf(workspace.allFindings()), ['other.yaml', 'reader.yaml', 'target.yaml']);
    assert.deepEqual(filesOf(workspace.allFindings((path) => path === pathOf('reader.yaml'))), ['reader.yaml']);
    assert.deepEqual(
      workspace.findingsIn(pathOf('reader.yaml'), () => false),
      [],
    );
  });

  it('sees a file that is new in a folder that changed on disk', () => {
    const disk = diskOf({ 'kustomization.yaml': 'resources: [lib/deep]\n', 'lib/deep/a.yaml': configMap('a') });
    const workspace = new Workspace({ reader: memoryReader(disk), roots: [ROOT], now: 0 });
    workspace.add(pathOf('kustomization.yaml'));
    assert.equal(workspace.allFindings().length, 1);
    disk.set(pathOf('lib/deep/kustomization.yaml'), 'resources: [a.yaml]\n');
    workspace.changedOnDisk(pathOf('lib'));
    assert.deepEqual(workspace.allFindings(), []);
  });

  it('checks one file at a time, the wanted ones first', () => {
    const checked: string[] = [];
    const workspace = workspaceOf(files, { rules: [probe(({ resource }) => checked.push(resource.name))] });
    while (workspace.checkNext([pathOf('missing.yaml'), pathOf('other.yaml')]));
    assert.deepEqual(checked, ['other', 'reader', 'target']);
  });

  it('reads again all that lies in a folder that changed on disk', () => {
    const disk = diskOf({
      'kustomization.yaml': 'resources: [lib/deep]\n',
      'lib/deep/kustomization.yaml': 'resources: [a.yaml]\n',
    });
    const workspace = new Workspace({ reader: memoryReader(disk), roots: [ROOT], now: 0 });
    workspace.add(pathOf('kustomization.yaml'));
    assert.equal(workspace.allFindings().length, 1);
    disk
      .set(pathOf('lib/deep/kustomization.yaml'), 'resources: [b.yaml]\n')
      .set(pathOf('lib/deep/b.yaml'), configMap('b'));
    workspace.changedOnDisk(pathOf('lib'));
    assert.deepEqual(workspace.allFindings(), []);
  });

  it('no longer answers with a file that is removed', () => {
    const workspace = workspaceOf(files, { rules: [pointing] });
    const relatedCount = () => workspace.allDiagnoses()[0].related.length;
    assert.equal(relatedCount(), 2);
    workspace.remove(pathOf('target.yaml'));
    assert.equal(relatedCount(), 1);
  });

  it('counts the objects that it judged, and those that it judged in full', () => {
    const unknown = object('example.com/v1', 'Widget', 'a');
    const workspace = workspaceOf({
      'a.yaml': together(configMap('a'), configMap('b'), unknown, `${configMap('c')}x: [\n`),
    });
    workspace.checkAll();
    assert.deepEqual(workspace.objectCounts(workspace.files), { objects: 4, inFull: 2 });
  });

  it('lists what it could not check by reason, then by file', () => {
    const skipping = probe(({ resource, notChecked }) => notChecked(resource.name === 'reader' ? 'z' : 'a'));
    const workspace = workspaceOf(files, { rules: [skipping] });
    workspace.checkAll();
    assert.deepEqual(
      [...workspace.notChecked()].map(([reason, paths]) => `${reason}: ${paths.map(nameOf).join(' ')}`),
      ['a: other.yaml target.yaml', 'z: reader.yaml'],
    );
  });

  it('lists the files of a reason by name, whichever was checked first', () => {
    const rules = [probe(({ notChecked }) => notChecked('this'))];
    const workspace = workspaceOf({ 'b.yaml': configMap('b'), 'a.yaml': configMap('a') }, { rules });
    workspace.checkAll();
    assert.deepEqual(workspace.notChecked().get('this').map(nameOf), ['a.yaml', 'b.yaml']);
  });

  it("tells the files that it checks from other tools'", () => {
    const ours = {
      'a.yaml': `note: x\n---\n${configMap('a')}`,
      'group_vars/all.yml': 'a: 1\n',
      'a.ign': '{"ignition": {"version": "3.2.0"}}',
      'a.pem': '',
      'b.yaml': configMap('b'),
      'hosts.ini': '[kube_node]\nnode1\n',
      'site.yml': '- hosts: all\n  tasks: []\n',
      'roles/web/tasks/main.yml': '- name: Greet\n  debug: {msg: hi}\n',
      'chart/templates/b.yaml': '{{ include "b" . }}\n',
    };
    const others = {
      '.kubeproof.yaml': 'ignore: [ignored]\n',
      'ci.yaml': 'jobs: {}\n',
      'catalog.yaml': 'kind: notes\n',
      'tasks.yml': '- name: Greet\n  debug: {msg: hi}\n',
      'roles/web/templates/a.yaml': 'a: 1\n',
      'ignored/a.yaml': configMap('a'),
    };
    const { db } = workspaceOf({ ...chartMaking('ConfigMap'), ...ours, ...others });
    const recognised = Object.keys({ ...ours, ...others }).filter((name) => isRecognised(db, pathOf(name)));
    assert.deepEqual(recognised, Object.keys(ours));
  });
});
