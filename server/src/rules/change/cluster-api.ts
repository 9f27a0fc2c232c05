import { firstChange, firstDifference } from '../../kubernetes/cluster/changes';
import { firstOmission } from '../../kubernetes/cluster/omissions';
import { byGroupAndKind, entriesOf } from '../../kubernetes/references/rows';
import { show } from '../../text/wording';
import { storedObjectOf } from '../cluster/stored-object';
import { resourceRule, type ResourceContext } from '../rule';
import { faultOfStep } from './version-steps';

/** Where the Kubernetes version of a control plane stands, and the address ranges of its cluster. */
const fieldsOf = byGroupAndKind([
  {
    from: 'controlplane.cluster.x-k8s.io/KubeadmControlPlane',
    version: 'spec.version',
    ranges: 'spec.kubeadmConfigSpec.clusterConfiguration.networking.{pod,service}Subnet',
  },
  { from: 'controlplane.cluster.x-k8s.io/{RKE2,Talos}ControlPlane', version: 'spec.version' },
  {
    from: 'cluster.x-k8s.io/Cluster',
    version: 'spec.topology.version',
    ranges: 'spec.clusterNetwork.{pods,services}.cidrBlocks',
  },
]);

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
  const [fields] = fieldsOf(resource);
  const stored = fields && storedObjectOf(context);
  if (!stored) return;
  const both = (path: string) => [stored.existing, resource].map(({ root }) => root.select(path)[0]);
  const [old, version] = both(fields.version);
  const fault = faultOfStep(old?.string ?? '', version?.string ?? '');
  // A ClusterClass may list the releases between, which are then passed through in turn.
  const uncertain = stored.isAssumed || resource.kind === 'Cluster';
  if (fault)
    report(version!, `${resource.label} ${fault.clause}. ${fault.advice}`, { uncertain: uncertain || fault.isMild });
  for (const [before, after] of entriesOf(fields.ranges).map(both)) {
    const change = before && after && firstDifference(after, before);
    if (!change) continue;
    const was = change.removed ?? (change.stored?.kind === 'scalar' ? change.stored : undefined);
    const advice = 'Keep the old range, or build a new cluster and move the workloads.';
    const fault = `${resource.label} changes an address range${was ? ` from ${show(was)}` : ''}`;
    report(change.written, `${fault}, which a running cluster cannot follow. ${advice}`, { uncertain });
  }
}

function checkTemplate(context: ResourceContext): void {
  const { resource, report } = context;
  const stored = storedObjectOf(context);
  if (!stored || stored.existing.apiVersion !== resource.apiVersion) return;
  const path = ['spec', 'template', 'spec'];
  const [before, after] = [stored.existing.root.at(...path), resource.root.at(...path)];
  const at =
    (after && firstChange(after, before)?.written) ??
    firstOmission(resource.root, stored.existing.root, path, stored.authors)?.holder;
  if (!at) return;
  const isRefused = resource.kind === 'AWSMachineTemplate';
  const effect = isRefused ? 'the provider refuses' : 'the provider refuses or applies to no existing machine';
  const advice =
    'Add a template with a new name, point the control plane or MachineDeployment at it, and remove the old one after the rollout.';
  report(at, `${resource.label} is edited in place, which ${effect}. ${advice}`, {
    uncertain: !isRefused || stored.isAssumed,
  });
}
