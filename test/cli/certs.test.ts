import assert from 'node:assert/strict';
import { folderWith, kubeproof } from '../support/cli';
import { tlsSecret, together, webhook, WEBHOOK_PKI, WEBHOOK_SERVER } from '../support/cluster-objects';
import { objectsIn, runKubeproof, startMockCluster } from '../support/mock-cluster';
import { withCertificates } from '../support/pki';

const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

describe('kubeproof certs', () => {
  const folder = () =>
    folderWith(
      withCertificates(
        {
          'all.yaml': together(WEBHOOK_SERVER, webhook()),
          'pki/ca.crt': '<<pem ca.crt>>',
          'pki/apiserver.crt': '<<pem server.crt>>',
          'testdata/ended.pem': '<<pem ended.key ended.crt>>',
          'group_vars/all.yml': 'registry_ca: <<json old-ca.crt>>',
        },
        WEBHOOK_PKI,
      ),
    );

  it('lists each certificate of the files once, the soonest to expire first, with its places and users', () => {
    const { status, stdout } = kubeproof(folder(), ['certs', '--format', 'json']);
    const { certificates } = JSON.parse(stdout);
    const at = (file) => certificates.find(({ places }) => places.some((place) => place.startsWith(file)));
    assert.deepEqual([status, certificates.length, certificates[0]], [0, 4, at('testdata/ended.pem')]);
    assert.ok(certificates[0].daysLeft < 0 && certificates[0].validity === 'expired');
    assert.deepEqual(at('pki/apiserver.crt').users, ['Deployment "shop/policy"', 'kube-apiserver']);
    assert.equal(at('pki/apiserver.crt').issuer, at('pki/ca.crt').subject);
    assert.ok(at('pki/ca.crt').users.includes('ValidatingWebhookConfiguration "policy"'));
    assert.deepEqual(at('group_vars').places, ['group_vars/all.yml:1']);
  });

  it('prints a table, as of any date, and no key', () => {
    const { stdout } = kubeproof(folder(), ['certs', '--now', inDays(4000)]);
    assert.match(
      stdout,
      /^DAYS +EXPIRES +SUBJECT +ISSUER +PLACE +USED BY\n-\d+ +\d{4}-\d\d-\d\d .* testdata\/ended\.pem:\d+\n/,
    );
    assert.match(stdout, /\n4 certificates, 4 expired\.\n$/);
    assert.doesNotMatch(stdout, /[A-Za-z\d+/]{40}/);
  });

  it("lists a cluster's, with the API server's own, and not those of the current folder", async () => {
    const objects = objectsIn(together(WEBHOOK_SERVER, webhook(), tlsSecret('legacy', 'ended')), WEBHOOK_PKI);
    const flags = ['--cluster', '--kubeconfig', (await startMockCluster({ objects })).kubeconfig()];
    const { certificates } = JSON.parse((await runKubeproof(folder(), ['certs', '--format=json', ...flags])).stdout);
    assert.deepEqual(certificates[0].places, ['Secret shop/legacy, data.tls.crt']);
    assert.deepEqual(certificates.find(({ subject }) => subject === 'CN=kube-apiserver').users, ['kube-apiserver']);
    const served = certificates.find(({ places }) => places.includes('Secret shop/policy-tls, data.tls.crt'));
    assert.deepEqual([served.users, certificates.length], [['Deployment "shop/policy"'], 5]);
  });
});

describe('check --cluster --now', () => {
  for (const [title, cluster, expected] of [
    ['and its CA', {}, ['certificate', 'CA']],
    ['also unverified', { 'certificate-authority-data': undefined, 'insecure-skip-tls-verify': true }, ['certificate']],
  ] as const) {
    it(`judges the API server's own certificate, ${title}`, async () => {
      const flags = ['--cluster', '--kubeconfig', (await startMockCluster()).kubeconfig({ cluster }), '--format=json'];
      const at = async (days) =>
        JSON.parse((await runKubeproof(folderWith(), ['check', ...flags, '--now', inDays(days)])).stdout).findings;
      assert.deepEqual(await at(1), []);
      assert.deepEqual(
        (await at(4000))
          .map(({ rule, severity, message }) => [rule, severity, /API server's (\w+) .* expired on/.exec(message)[1]])
          .sort(([, , a], [, , b]) => b.length - a.length),
        expected.map((noun) => ['cluster/server-certificate', 'error', noun]),
      );
    });
  }
});
