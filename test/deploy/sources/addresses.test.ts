import assert from 'node:assert/strict';
import { gitAddressOf, withoutCredentials } from '../../../server/src/deploy/sources/addresses';

describe('addresses', () => {
  it('splits a remote base into repository, path and ref', () => {
    const cases = {
      'https://127.0.0.1/team/app/config/default?ref=v1': ['https://127.0.0.1/team/app', 'config/default', 'v1'],
      'https://127.0.0.1/group/team/app//config/?version=v1': ['https://127.0.0.1/group/team/app', 'config', 'v1'],
      'git::https://127.0.0.1/a/b/c.git/d?timeout=90&ref=x%2Fy': ['https://127.0.0.1/a/b/c.git', 'd', 'x/y'],
      'https://127.0.0.1/org/project/_git/app/config': ['https://127.0.0.1/org/project/_git/app', 'config', ''],
      'git@127.0.0.1:team/app/config?ref=main': ['git@127.0.0.1:team/app', 'config', 'main'],
      'ssh://git@127.0.0.1:2222/team/app': ['ssh://git@127.0.0.1:2222/team/app', '', ''],
    };
    for (const [entry, [url, path, ref]] of Object.entries(cases))
      assert.deepEqual(gitAddressOf(entry), { url, path, ref });
    assert.equal(gitAddressOf('https://127.0.0.1/install.yaml'), undefined);
  });

  it('drops logins and tokens, and keeps what tells addresses apart', () => {
    const cases = {
      'https://me:a@b@127.0.0.1/a?token=x&ref=v1': 'https://127.0.0.1/a?ref=v1',
      'https://me:a/b@127.0.0.1/a': 'https://127.0.0.1/a',
      'https://token@127.0.0.1/a@1/b.yaml': 'https://127.0.0.1/a@1/b.yaml',
      'https://127.0.0.1:8443/a@1/b.yaml': 'https://127.0.0.1:8443/a@1/b.yaml',
      'git@127.0.0.1:team/app': 'git@127.0.0.1:team/app',
    };
    for (const [address, shown] of Object.entries(cases)) assert.equal(withoutCredentials(address), shown);
  });
});
