import { folderOf, isWithin, joinPath } from '../../project/paths';
import { addField, addItem } from '../../text/edits';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { unsafeFix, type RuleContext } from '../rule';
import { argumentsIn } from './arguments';
import { kubeadmDocuments, kubeadmRule } from './configuration';

const FILE_FLAG = /(file|config|-client-certificate|-client-key|-certificate-authority|^audit-log-path)$/;
const LOG_FLAG = /^(audit-log-path|log-file)$/;
const TRUST_FOLDERS = [
  '/etc/ssl/certs', '/etc/pki/ca-trust', '/etc/pki/tls/certs', '/etc/ca-certificates',
  '/usr/share/ca-certificates', '/usr/local/share/ca-certificates',
];
const COMPONENTS = { apiServer: 'kube-apiserver', controllerManager: 'kube-controller-manager', scheduler: 'kube-scheduler' };

export const unmountedFile = kubeadmRule({
  id: 'kubeadm/unmounted-file',
  severity: 'warning',
  summary: 'A control plane flag names a file that is not mounted into the component\'s pod.',
  why: 'The components run as static pods, which see the certificates folder, the system\'s CA folders and their `extraVolumes`, '
    + 'and nothing else of the node. kubeadm lets the flag pass; the component crashes, and `kubeadm init` times out waiting for it.',
  prevents: ['no such file or directory', 'timed out waiting for the condition'],
  fixes: 'unsafe',
  kinds: ['ClusterConfiguration'],
  example: {
    files: {
      'kubeadm.yaml': `
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
            - name: audit-policy-file
              value: «/etc/kubernetes/audit.yaml»`,
    },
  },
  check(root, context) {
    // A patch may add mounts.
    if (!kubeadmDocuments(context).some((other) => other.at('patches', 'directory'))) reportUnmountedFiles(root, context.report);
  },
});

export function reportUnmountedFiles(cluster: Node, report: RuleContext['report']): void {
  for (const [name, program] of Object.entries(COMPONENTS)) {
    const component = cluster.get(name);
    for (const { name: flag, value } of argumentsIn(component?.get('extraArgs'))) {
      const path = value?.string;
      if (!component || !flag || !FILE_FLAG.test(flag) || !path?.startsWith('/') || path.startsWith('/dev/')) continue;
      if (mountsOf(cluster, component)?.some((mount) => isWithin(joinPath(mount, '.'), joinPath(path, '.'))) ?? true) continue;
      const isLog = LOG_FLAG.test(flag);
      const mounted = isLog ? folderOf(path) : path;
      const volume = { name: flag.replace(/^-+/, ''), hostPath: mounted, mountPath: mounted, readOnly: !isLog, pathType: isLog ? 'DirectoryOrCreate' : 'File' };
      const volumes = component.field('extraVolumes');
      const outcome = isLog ? 'the log stays inside the container and is lost with it' : `${program} will stop with "no such file or directory"`;
      report(value!, `No entry of ${name}.extraVolumes mounts ${show(value!)}, so ${outcome}.`, {
        severity: 'warning',
        fix: unsafeFix('Mount it through extraVolumes', volumes ? addItem(volumes, volume) : addField(component, 'extraVolumes', [volume])),
      });
    }
  }
}

/** Undefined if one of them is unknown. */
function mountsOf(cluster: Node, component: Node): string[] | undefined {
  const volumes = component.get('extraVolumes');
  const certificates = cluster.get('certificatesDir');
  const etcdFiles = component.name === 'apiServer' ? ['caFile', 'certFile', 'keyFile'].flatMap((name) => cluster.at('etcd', 'external', name) ?? []) : [];
  const extra = volumes?.select('[].mountPath') ?? [];
  if ([volumes, certificates, ...(volumes?.items ?? []), ...extra, ...etcdFiles].some((node) => node?.isUnknown)) return undefined;
  const own = extra.map(({ text }) => text);
  if (component.name === 'scheduler') return [...own, '/etc/kubernetes/scheduler.conf'];
  const kubeconfig = component.name === 'controllerManager' ? ['/etc/kubernetes/controller-manager.conf'] : [];
  return [...own, certificates?.string || '/etc/kubernetes/pki', ...TRUST_FOLDERS, ...kubeconfig, ...etcdFiles.map(({ text }) => folderOf(text))];
}
