import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { Kubeconfig } from '../../../server/src/host/cluster';
import { folderWith } from '../../support/cli';
import { runKubeproof, startMockCluster, status, TOKEN } from '../../support/mock-cluster';
import { authorizations } from './logins';

describe('the kubeconfig', () => {
  it('is merged from KUBECONFIG, where the first file that has a name wins and a missing one is skipped', async () => {
    const mock = await startMockCluster();
    const { users, ...rest } = mock.config();
    const folder = folderWith({
      a: JSON.stringify({ users }),
      b: JSON.stringify({ ...rest, users: [{ name: 'mock', user: { token: 'shadowed' } }] }),
    });
    const env = { KUBECONFIG: ['absent', 'a', 'b'].map((name) => join(folder, name)).join(delimiter) };
    assert.equal((await runKubeproof(folderWith(), ['check', '--cluster'], { env })).status, 0);
    assert.deepEqual(authorizations(mock), [`Bearer ${TOKEN}`]);
  });

  it('is otherwise ~/.kube/config, and never one that lies in the workspace', async () => {
    const mock = await startMockCluster();
    const config = readFileSync(mock.kubeconfig(), 'utf8');
    const without = await runKubeproof(folderWith({ kubeconfig: config, '.kube/config': config }), [
      'check',
      '--cluster',
    ]);
    assert.match(without.stderr, /^kubeproof: there is no kubeconfig at \S+\/\.kube\/config\n$/);
    assert.deepEqual([without.status, mock.requests], [2, []]);
    assert.equal(
      (
        await runKubeproof(folderWith(), ['check', '--cluster'], {
          env: { HOME: folderWith({ '.kube/config': config }) },
        })
      ).status,
      0,
    );
  });

  it('gives one line and exit status 2 when the login has expired', async () => {
    const mock = await startMockCluster({ intercept: () => status(401, 'Unauthorized') });
    const run = await runKubeproof(folderWith(), ['check', '--cluster', '--kubeconfig', mock.kubeconfig()]);
    assert.deepEqual(run, {
      status: 2,
      stdout: '',
      stderr: `kubeproof: ${mock.url} refused the login of context "mock" (401 Unauthorized): it may have expired, so log in again\n`,
    });
  });

  for (const [text, message] of [
    ['users:\n- user: {token: s3cr3t\n  a: [', /is not valid YAML at line \d$/],
    ['kind: Pod', /is not a kubeconfig$/],
    ['', /has no current context, so name one; it has none$/],
    ['current-context: a\ncontexts: [{name: b}]', /has no context "a"; it has "b"$/],
    [
      'current-context: a\ncontexts: [{name: a, context: {cluster: c}}]',
      /names the cluster "c", which the kubeconfig does not have$/,
    ],
    [
      'current-context: a\ncontexts: [{name: a, context: {cluster: c}}]\nclusters: [{name: c, cluster: {}}]',
      /has no server$/,
    ],
    [
      'current-context: a\ncontexts: [{name: a, context: {cluster: c}}]\nclusters: [{name: c, cluster: {server: "file:///x"}}]',
      /is no http or https address$/,
    ],
  ] as const) {
    it(`is refused with ${message.source}`, () => {
      assert.throws(() => Kubeconfig.load(join(folderWith({ config: text }), 'config')).context(), { message });
    });
  }
});
