import { bitsOf, formatCidr, sizeOf, type Cidr } from '../../values/addresses';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { kubeadmExample } from '../shared/examples';
import { repeatsIn } from '../shared/repeats';
import type { ReportFn } from '../rule';
import { argumentsIn, argumentValue } from './arguments';
import { kubeadmRule } from './configuration';
import { rangesIn } from './ranges';

const MIN_ADDRESSES = { serviceSubnet: 10n, podSubnet: 14n };
const MAX_SERVICE_BITS = 20;
const MAX_NODE_BITS = 16;
const DEFAULT_NODE_MASK = { 4: 24, 6: 64 };

export const subnet = kubeadmRule({
  id: 'kubeadm/subnet',
  severity: 'error',
  summary: 'A pod or service subnet is malformed, too small or too large.',
  why:
    'kubeadm refuses the file. Each node gets a /24 (IPv6: /64) of the pod subnet, ' +
    'unless the controller manager has `node-cidr-mask-size-ipv4` or `-ipv6`, and the subnet must hold between 1 and 65,536 of those.',
  prevents: [
    "couldn't parse subnet",
    'is smaller than the size of node subnet',
    'specified service subnet is too large',
    'is too small, the minimum is',
  ],
  kinds: ['ClusterConfiguration'],
  example: kubeadmExample(`
    networking:
      podSubnet: «10.244.0.0/25»`),
  check(root, { report }) {
    for (const name of ['serviceSubnet', 'podSubnet'] as const) {
      const subnet = root.at('networking', name);
      if (subnet?.string) checkSubnet(subnet, name, root, report);
    }
  },
});

function checkSubnet(subnet: Node, name: keyof typeof MIN_ADDRESSES, root: Node, report: ReportFn): void {
  const ranges = rangesIn(subnet);
  if (!ranges) {
    const advice = 'it takes a CIDR, or two joined by a comma with no space';
    return report(subnet, `kubeadm couldn't parse subnet ${show(subnet)}: ${advice}.`);
  }
  if (repeatsIn(ranges, ({ family }) => family).length > 0)
    report(subnet, `${name} takes one CIDR, or one of each IP family for dual-stack networking.`);
  const minimum = MIN_ADDRESSES[name];
  for (const range of ranges) {
    if (sizeOf(range) < minimum)
      report(subnet, `${formatCidr(range)} is too small for ${name}: the minimum is ${minimum} addresses.`);
    else if (name === 'podSubnet') checkNodeMask(subnet, range, root.at('controllerManager', 'extraArgs'), report);
    else checkServiceSize(subnet, range, report);
  }
}

function checkServiceSize(subnet: Node, range: Cidr, report: ReportFn): void {
  const widest = bitsOf(range.family) - MAX_SERVICE_BITS;
  if (range.prefix < widest)
    report(subnet, `The service subnet is too large: the mask of ${formatCidr(range)} must be /${widest} or longer.`);
}

function checkNodeMask(subnet: Node, range: Cidr, flags: Node | undefined, report: ReportFn): void {
  if (flags?.isUnknown || argumentsIn(flags).some(({ name }) => name === undefined)) return;
  const allocates = argumentValue(flags, 'allocate-node-cidrs');
  const flag = `node-cidr-mask-size-ipv${range.family}`;
  const written = argumentValue(flags, flag);
  if (allocates?.isUnknown || allocates?.text === 'false' || written?.isUnknown) return;
  if (written?.text && !/^[-+]?\d+$/.test(written.text))
    return report(written, `${flag} must be a whole number, not ${show(written)}.`);
  const mask = written?.text ? Number(written.text) : DEFAULT_NODE_MASK[range.family];
  const general = written ? undefined : argumentValue(flags, 'node-cidr-mask-size');
  const fault = maskFault(range, mask);
  if (fault) {
    const advice = general
      ? `kubeadm reads only ${flag}, not node-cidr-mask-size.`
      : `The controller manager's ${flag} changes the node mask.`;
    report(subnet, written ? fault : `${fault} ${advice}`, {
      related: written && [{ at: written, message: 'The node mask' }],
    });
    return;
  }
  const laterFault = general && /^\d+$/.test(general.text) && maskFault(range, Number(general.text));
  if (laterFault) {
    report(subnet, `${laterFault} kubeadm lets this pass, and the controller manager then fails.`, {
      severity: 'warning',
      related: [{ at: general, message: 'The node mask' }],
    });
  }
}

function maskFault(range: Cidr, mask: number): string | undefined {
  if (range.prefix > mask)
    return `The pod subnet ${formatCidr(range)} is smaller than the /${mask} that each node gets.`;
  return mask - range.prefix > MAX_NODE_BITS
    ? `The masks of the pod subnet ${formatCidr(range)} and of each node (/${mask}) differ by more than ${MAX_NODE_BITS} bits.`
    : undefined;
}
