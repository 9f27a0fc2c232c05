import { firstChange, firstDifference } from '../../kubernetes/cluster/changes';
import { firstOmission } from '../../kubernetes/cluster/omissions';
import { show } from '../../text/wording';
import { storedObjectOf } from '../cluster/stored-object';
import { resourceRule, type ResourceContext } from '../rule';
import { faultOfStep } from './version-steps';

const NETWORKING = 'spec.kubeadmConfigSpec.clusterConfiguration.networking';

/** By `group Kind`: where the Kubernetes version of a control plane stands, and the address ranges of its cluster. */
const FIELDS: Readonly<Record<string, { version: string; ranges: readonly string[] }>> = {
  'controlplane.cluster.x-k8s.io KubeadmControlPlane': {
    version: 'spec.version',
    ranges: [`${NETWORKING}.podSubnet`, `${NETWORKING}.serviceSubnet`],
  },
  'controlplane.cluster.x-k8s.io RKE2ControlPlane': { version: 'spec.version', ranges: [] },
  'controlplane.cluster.x-k8s.io TalosControlPlane': { version: 'spec.version', ranges: [] },
  'cluster.x-k8s.io Cluster': {
    version: 'spec.topology.version',
    ranges: ['spec.clusterNetwork.pods.cidrBlocks', 'spec.clusterNetwork.services.cidrBlocks'],
  },
};

export const clusterApiUpdate = resourceRule({
  id: 'change/cluster-api',
  severity: 'error',
  summary:
    'A Cluster API object skips a minor release, goes back, changes an address range, or edits a machine template in place.',
  why:
    'A control plane is upgraded by one minor release at a time, and a running cluster keeps its address ranges. Machines ' +
    'are replaced only when their template is: providers refuse an edit, or apply it to no existing machine.',
  example: { files: {} },
  check(context) {
    const { group, kind = '' } = context.resource;
    if (group === 'infrastructure.cluster.x-k8s.io' && kind.endsWith('MachineTemplate')) checkTemplate(context);
    else checkCluster(context);
  },
});

function checkCluster(context: ResourceContext): void {
  const { resource, report } = context;
  const fields = FIELDS[`${resource.group} ${resource.kind}`];
  const stored = fields && storedObjectOf(context);
  if (!stored) return;
  const both = (path: string) => [stored.twin, resource].map(({ root }) => root.select(path)[0]);
  const [old, version] = both(fields.version);
  const fault = faultOfStep(old?.string ?? '', version?.string ?? '');
  // A ClusterClass may list the releases between, which are then passed through in turn.
  const uncertain = stored.isAssumed || resource.kind === 'Cluster';
  if (fault)
    report(version!, `${resource.label} ${fault.clause}. ${fault.advice}`, { uncertain: uncertain || fault.isMild });
  for (const [before, after] of fields.ranges.map(both)) {
    const change = before && after && firstDifference(after, before);
    if (!change) continue;
    const was = change.removed ?? (change.stored?.kind === 'scalar' ? change.stored : undefined);
    const advice = 'Keep the old range, or build a new cluster and move the workloads.';
    report(
      change.written,
      `${resource.label} changes an address range${was ? ` from ${show(was)}` : ''}, which a running cluster cannot follow. ${advice}`,
      { uncertain },
    );
  }
}

function checkTemplate(context: ResourceContext): void {
  const { resource, report } = context;
  const stored = storedObjectOf(context);
  if (stored?.twin.apiVersion !== resource.apiVersion || !stored) return;
  const path = ['spec', 'template', 'spec'];
  const [before, after] = [stored.twin.root.at(...path), resource.root.at(...path)];
  const at =
    (after && firstChange(after, before)?.written) ??
    firstOmission(resource.root, stored.twin.root, path, stored.authors)?.holder;
  if (!at) return;
  const isRefused = resource.kind === 'AWSMachineTemplate';
  const effect = isRefused ? 'the provider refuses' : 'the provider refuses or applies to no existing machine';
  const advice =
    'Add a template with a new name, point the control plane or MachineDeployment at it, and remove the old one after the rollout.';
  report(at, `${resource.label} is edited in place, which ${effect}. ${advice}`, {
    uncertain: !isRefused || stored.isAssumed,
  });
}
