import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { minorVersion } from '../../values/versions';
import { argumentHolders } from '../kubeadm/arguments';
import { reportDashedNames } from '../kubeadm/extra-args';
import { reportUnmountedFiles } from '../kubeadm/unmounted-file';
import { repeatsIn } from '../shared/repeats';
import type { ReportFn } from '../rule';
import { clusterApiRule, KUBEADM_KINDS, kubeadmSpecOf } from './objects';

export const bootstrapConfig = clusterApiRule({
  id: 'cluster-api/bootstrap-config',
  severity: 'error',
  summary: 'A kubeadm bootstrap configuration contradicts itself, or passes a flag that its component cannot use.',
  why:
    'The admission webhook refuses one path twice, a file with two contents, and two kinds of etcd. ' +
    'A flag with dashes in its name, or whose file is not in `extraVolumes`, passes, and the first machine never becomes ready.',
  prevents: [
    'path property must be unique among all files',
    'only one of content or contentFrom may be specified for a single file',
  ],
  fixes: 'safe',
  kinds: KUBEADM_KINDS,
  example: {
    files: {
      'workers.yaml': `
        apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
        kind: KubeadmConfig
        metadata:
          name: shop-worker
        spec:
          files:
            - path: /etc/motd
              content: Welcome
            - path: «/etc/motd»
              content: Keep out`,
    },
  },
  check({ resource, report }) {
    const spec = kubeadmSpecOf(resource);
    if (!spec) return;
    for (const [path, first] of repeatsIn(spec.select('files[].path'), ({ text }) => text)) {
      const related = [{ at: first, message: 'The first file' }];
      report(path, `The path ${show(path)} must be unique among all files.`, { related });
    }
    for (const file of spec.select('files[]')) checkOneSource(file, 'content', report);
    for (const user of spec.select('users[]')) checkOneSource(user, 'passwd', report);
    for (const holder of spec.fields.flatMap(argumentHolders)) reportDashedNames(holder, report);

    const cluster = spec.get('clusterConfiguration');
    if (!cluster || resource.kind !== 'KubeadmControlPlane') return;
    const [local, external] = [cluster.at('etcd', 'local'), cluster.at('etcd', 'external')];
    if (local && external) {
      report(external.key, 'A control plane cannot have both external and local etcd.', {
        related: [{ at: local.key, message: 'The local etcd' }],
      });
    }
    const release = minorVersion(resource.root.at('spec', 'version')?.string ?? '');
    // A ClusterClass patches its templates, and kubeadm's patches may add mounts.
    if (spec.select('*.patches').length === 0) reportUnmountedFiles(cluster, release, report);
  },
});

function checkOneSource(entry: Node, name: string, report: ReportFn): void {
  const from = entry.get(`${name}From`);
  if (from && entry.get(name)?.string) report(from.key, `Only one of ${name} or ${name}From may be specified.`);
}
