import assert from 'node:assert/strict';
import { PASSWORD, service } from '../../support/cluster-objects';
import { checkAgainst, status } from '../../support/mock-cluster';
import { ROOT } from '../../support/workspace';
import { addressed, clusterWith, filled, frozen, SHOP } from './shop';

describe('a dry run', () => {
  const answering = (answer) =>
    clusterWith([SHOP], { intercept: ({ method }) => (method === 'PATCH' ? answer : undefined) });
  const dryRun = () => true;
  const patches = (mock) => mock.requests.filter(({ method }) => method !== 'GET');

  it('happens only when asked for, and only for the files named', async () => {
    const mock = await answering(undefined);
    const files = { 'a.yaml': service('a'), 'b.yaml': service('b') };
    await checkAgainst(mock, files);
    assert.deepEqual(patches(mock), []);
    await checkAgainst(mock, files, { dryRun: (path) => path.endsWith('b.yaml') });
    assert.deepEqual(
      patches(mock).map(({ path, query }) => [path, query.dryRun]),
      [['/api/v1/namespaces/shop/services/b', 'All']],
    );
  });

  it("puts a webhook's refusal on the object's name, until the object changes", async () => {
    const { findings, workspace } = await checkAgainst(
      await answering(status(400, 'admission webhook "policy" denied the request: no owner')),
      filled(service('web')),
      { dryRun },
    );
    assert.deepEqual(
      findings.map(({ rule, text }) => [rule, text]),
      [['cluster/dry-run', 'web']],
    );
    workspace.setText(`${ROOT}/a.yaml`, `# A comment changes nothing.${service('web')}`);
    assert.equal(workspace.allFindings().length, 1);
    workspace.setText(`${ROOT}/a.yaml`, service('web').replace('443', '444'));
    assert.deepEqual(workspace.allFindings(), []);
  });

  it('does not repeat a Secret value that the server quotes', async () => {
    const { findings } = await checkAgainst(
      await answering(status(400, `denied: ${PASSWORD} is too short`)),
      filled(frozen(PASSWORD)),
      { dryRun },
    );
    assert.match(findings[0].message, /denied: \[redacted\] is too short/);
  });

  it('follows no redirect that would make it a write', async () => {
    const mock = await answering({ code: 307, body: '', headers: { location: '/api/v1/namespaces/shop/services/a' } });
    const { notChecked } = await checkAgainst(mock, filled(service('a')), { dryRun });
    assert.equal(patches(mock).length, 1);
    assert.match(notChecked.join(), /without dryRun, which would write/);
  });

  it('blames no file for a webhook that is down, and sends no placeholder', async () => {
    const mock = await answering(status(500, 'failed calling webhook "policy"'));
    const { findings, notChecked } = await checkAgainst(
      mock,
      { 'a.yaml': service('a'), 'b.yaml': addressed('${IP}') },
      { dryRun },
    );
    assert.deepEqual([findings, patches(mock).length], [[], 1]);
    assert.deepEqual(
      notChecked.filter((reason) => reason.startsWith('dry run')),
      [
        'dry run: objects that hold placeholders or encrypted values',
        'dry run: services: failed calling webhook "policy"',
      ],
    );
  });
});
