import assert from 'node:assert/strict';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith, writeFiles } from '../../support/cli';
import { repositoryWith } from '../../support/git';
import { chartFiles, fromRepository, newUser, release, started, startHttp, stopServers } from './servers';

describe('kubeproof download of a hostile repository', () => {
  let user;
  beforeEach(() => {
    user = newUser();
  });
  afterEach(stopServers);

  it('lets no text of a repository become an option or start a program', async () => {
    const server = await started(startHttp());
    const index = await started(
      startHttp({
        '/index.yaml': JSON.stringify({
          apiVersion: 'v1',
          entries: {
            shop: [{ apiVersion: 'v2', name: 'shop', version: '1.0.0', urls: [`own://${server.host}/shop.tgz`] }],
          },
        }),
      }),
    );
    const plugin = join(user.home, '.local/share/helm/plugins/own');
    const [helper, mark] = [join(plugin, 'git-remote-own'), join(user.home, 'ran')];
    writeFiles(plugin, {
      'plugin.yaml': 'name: own\nversion: 1.0.0\ndownloaders: [{command: git-remote-own, protocols: [own]}]\n',
      'git-remote-own': `#!/bin/sh\n: > ${mark}\n`,
    });
    chmodSync(helper, 0o755);
    user.env.PATH += `:${plugin}`;
    const inGit = (name, url, ref = {}) => release(name, 'GitRepository', { url, ref }, { chart: 'shop' });
    const refused = {
      ...inGit('a', `own://${server.host}/a/b`),
      ...inGit('b', `ext::${helper}`),
      ...inGit('c', `--upload-pack=${helper}`),
      ...inGit('d', `ssh://-v@${server.host}/a/b`),
      ...inGit('e', `file://${repositoryWith(chartFiles('shop', '1.0.0'))}`),
      ...inGit('f', `${server.url}/a/b`, { name: `--upload-pack=${helper}` }),
      ...fromRepository('g', `own://${server.host}`, 'shop', '1.0.0'),
      ...fromRepository('h', server.url, '--untar', '1.0.0'),
      ...fromRepository('i', server.url, 'shop', '--untar'),
      ...release('j', 'OCIRepository', { url: `oci://${server.host}/shop`, ref: { digest: '--untar' } }),
    };
    const { text } = await user.download(
      folderWith({ ...refused, ...fromRepository('k', index.url, 'shop', '1.0.0') }),
    );
    assert.equal(text.match(/it is refused/g).length, Object.keys(refused).length, text);
    assert.match(text, /scheme "own" not supported/);
    assert.deepEqual([existsSync(mark), server.connections], [false, 0]);
    await user.run('helm', 'pull', '--repo', index.url, 'shop');
    assert.ok(existsSync(mark), 'helm by itself starts the plugin');
  });
});
