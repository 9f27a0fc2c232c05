import assert from 'node:assert/strict';
import { kubectlCommand } from '../../server/src/engine/kubectl-command';
import { clusterSnapshot } from '../../server/src/kubernetes/cluster/questions';
import { liveResource } from '../../server/src/kubernetes/cluster/questions';
import { addField, addItem, combine, remove, replaceValue } from '../../server/src/text/edit/edits';
import { placeEdit } from '../../server/src/text/edit/file-edits';
import { together, webhook, WEBHOOK_PKI, WEBHOOK_SERVER } from '../support/cluster-objects';
import { checkAgainst, objectsIn, startMockCluster } from '../support/mock-cluster';
import { base64, pemsOf } from '../support/pki';

const HOOK = 'ValidatingWebhookConfiguration';
const pem = (name) => pemsOf(WEBHOOK_PKI)[name];
const withCertificate = (text) => (at) => replaceValue(at('data').get('tls.crt'), base64(text));
const newTimeout = (at) => addField(at('webhooks[]'), 'timeoutSeconds', 5);
const SERVER = WEBHOOK_SERVER.replace('volumes: [', 'volumes: [{ name: settings, configMap: { name: settings } }, ');
/** It mounts a ConfigMap that has the Secret's name. */
const BYSTANDER = SERVER.split('\n---')[3]
  .replace('secret: { secretName:', 'configMap: { name:')
  .replace(/policy(?!-tls)/g, 'other');

