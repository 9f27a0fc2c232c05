import {
  contains,
  formatCidr,
  hasHostBits,
  networkOf,
  overlaps,
  parseAddress,
  type Cidr,
} from '../../values/addresses';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { unsafeFix, type RuleContext } from '../rule';
import { kubeadmExample } from '../shared/examples';
import { documentOfKind, kubeadmRule } from './configuration';
import { DEFAULT_SERVICE_SUBNET, rangesIn, serviceRangesOf } from './ranges';

export const subnetOverlap = kubeadmRule({
  id: 'kubeadm/subnet-overlap',
  severity: 'warning',
  summary: 'The pod and service subnets overlap, or one does not start where it is written to.',
  why:
    'kubeadm lets both pass. A pod and a Service can then get the same address, and traffic to one reaches the other. ' +
    `The service subnet is ${DEFAULT_SERVICE_SUBNET} unless it is set.`,
  fixes: 'unsafe',
  kinds: ['ClusterConfiguration'],
  example: kubeadmExample(`
    networking:
      podSubnet: «10.100.0.0/16»`),
  check(root, context) {
    const { report } = context;
    const [pods, services] = [root.at('networking', 'podSubnet'), root.at('networking', 'serviceSubnet')];
    for (const subnet of [pods, services]) if (subnet) checkHostBits(subnet, report);

    const serviceRanges = serviceRangesOf(root);
    const describe = (range: Cidr) => `${services?.text ? '' : 'the default '}serviceSubnet ${formatCidr(range)}`;
    const podRanges = rangesIn(pods) ?? [];
    for (const range of podRanges) {
      const other = serviceRanges.find((service) => overlaps(service, range));
      if (!other) continue;
      report(
        pods!,
        `podSubnet ${formatCidr(range)} overlaps ${describe(other)}, so a pod and a Service can get the same address.`,
        {
          related: services && [{ at: services, message: 'The service subnet' }],
        },
      );
    }

    const advertised = documentOfKind(context, 'InitConfiguration')?.at('localAPIEndpoint', 'advertiseAddress');
    const address = parseAddress(advertised?.string ?? '');
    if (!advertised || !address) return;
    const [ofServices, ofPods] = [serviceRanges, podRanges].map((ranges) =>
      ranges.find((range) => contains(range, address)),
    );
    const start = `The node's address ${show(advertised)} lies in`;
    if (ofServices)
      report(services ?? advertised, `${start} ${describe(ofServices)}, so a Service can take it.`, {
        severity: 'info',
      });
    if (ofPods) report(pods!, `${start} podSubnet ${formatCidr(ofPods)}, so a pod can take it.`, { severity: 'info' });
  },
});

function checkHostBits(subnet: Node, report: RuleContext['report']): void {
  const ranges = rangesIn(subnet);
  if (!ranges?.some(hasHostBits)) return;
  const meant = ranges.map(networkOf).map(formatCidr).join(',');
  report(subnet, `${subnet.name} ${show(subnet)} has host bits set; the range in use is ${meant}.`, {
    fix: unsafeFix(`Change to ${meant}`, replaceValue(subnet, meant)),
  });
}
