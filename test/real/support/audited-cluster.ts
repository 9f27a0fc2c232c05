import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startApiServer } from '../../../scripts/lib/api-server';
import { folderWith } from '../../support/cli';
import { together, WEBHOOK_PKI } from '../../support/cluster-objects';
import { withCertificates } from '../../support/pki';

/** A real API server that logs each request before it answers. */
export async function startAuditedCluster() {
  const folder = folderWith({
    'policy.json': JSON.stringify({
      apiVersion: 'audit.k8s.io/v1',
      kind: 'Policy',
      rules: [{ level: 'Metadata', omitStages: ['ResponseComplete'] }],
    }),
  });
  const log = join(folder, 'audit.log');
  const server = await startApiServer('1.34', [
    `--audit-policy-file=${join(folder, 'policy.json')}`,
    `--audit-log-path=${log}`,
  ]);
  const succeeding = (args, input?) => {
    const { status, stdout, stderr } = server.kubectl(args, input);
    assert.equal(status, 0, stderr);
    return stdout;
  };
  return {
    ...server,
    run: (...args) => succeeding(args),
    /** Takes documents that may name the certificates of WEBHOOK_PKI. */
    apply: (...documents) =>
      succeeding(
        ['apply', '--server-side', '--filename=-'],
        withCertificates({ text: together(...documents) }, WEBHOOK_PKI).text,
      ),
    waitForKinds: () => succeeding(['wait', '--for=condition=Established', 'crd', '--all', '--timeout=120s']),
    /** Those that Kubeproof made. */
    requests: () =>
      readFileSync(log, 'utf8')
        .split('\n')
        .slice(0, -1)
        .filter((line) => line.includes('"userAgent":"kubeproof/'))
        .map((line) => JSON.parse(line)),
    /** Makes a ServiceAccount without any right, and gives the path of its kubeconfig. */
    kubeconfigOfAccount(name) {
      succeeding(['create', 'serviceaccount', name]);
      const config = {
        ...JSON.parse(readFileSync(server.kubeconfig, 'utf8')),
        users: [{ name: 'admin', user: { tokenFile: 'token' } }],
      };
      return join(
        folderWith({ kubeconfig: JSON.stringify(config), token: succeeding(['create', 'token', name]) }),
        'kubeconfig',
      );
    },
  };
}
