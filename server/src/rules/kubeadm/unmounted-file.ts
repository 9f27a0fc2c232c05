import { folderOf, isWithin, joinPath } from '../../project/paths';
import { addField, addItem, replaceValue } from '../../text/edit/edits';
import type { Field, Node } from '../../text/tree';
import { show } from '../../text/wording';
import { compareVersions } from '../../values/versions';
import { type ReportFn, unsafeFix } from '../rule';
import { kubeadmExample } from '../shared/examples';
import { fieldsNamed } from '../shared/fields';
import { argumentsIn } from './arguments';
import { kubeadmDocuments, kubeadmRule, releaseOf } from './configuration';

export const FILE_FLAG = /(file|config|-client-certificate|-client-key|-certificate-authority|^audit-log-path)$/;
export const LOG_FLAG = /^(audit-log-path|log-file)$/;
const TRUST_FOLDERS = [
  '/etc/ssl/certs',
  '/etc/pki/ca-trust',
  '/etc/pki/tls/certs',
  '/etc/ca-certificates',
  '/usr/share/ca-certificates',
  '/usr/local/share/ca-certificates',
];
/** Earlier releases of kubeadm mount all of `/etc/pki`. */
const FIRST_WITHOUT_ETC_PKI = '1.31';
const PROGRAMS = new Map([
  ['apiServer', 'kube-apiserver'],
  ['controllerManager', 'kube-controller-manager'],
  ['scheduler', 'kube-scheduler'],
]);

export const unmountedFile = kubeadmRule({
  id: 'kubeadm/unmounted-file',
  severity: 'warning',
  summary:
    "A control plane flag names a file that is not mounted into the component's pod, or a log in a read-only volume.",
  why:
    "The components run as static pods, which see the certificates folder, the system's CA folders and their `extraVolumes`, " +
    'and nothing else of the node. kubeadm lets the flag pass; the component crashes, and `kubeadm init` times out waiting for it.',
  prevents: ['no such file or directory', 'read-only file system', 'timed out waiting for the condition'],
  fixes: 'unsafe',
  kinds: ['ClusterConfiguration'],
  example: kubeadmExample(`
    apiServer:
      extraArgs:
        - name: audit-policy-file
          value: «/etc/kubernetes/audit.yaml»`),
  check(root, context) {
    // A patch may add mounts.
    if (!kubeadmDocuments(context).some((other) => other.at('patches', 'directory')))
      reportUnmountedFiles(root, releaseOf(context), context.report);
  },
});

export function reportUnmountedFiles(cluster: Node, release: string | undefined, report: ReportFn): void {
  for (const component of cluster.fields.filter(({ name }) => PROGRAMS.has(name))) {
    const mounts = mountsOf(cluster, component, release);
    if (!mounts) continue;
    for (const { name: flag, value } of argumentsIn(component.get('extraArgs'))) {
      if (!flag || !FILE_FLAG.test(flag) || !value?.string?.startsWith('/') || value.text.startsWith('/dev/')) continue;
      if (!mounts.some((mount) => holds(mount, value.text))) reportUnmounted(component, flag, value, report);
      else if (LOG_FLAG.test(flag)) checkWritable(component, value, report);
    }
  }
}

export function holds(mount: string, path: string): boolean {
  return isWithin(joinPath(mount, '.'), joinPath(path, '.'));
}

function reportUnmounted(component: Field, flag: string, path: Node, report: ReportFn): void {
  const isLog = LOG_FLAG.test(flag);
  const mounted = isLog ? folderOf(path.text) : path.text;
  const pathType = isLog ? 'DirectoryOrCreate' : 'File';
  const volume = { name: flag.replace(/^-+/, ''), hostPath: mounted, mountPath: mounted, readOnly: !isLog, pathType };
  const volumes = component.field('extraVolumes');
  const outcome = isLog
    ? 'the log stays inside the container and is lost with it'
    : `${PROGRAMS.get(component.name)} will stop with "no such file or directory"`;
  report(path, `No entry of ${component.name}.extraVolumes mounts ${show(path)}, so ${outcome}.`, {
    severity: 'warning',
    fix: unsafeFix(
      'Mount it through extraVolumes',
      volumes ? addItem(volumes, volume) : addField(component, 'extraVolumes', [volume]),
    ),
  });
}

/** Of nested mounts, the innermost counts. */
function checkWritable(component: Field, log: Node, report: ReportFn): void {
  const around = component.select('extraVolumes[].mountPath').filter(({ text }) => holds(text, log.text));
  const readOnly = around.toSorted((a, b) => b.text.length - a.text.length)[0]?.parent?.get('readOnly');
  if (!readOnly?.boolean) return;
  const fault = `${PROGRAMS.get(component.name)} writes its log ${show(log)} into this volume`;
  report(readOnly, `${fault} ("read-only file system").`, {
    severity: 'warning',
    related: [{ at: log, message: 'The log' }],
    fix: unsafeFix('Make the volume writable', replaceValue(readOnly, false)),
  });
}

/** Undefined if one of them is unknown. */
function mountsOf(cluster: Node, component: Node, release: string | undefined): string[] | undefined {
  const volumes = component.get('extraVolumes');
  const certificates = cluster.get('certificatesDir');
  const etcd = component.name === 'apiServer' ? cluster.at('etcd', 'external') : undefined;
  const etcdFiles = fieldsNamed(etcd, ['caFile', 'certFile', 'keyFile']);
  const extra = volumes?.select('[].mountPath') ?? [];
  if ([volumes, certificates, ...(volumes?.items ?? []), ...extra, ...etcdFiles].some((node) => node?.isUnknown))
    return undefined;
  const own = extra.map(({ text }) => text);
  if (component.name === 'scheduler') return [...own, '/etc/kubernetes/scheduler.conf'];
  const kubeconfig = component.name === 'controllerManager' ? ['/etc/kubernetes/controller-manager.conf'] : [];
  const pki = certificates?.string || '/etc/kubernetes/pki';
  const isEarly = release !== undefined && compareVersions(release, FIRST_WITHOUT_ETC_PKI) < 0;
  const trust = isEarly ? ['/etc/pki', ...TRUST_FOLDERS] : TRUST_FOLDERS;
  return [...own, pki, ...trust, ...kubeconfig, ...etcdFiles.map(({ text }) => folderOf(text))];
}
