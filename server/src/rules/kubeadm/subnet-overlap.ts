import { contains, formatCidr, hasHostBits, networkOf, overlaps, parseAddress, parseCidr } from '../../text/addresses';
import { replaceValue } from '../../text/edits';
import { show } from '../../text/wording';
import { unsafeFix } from '../rule';
import { kindOf, kubeadmDocuments, kubeadmRule } from './configuration';
import { rangesIn } from './ranges';

const DEFAULT_SERVICE_SUBNET = '10.96.0.0/12';

export const subnetOverlap = kubeadmRule({
  id: 'kubeadm/subnet-overlap',
  severity: 'warning',
  summary: 'The pod and service subnets overlap, or one does not start where it is written to.',
  why: 'kubeadm lets both pass. A pod and a Service can then get the same address, and traffic to one reaches the other. '
    + `The service subnet is ${DEFAULT_SERVICE_SUBNET} unless it is set.`,
  fixes: 'unsafe',
  kinds: ['ClusterConfiguration'],
  example: {
    files: {
      'kubeadm.yaml': `
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        networking:
          podSubnet: «10.100.0.0/16»`,
    },
  },
  check(root, context) {
    const { report } = context;
    const [pods, services] = [root.at('networking', 'podSubnet'), root.at('networking', 'serviceSubnet')];
    for (const subnet of [pods, services]) {
      const ranges = rangesIn(subnet);
      if (!subnet || !ranges?.some(hasHostBits)) continue;
      const meant = ranges.map(networkOf).map(formatCidr).join(',');
      report(subnet, `${subnet.name} ${show(subnet)} has host bits set; the range in use is ${meant}.`, {
        fix: unsafeFix(`Change to ${meant}`, replaceValue(subnet, meant)),
      });
    }

    const isDefault = !services || services.string === '';
    const serviceRanges = isDefault ? [parseCidr(DEFAULT_SERVICE_SUBNET)!] : (rangesIn(services) ?? []);
    const describe = (range: (typeof serviceRanges)[number]) => `${isDefault ? 'the default ' : ''}serviceSubnet ${formatCidr(range)}`;
    const related = services && [{ at: services, message: 'The service subnet' }];
    for (const range of rangesIn(pods) ?? []) {
      const other = serviceRanges.find((service) => overlaps(service, range));
      if (other) {
        report(pods!, `podSubnet ${formatCidr(range)} overlaps ${describe(other)}, so a pod and a Service can get the same address.`, { related });
      }
    }

    const advertised = kubeadmDocuments(context).find((other) => kindOf(other) === 'InitConfiguration')?.at('localAPIEndpoint', 'advertiseAddress');
    const address = parseAddress(advertised?.string ?? '');
    const holder = address && serviceRanges.find((range) => contains(range, address));
    if (advertised && holder) {
      report(services ?? advertised, `The node's address ${show(advertised)} lies in ${describe(holder)}, so a Service can take it.`, {
        severity: 'info',
      });
    }
  },
});
