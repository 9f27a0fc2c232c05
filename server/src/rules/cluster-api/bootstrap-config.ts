import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { argumentHolders } from '../kubeadm/arguments';
import { reportDashedNames } from '../kubeadm/extra-args';
import { reportUnmountedFiles } from '../kubeadm/unmounted-file';
import { clusterApiRule, KUBEADM_KINDS, kubeadmSpecOf } from './objects';

export const bootstrapConfig = clusterApiRule({
  id: 'cluster-api/bootstrap-config',
  severity: 'error',
  summary: 'A kubeadm bootstrap configuration writes one path twice, gives a file two contents, or passes a flag that its component cannot use.',
  why: 'The admission webhook refuses the first two. A flag with dashes in its name, or whose file is not in `extraVolumes`, passes, '
    + 'and the first machine never becomes ready.',
  prevents: ['path property must be unique among all files', 'only one of content or contentFrom may be specified for a single file'],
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
    const paths = new Map<string, Node>();
    for (const path of spec.select('files[].path')) {
      const earlier = paths.get(path.text);
      if (earlier) report(path, `The path ${show(path)} must be unique among all files.`, { related: [{ at: earlier, message: 'The first file' }] });
      else paths.set(path.text, path);
    }
    for (const [entries, name] of [['files[]', 'content'], ['users[]', 'passwd']] as const) {
      for (const entry of spec.select(entries)) {
        const from = entry.get(`${name}From`);
        if (from && entry.get(name)?.string) report(from.key, `Only one of ${name} or ${name}From may be specified.`);
      }
    }

    for (const configuration of spec.fields) for (const holder of argumentHolders(configuration)) reportDashedNames(holder, report);
    // A ClusterClass patches its templates, and kubeadm's patches may add mounts.
    const cluster = spec.get('clusterConfiguration');
    if (cluster && resource.kind === 'KubeadmControlPlane' && spec.select('*.patches').length === 0) reportUnmountedFiles(cluster, report);
  },
});
