import { parseAddress } from '../../values/addresses';
import type { Field, Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import type { ReportFn, RuleContext } from '../rule';
import { installConfigExample } from '../shared/examples';
import { given } from '../shared/fields';
import { describeNetwork, networkContaining } from '../shared/networks';
import { repeatsIn } from '../shared/repeats';
import { ipAddress, reportForm } from '../shared/value-forms';
import { installConfigRule, isAgentInstall, isRecentRelease, platformOf } from './install-config';
import { isDualStack, networksOf } from './networks';

const WITH_VIRTUAL_IPS = ['baremetal', 'nutanix', 'openstack', 'ovirt', 'vsphere'];
const SPELLINGS = ['VIPs', 'VIP', '_vips', '_vip'];
const WITHIN_MACHINE_NETWORK = ['baremetal', 'openstack', 'ovirt'];

export const virtualIp = installConfigRule({
  id: 'openshift/virtual-ip',
  severity: 'error',
  summary: 'The virtual IPs of the API and of ingress are incomplete, equal, or outside the machine networks.',
  why:
    'The installer refuses the file. The nodes pass these addresses between them, so they must lie in a machine network, ' +
    'which is 10.0.0.0/16 unless it is set. With `loadBalancer.type: UserManaged` they may be equal and lie anywhere.',
  prevents: [
    'IP expected to be in one of the machine networks',
    'VIP for API must not be one of the Ingress VIPs',
    'must specify VIP for ingress, when VIP for API is set',
  ],
  fixes: 'unsafe',
  example: installConfigExample(`
    platform:
      baremetal:
        apiVIPs: [«192.168.40.5»]
        ingressVIPs: [10.0.0.6]`),
  check(root, context) {
    const { report } = context;
    const platform = platformOf(root);
    if (!platform || !WITH_VIRTUAL_IPS.includes(platform.name)) return;
    const [api, ingress] = ['api', 'ingress'].map((role) =>
      SPELLINGS.map((ending) => given(platform, role + ending)).find(Boolean),
    );
    if (api && !ingress) reportLone(api, 'API', 'ingress', platform.name, report);
    if (ingress && !api) reportLone(ingress, 'ingress', 'API', platform.name, report);
    const [apiIps, ingressIps] = [soundAddresses(api, report), soundAddresses(ingress, report)];
    for (const [first] of [apiIps, ingressIps]) if (first) checkPrimaryFamily(first, root, context);

    const balancer = platform.get('loadBalancer');
    if (balancer?.holdsUnknown || balancer?.get('type')?.string === 'UserManaged') return;
    checkDistinct(apiIps, ingressIps, report);
    const isBound =
      WITHIN_MACHINE_NETWORK.includes(platform.name) || (platform.name === 'vsphere' && isAgentInstall(context));
    if (isBound) checkWithinMachines([...apiIps, ...ingressIps], root, report);
  },
});

function reportLone(field: Field, present: string, absent: string, platform: string, report: ReportFn): void {
  // OpenStack has a default for each, and bare metal asks DNS.
  if (platform === 'openstack') return;
  const needed = field.name.replace(present.toLowerCase(), absent.toLowerCase());
  const phrase = `must specify VIP for ${absent}, when VIP for ${present} is set`;
  report(field.key, `With ${field.name}, ${needed} is needed too (${phrase}).`, {
    uncertain: platform === 'baremetal',
  });
}

/** In a dual-stack cluster the first VIP is of the family that the networks list first. */
function checkPrimaryFamily(first: Node, root: Node, context: RuleContext): void {
  const services = networksOf(root, 'serviceNetwork') ?? [];
  if (!isDualStack(services) || first.parent?.holdsUnknown) return;
  const primary = services[0]!;
  if (addressOf(first).family === primary.range.family) return;
  const demand = `The first VIP must be IPv${primary.range.family}, like the first ${describeNetwork(primary)}`;
  context.report(first, `${demand} (primary IP family).`, { uncertain: !isRecentRelease(context) });
}

function checkDistinct(apiIps: readonly Node[], ingressIps: readonly Node[], report: ReportFn): void {
  for (const node of ingressIps) {
    const same = apiIps.find((other) => addressOf(other).value === addressOf(node).value);
    if (!same) continue;
    report(node, `${show(node)} is also the API's address; the VIP for API must not be one of the Ingress VIPs.`, {
      related: [{ at: same, message: 'The API VIP' }],
    });
  }
}

function checkWithinMachines(addresses: readonly Node[], root: Node, report: ReportFn): void {
  const machines = networksOf(root, 'machineNetwork');
  if (!machines) return;
  for (const node of addresses.filter((each) => !networkContaining(machines, addressOf(each)))) {
    const demand = `The VIP ${show(node)} is expected to be in one of the machine networks`;
    report(node, `${demand}, but lies outside ${listed(machines.map(describeNetwork))}.`, {
      related: machines.flatMap(({ node: at }) => (at ? [{ at, message: 'The machine network' }] : [])),
    });
  }
}

const addressOf = (node: Node) => parseAddress(node.text)!;

function soundAddresses(field: Node | undefined, report: ReportFn): Node[] {
  const written = field?.kind === 'list' ? field.items : field ? [field] : [];
  const sound = written.filter((node) => !reportForm(node, ipAddress(), report) && node.string !== undefined);
  const [extra] = repeatsIn(sound, (node) => addressOf(node).family)[0] ?? [];
  if (extra) {
    const fault = `${show(extra)} is a second IPv${addressOf(extra).family} one`;
    report(extra, `${field?.name} takes one address of each IP family, and ${fault}.`);
  }
  return sound;
}
