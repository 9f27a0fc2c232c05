import assert from 'node:assert/strict';
import { discoverFiles } from '../../server/src/host/files/discovery';
import { Disk } from '../../server/src/host/files/disk';
import { folderWith } from '../support/cli';

function discovered(ignores, names, named?) {
  const folder = folderWith({ ...Object.fromEntries(names.map((name) => [name, ''])), ...ignores });
  const files = discoverFiles(new Disk([folder]), folder, named && `${folder}/${named}`, named !== undefined);
  return [...files].map((path) => path.slice(folder.length + 1));
}

describe('finding files', () => {
  it('honours nested .gitignore files and their exceptions', () => {
    const ignores = { '.gitignore': 'build/\n*.gen.yaml\n', 'app/.gitignore': '!kept.gen.yaml\n' };
    assert.deepEqual(
      discovered(ignores, [
        'a.yaml',
        'a.gen.yaml',
        'app/kept.gen.yaml',
        'build/b.yaml',
        'node_modules/c.yaml',
        'notes.txt',
      ]),
      ['a.yaml', 'app/kept.gen.yaml'],
    );
  });

  it('keeps ignored inventories and installer directories', () => {
    const kept = [
      'install/auth/kubeconfig',
      'install/bootstrap.ign',
      'inventory/prod/group_vars/all/all.yml',
      'inventory/prod/host_vars/node1',
      'inventory/prod/hosts',
    ];
    assert.deepEqual(discovered({ '.gitignore': 'inventory/*\ninstall\nout\n' }, [...kept, 'out/rendered.yaml']), kept);
  });

  it('enters an ignored folder that is named', () => {
    assert.deepEqual(
      discovered({ '.gitignore': 'out/\n' }, ['a.yaml', 'out/deep/er/b.yaml', 'out/c.yaml'], 'out/deep'),
      ['out/deep/er/b.yaml'],
    );
  });
});
