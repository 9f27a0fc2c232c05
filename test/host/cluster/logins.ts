import { chmodSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SERVER_CERTIFICATES } from '../../support/mock-cluster';
import { base64, pemsOf } from '../../support/pki';

export const pems = () => pemsOf(SERVER_CERTIFICATES);
export const clientCertificate = () => ({
  'client-certificate-data': base64(pems()['client.crt']),
  'client-key-data': base64(pems()['client.key']),
});
export const authorizations = (mock) => [...new Set(mock.requests.map(({ headers }) => headers.authorization))];

/** A kubeconfig whose user runs a script that lies beside it. */
export function withPlugin(mock, script, { cluster, exec } = {}) {
  const user = {
    exec: {
      apiVersion: 'client.authentication.k8s.io/v1',
      command: './login',
      args: ['one argument'],
      env: [{ name: 'REALM', value: 'shop' }],
      ...exec,
    },
  };
  const kubeconfig = mock.kubeconfig({ user, cluster }, { login: `#!${process.execPath}\n${script}` });
  chmodSync(join(dirname(kubeconfig), 'login'), 0o755);
  return kubeconfig;
}
