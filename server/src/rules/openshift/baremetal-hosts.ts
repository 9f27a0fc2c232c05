import type { Severity } from '../../project/settings-model';
import type { Node } from '../../text/tree';
import { counted, show } from '../../text/wording';
import { installConfigExample } from '../shared/examples';
import { given } from '../shared/fields';
import { repeatsIn } from '../shared/repeats';
import type { ReportFn } from '../rule';
import { formOf, reportForms } from '../shared/value-forms';
import { DEFAULT_REPLICAS, installConfigRule, isAgentInstall, replicasOf } from './install-config';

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

export function reportRepeats(values: readonly Node[], report: ReportFn, severity?: Severity): void {
  for (const [node, first] of repeatsIn(values, ({ string }) => string?.toLowerCase() || undefined)) {
    const related = [{ at: first, message: 'The other host' }];
    report(node, `Duplicate value: another host has the ${node.name} ${show(node)}.`, { severity, related });
  }
}

function checkCount(root: Node, hosts: Node, report: ReportFn): void {
  const compute = given(root, 'compute');
  const [masters, workers] = [replicasOf(root.get('controlPlane')), replicasOf(compute)];
  if (Number.isNaN(masters + workers) || hosts.items.some((host) => host.isUnknown || host.get('role')?.isUnknown))
    return;

  const withRole = (role: string) => hosts.items.filter((host) => (host.get('role')?.text ?? '') === role).length;
  const [withoutRole, lackingMasters] = [withRole(''), Math.max(0, masters - withRole('master'))];
  const forWorkers = withRole('worker') + withoutRole - lackingMasters;
  const shortage = (found: number, pool: string, wanted: number) =>
    `Not enough hosts found (${found}) to support ${counted(wanted, `${pool} replica`)}`;
  if (lackingMasters > withoutRole)
    report(hosts, `${shortage(withRole('master') + withoutRole, 'control plane', masters)}.`);
  else if (forWorkers < workers)
    report(hosts, `${shortage(forWorkers, 'compute', workers)}${compute ? '' : ', which is the default'}.`);
}
