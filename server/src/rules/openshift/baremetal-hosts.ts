import type { Node } from '../../text/tree';
import { counted, show } from '../../text/wording';
import type { RuleContext } from '../rule';
import { installConfigExample } from '../shared/examples';
import { formOf, reportForms } from '../shared/value-forms';
import { given, installConfigRule, isAgentInstall } from './install-config';

const DEFAULT_REPLICAS = 3;
export const unicastMac = formOf(
  'a unicast MAC address',
  /^[\da-f][02468ace](([:-][\da-f]{2}){5}|[\da-f]{2}(\.[\da-f]{4}){2})$/i,
);

export const baremetalHosts = installConfigRule({
  id: 'openshift/baremetal-hosts',
  severity: 'error',
  summary: 'The bare-metal hosts are too few for the replicas, or two share a name or boot MAC address.',
  why: `The installer refuses the file. It needs a host for each replica, and a pool that is left out has ${DEFAULT_REPLICAS}.`,
  prevents: ['not enough hosts found', 'Duplicate value'],
  example: installConfigExample(`
    controlPlane: {name: master, replicas: 3}
    compute: [{name: worker, replicas: 0}]
    platform:
      baremetal:
        «hosts»:
          - name: master-0
            role: master
            bootMACAddress: "02:00:00:00:00:10"`),
  check(root, context) {
    const { report } = context;
    const hosts = given(root.at('platform', 'baremetal'), 'hosts');
    if (hosts?.kind !== 'list') return;
    reportForms(hosts, { '[].bootMACAddress': unicastMac }, report);
    for (const name of ['name', 'bootMACAddress']) reportRepeats(hosts.select(`[].${name}`), report);
    // The agent-based installer and a cluster without the Machine API bring their hosts otherwise.
    if (!isAgentInstall(context) && !root.at('capabilities', 'baselineCapabilitySet')) checkCount(root, hosts, report);
  },
});

export function reportRepeats(values: readonly Node[], report: RuleContext['report']): void {
  const seen = new Map<string, Node>();
  for (const node of values) {
    const key = node.string?.toLowerCase();
    const earlier = key && seen.get(key);
    if (key && !earlier) seen.set(key, node);
    if (!earlier) continue;
    report(node, `Duplicate value: another host has the ${node.name} ${show(node)}.`, {
      related: [{ at: earlier, message: 'The other host' }],
    });
  }
}

function checkCount(root: Node, hosts: Node, report: RuleContext['report']): void {
  const compute = given(root, 'compute');
  const masters = replicasOf(root.get('controlPlane'));
  const workers =
    compute?.kind === 'list' ? compute.items.reduce((sum, pool) => sum + replicasOf(pool), 0) : replicasOf(compute);
  if (Number.isNaN(masters + workers) || hosts.items.some((host) => host.isUnknown || host.get('role')?.isUnknown))
    return;

  const withRole = (role: string) => hosts.items.filter((host) => (host.get('role')?.text ?? '') === role).length;
  const [spare, lackingMasters] = [withRole(''), Math.max(0, masters - withRole('master'))];
  const forWorkers = withRole('worker') + spare - lackingMasters;
  const shortage = (found: number, pool: string, wanted: number) =>
    `Not enough hosts found (${found}) to support ${counted(wanted, `${pool} replica`)}`;
  if (lackingMasters > spare) report(hosts, `${shortage(withRole('master') + spare, 'control plane', masters)}.`);
  else if (forWorkers < workers)
    report(hosts, `${shortage(forWorkers, 'compute', workers)}${compute ? '' : ', which is the default'}.`);
}

/** NaN if it is unknown. */
export function replicasOf(pool: Node | undefined): number {
  if (pool && pool.kind !== 'map') return NaN;
  const replicas = pool?.get('replicas');
  return replicas ? (replicas.number ?? NaN) : DEFAULT_REPLICAS;
}