describe('the commands for an edit of a live object', () => {
  let workspace;
  before(async () => {
    const objects = objectsIn(together(SERVER, BYSTANDER, `${webhook()}\n    rules: []`), WEBHOOK_PKI);
    ({ workspace } = await checkAgainst(await startMockCluster({ objects })));
  });

  /** `change` gets a finder of nodes by path. */
  function findingFor(kind, change, batch?) {
    const { db } = workspace;
    const file = [...db.read(clusterSnapshot).objects.keys()].find((path) => db.get(liveResource, path)?.kind === kind);
    const declared = change((path) => db.get(liveResource, file).root.select(path)[0]);
    const edits = declared.map((edit) => placeEdit(edit, workspace.textOf(file)));
    return { file, fixes: [{ isSafe: false, declared, edits, batch }] };
  }

  /** Each operation of each patch, then each restart. */
  const stepsOf = (finding, ...others) =>
    kubectlCommand(workspace.db, finding, [finding, ...others], 'posix')
      ?.split(' && ')
      .flatMap((command) => {
        const patch = /'--patch=(.*)'/.exec(command)?.[1];
        return patch ? JSON.parse(patch).map(({ op, path }) => `${op} ${path}`) : /restart .*/.exec(command)![0];
      });

  const [TEST, RESTART] = ['test /webhooks/0/name', 'restart deployments.apps/policy'];
  const cases = {
    'add a field, and restart nothing while the caBundle stays': [
      HOOK,
      newTimeout,
      [TEST, 'add /webhooks/0/timeoutSeconds'],
    ],
    'remove a field': [
      HOOK,
      (at) => remove(at('webhooks[].failurePolicy')),
      [TEST, 'remove /webhooks/0/failurePolicy'],
    ],
    'restart the server when its caBundle goes': [
      HOOK,
      (at) => remove(at('webhooks[].clientConfig.caBundle')),
      [TEST, 'remove /webhooks/0/clientConfig/caBundle', RESTART],
    ],
    'escape a key, and test no item that stays': [
      HOOK,
      (at) => addField(at('metadata'), 'a/b~c', 'x'),
      ['add /metadata/a~1b~0c'],
    ],
    'replace a list that grows': [
      HOOK,
      (at) => addItem(at('webhooks[].admissionReviewVersions'), 'v1beta1'),
      [TEST, 'replace /webhooks/0/admissionReviewVersions'],
    ],
    'test no item that has no name': [
      HOOK,
      (at) => replaceValue(at('webhooks[].admissionReviewVersions[]'), 'v1beta1'),
      [TEST, 'replace /webhooks/0/admissionReviewVersions/0'],
    ],
    'replace a value by one of another shape': [
      HOOK,
      (at) =>
        combine(
          replaceValue(at('webhooks[].admissionReviewVersions'), { a: 1 }),
          replaceValue(at('webhooks[].sideEffects'), []),
        ),
      [TEST, 'replace /webhooks/0/admissionReviewVersions', 'replace /webhooks/0/sideEffects'],
    ],
    'replace a mapping by a scalar': [
      HOOK,
      (at) => replaceValue(at('webhooks[].clientConfig'), 'x'),
      [TEST, 'replace /webhooks/0/clientConfig'],
    ],
    'replace a scalar by a mapping': [
      HOOK,
      (at) => replaceValue(at('webhooks[].sideEffects'), { a: 1 }),
      [TEST, 'replace /webhooks/0/sideEffects'],
    ],
    'replace an empty list by a scalar': [
      HOOK,
      (at) => replaceValue(at('webhooks[].rules'), 'x'),
      [TEST, 'replace /webhooks/0/rules'],
    ],
    'are none where nothing changes': [HOOK, (at) => replaceValue(at('webhooks[].failurePolicy'), 'Fail'), undefined],
    'write certificates into a Secret, and restart only what mounts it': [
      'Secret',
      withCertificate(pem('ending.crt') + pem('ca.crt')),
      ['replace /data/tls.crt', RESTART],
    ],
    'remove a key of a Secret': ['Secret', (at) => remove(at('data').get('ca.crt')), ['remove /data/ca.crt', RESTART]],
    'are withheld where a private key follows the certificate': [
      'Secret',
      withCertificate(pem('ca.crt') + pem('server.key')),
      undefined,
    ],
    'are withheld where a value of a Secret is blank': ['Secret', withCertificate(' '), undefined],
    'are withheld where a Secret gets a whole mapping': [
      'Secret',
      (at) => addField(at('data').parent, 'stringData', { word: 'walnut' }),
      undefined,
    ],
    'are withheld where only one of two values is a certificate': [
      'Secret',
      (at) => combine(withCertificate(pem('ca.crt'))(at), addField(at('data'), 'word', base64('walnut'))),
      undefined,
    ],
  };
  for (const [title, [kind, change, expected]] of Object.entries(cases))
    it(title, () => assert.deepEqual(stepsOf(findingFor(kind, change)), expected));

  it('take in other fixes of the same batch only, and are withheld if one of those is', () => {
    const own = [TEST, 'add /webhooks/0/timeoutSeconds'];
    const stepsFor = ([batch, other]) =>
      stepsOf(findingFor(HOOK, newTimeout, batch), findingFor('Secret', withCertificate('walnut'), other));
    assert.deepEqual([[], ['a', 'b'], ['a', 'a']].map(stepsFor), [own, own, undefined]);
  });

  it('are none for a finding without a fix', () =>
    assert.equal(stepsOf({ ...findingFor(HOOK, newTimeout), fixes: [] }), undefined));

  it('double the quotes in a string for PowerShell, and follow each other there with semicolons', () => {
    const finding = findingFor(HOOK, (at) =>
      combine(addField(at('metadata'), 'a', "it's"), remove(at('webhooks[].clientConfig.caBundle'))),
    );
    assert.match(
      kubectlCommand(workspace.db, finding, [], 'powershell'),
      /''path'': ''\/metadata\/a'', ''value'': ''it''''s''.*'; kubectl .* restart/,
    );
  });

  it('spell numbers and null for PowerShell', () => {
    const finding = findingFor(HOOK, (at) => addField(at('metadata'), 'a', [5, null]));
    assert.match(kubectlCommand(workspace.db, finding, [], 'powershell'), /''value'': \[5, null\]\}/);
  });
});

it('the commands for a new caBundle restart no bare Pod, which kubectl cannot do', async () => {
  const objects = objectsIn(together(WEBHOOK_SERVER, webhook({ bundle: 'old-ca' })), WEBHOOK_PKI).map((object) => {
    if (object.kind !== 'Deployment') return object;
    const { metadata, spec } = object.spec.template;
    return { apiVersion: 'v1', kind: 'Pod', metadata: { ...object.metadata, ...metadata }, spec };
  });
  const { workspace, findings } = await checkAgainst(await startMockCluster({ objects }));
  const command = kubectlCommand(workspace.db, findings[0], findings, 'posix');
  assert.match(command, / patch /);
  assert.doesNotMatch(command, /restart/);
});
