// A kubeconfig can run any program and send any file anywhere, so one that may not be the user's own is shown first.
import type { Consent } from '../../../protocol/cluster';
import { printable } from '../../../text/wording';
import { sha256 } from '../../digest';
import { pluginCommand, pluginEnvironment } from './exec-plugin';
import { addressOf, pathAt, skipsVerification, type Kubeconfig, type KubeContext } from './kubeconfig';

const CREDENTIAL_FILES = ['tokenFile', 'client-certificate', 'client-key'];
const SECRET_VARIABLE = /SECRET|TOKEN|PASSWORD|_KEY$/i;

export function consentFor(
  kubeconfig: Kubeconfig,
  context: KubeContext,
  isInWorkspace: (path: string) => boolean,
): Consent | undefined {
  const reasons = [
    ...context.files
      .filter(isInWorkspace)
      .map((file) => `${file} lies inside the workspace, so whoever wrote the repository may have written it.`),
    ...(skipsVerification(context)
      ? ['It skips TLS verification, so anyone on the way could pose as the server.']
      : []),
  ];
  if (reasons.length === 0) return undefined;
  const token = sha256(JSON.stringify([context.name, ...kubeconfig.texts]));
  return { reasons: reasons.map(printable), details: detailsOf(context).map(printable), token };
}

function detailsOf({ server, cluster, user }: KubeContext): string[] {
  const proxy = cluster.get('proxy-url')?.text;
  // Nothing is masked or shortened in the command: that is where something could be hidden.
  const command = pluginCommand(user)?.map((word) => (/^[\w@%+=:,./\\-]+$/.test(word) ? word : JSON.stringify(word)));
  const environment = pluginEnvironment(user).map(
    ([name, value]) => `${name}=${SECRET_VARIABLE.test(name) ? '[redacted]' : JSON.stringify(value)}`,
  );
  const files = CREDENTIAL_FILES.flatMap((name) => pathAt(user?.get(name)) ?? []);
  return [
    `Server: ${addressOf(server)}`,
    ...(proxy ? [`Proxy: ${proxy.replace(/^(\w+:\/\/)?[^/?#\\]*@/, '$1')}`] : []),
    `Runs: ${command ? [...environment, ...command].join(' ') : 'nothing'}`,
    `Credential files: ${files.join(', ') || 'none'}`,
  ];
}
