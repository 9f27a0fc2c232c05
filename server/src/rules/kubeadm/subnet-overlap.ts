import { formatCidr, hasHostBits, networkOf, parseAddress } from '../../values/addresses';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { type ReportFn, unsafeFix } from '../rule';
import { kubeadmExample } from '../shared/examples';
import { describeNetwork, networkContaining, networkOverlapping, type Network } from '../shared/networks';
import { documentOfKind, kubeadmRule } from './configuration';
import { DEFAULT_SERVICES, rangesIn, subnetsOf } from './ranges';

export const subnetOverlap = kubeadmRule({
  id: 'kubeadm/subnet-overlap',
  severity: 'warning',
  summary: 'The pod and service subnets overlap, or one does not start where it is written to.',
  why:
    'kubeadm lets both pass. A pod and a Service can then get the same address, and traffic to one reaches the other. ' +
    `The service subnet is ${formatCidr(DEFAULT_SERVICES.range)} unless it is set.`,
  fixes: 'unsafe',
  kinds: ['ClusterConfiguration'],
  example: kubeadmExample(`
    networking:
      podSubnet: «10.100.0.0/16»`),
  check(root, context) {
    const { report } = context;
    const [pods, services] = [root.at('networking', 'podSubnet'), root.at('networking', 'serviceSubnet')];
    for (const subnet of [pods, services]) if (subnet) checkHostBits(subnet, report);

    const [podSubnets, serviceSubnets] = [subnetsOf(root, 'podSubnet'), subnetsOf(root, 'serviceSubnet')];
    for (const subnet of podSubnets) {
      const other = networkOverlapping(serviceSubnets, subnet);
      if (!other) continue;
      const fault = `${describeNetwork(subnet)} overlaps ${describeNetwork(other)}`;
      report(pods!, `${fault}, so a pod and a Service can get the same address.`, {
        related: services && [{ at: services, message: 'The service subnet' }],
      });
    }

    const advertised = documentOfKind(context, 'InitConfiguration')?.at('localAPIEndpoint', 'advertiseAddress');
    if (!advertised) return;
    const checkOutside = (subnets: readonly Network[], at: Node | undefined, user: string) => {
      const subnet = networkContaining(subnets, parseAddress(advertised.string ?? ''));
      if (!subnet) return;
      const fault = `The node's address ${show(advertised)} lies in ${describeNetwork(subnet)}`;
      report(at ?? advertised, `${fault}, so ${user} can take it.`, { severity: 'info' });
    };
    checkOutside(serviceSubnets, services, 'a Service');
    checkOutside(podSubnets, pods, 'a pod');
  },
});

function checkHostBits(subnet: Node, report: ReportFn): void {
  const ranges = rangesIn(subnet);
  if (!ranges?.some(hasHostBits)) return;
  const meant = ranges.map(networkOf).map(formatCidr).join(',');
  report(subnet, `${subnet.name} ${show(subnet)} has host bits set; the range in use is ${meant}.`, {
    fix: unsafeFix(`Change to ${meant}`, replaceValue(subnet, meant)),
  });
}
