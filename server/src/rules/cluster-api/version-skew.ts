import type { Node } from '../../text/tree';
import { compareVersions, minorVersion } from '../../values/versions';
import { show } from '../../text/wording';
import { CLUSTER } from './examples';
import { clusterApiRule, controlPlanesOf, findCluster, MACHINE_GROUPS, machineSpecOf } from './objects';

export const versionSkew = clusterApiRule({
  id: 'cluster-api/version-skew',
  severity: 'warning',
  summary: 'Workers have a newer minor version of Kubernetes than their control plane.',
  why: 'A kubelet must not be newer than the API server. The preflight checks of a MachineSet hold back every new machine until the control plane is upgraded.',
  prevents: ['is higher than ControlPlane version'],
  kinds: MACHINE_GROUPS,
  example: {
    files: {
      'cluster.yaml': CLUSTER,
      'machines.yaml': `
        apiVersion: controlplane.cluster.x-k8s.io/v1beta2
        kind: KubeadmControlPlane
        metadata:
          name: shop
        spec:
          version: v1.33.4
        ---
        apiVersion: cluster.x-k8s.io/v1beta2
        kind: MachineDeployment
        metadata:
          name: shop-workers
        spec:
          clusterName: shop
          template:
            spec:
              version: «v1.34.1»`,
    },
  },
  check({ resource, scope, report }) {
    const own = machineSpecOf(resource)?.get('version');
    const name = resource.root.at('spec', 'clusterName')?.string;
    if (!own || !name) return;
    const versions = findCluster(scope, name, resource.namespace)
      .resources.flatMap((cluster) => controlPlanesOf(cluster, scope))
      .map(({ root }) => root.at('spec', 'version'));
    if (!versions[0] || !versions.every((version) => isNewer(own, version))) return;
    const fault = `These machines run ${show(own)}, which is higher than the control plane's ${show(versions[0])}`;
    report(own, `${fault}; upgrade that first.`, {
      related: [{ at: versions[0], message: "The control plane's version" }],
    });
  },
});

function isNewer(version: Node, other: Node | undefined): boolean {
  const [ours, theirs] = [minorVersion(version.string ?? ''), minorVersion(other?.string ?? '')];
  return ours !== undefined && theirs !== undefined && compareVersions(ours, theirs) > 0;
}
