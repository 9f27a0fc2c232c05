import { contains, parseAddress } from '../../text/addresses';
import type { Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import type { RuleContext } from '../rule';
import { ipAddress, reportForm } from '../value-forms';
import { given, installConfigRule, isAgentInstall, platformOf } from './install-config';
import { describeNetwork, isKnown, networksOf } from './networks';

type Report = RuleContext['report'];

const WITH_VIRTUAL_IPS = ['baremetal', 'nutanix', 'openstack', 'ovirt', 'vsphere'];
const SPELLINGS = ['VIPs', 'VIP', '_vips', '_vip'];
const WITHIN_MACHINE_NETWORK = ['baremetal', 'openstack', 'ovirt'];

export const virtualIp = installConfigRule({
  id: 'openshift/virtual-ip',
  severity: 'error',
  summary: 'The virtual IPs of the API and of ingress are incomplete, equal, or outside the machine networks.',
  why: 'The installer refuses the file. The nodes pass these addresses between them, so they must lie in a machine network, '
    + 'which is 10.0.0.0/16 unless it is set. With `loadBalancer.type: UserManaged` they may be equal and lie anywhere.',
  prevents: [
    'IP expected to be in one of the machine networks',
    'VIP for API must not be one of the Ingress VIPs',
    'must specify VIP for ingress, when VIP for API is set',
  ],
  fixes: 'unsafe',
  example: {
    files: {
      'install-config.yaml': `
        apiVersion: v1
        baseDomain: example.com
        platform:
          baremetal:
            apiVIPs: [«192.168.40.5»]
            ingressVIPs: [10.0.0.6]`,
    },
  },
  check(root, context) {
    const { report } = context;
    const platform = platformOf(root);
    if (!platform || !WITH_VIRTUAL_IPS.includes(platform.name)) return;
    const [api, ingress] = ['api', 'ingress'].map((role) => SPELLINGS.map((ending) => given(platform, role + ending)).find(Boolean));
    // OpenStack has a default for each, and bare metal asks DNS.
    if (!api !== !ingress && platform.name !== 'openstack') {
      const [present, absent] = api ? ['API', 'ingress'] : ['ingress', 'API'];
      const field = (api ?? ingress)!;
      report(field.key, `With ${field.name}, ${field.name.replace(present.toLowerCase(), absent.toLowerCase())} is needed too (must specify VIP for `
        + `${absent}, when VIP for ${present} is set).`, {
        uncertain: platform.name === 'baremetal',
      });
    }
    const [apiIps, ingressIps] = [soundAddresses(api, report), soundAddresses(ingress, report)];

    const balancer = platform.get('loadBalancer');
    if (balancer?.holdsUnknown || balancer?.get('type')?.string === 'UserManaged') return;
    for (const node of ingressIps) {
      const same = apiIps.find((other) => addressOf(other).value === addressOf(node).value);
      if (same) {
        report(node, `${show(node)} is also the API's address; the VIP for API must not be one of the Ingress VIPs.`, {
          related: [{ at: same, message: 'The API VIP' }],
        });
      }
    }
    if (!WITHIN_MACHINE_NETWORK.includes(platform.name) && !(platform.name === 'vsphere' && isAgentInstall(context))) return;
    const machines = networksOf(root, 'machineNetwork');
    if (!machines.every(isKnown)) return;
    for (const node of [...apiIps, ...ingressIps]) {
      if (machines.some(({ range }) => contains(range, addressOf(node)))) continue;
      report(node, `The VIP ${show(node)} is expected to be in one of the machine networks, but lies outside ${listed(machines.map(describeNetwork))}.`, {
        related: machines.flatMap(({ node: at }) => (at ? [{ at, message: 'The machine network' }] : [])),
      });
    }
  },
});

const addressOf = (node: Node) => parseAddress(node.text)!;

function soundAddresses(field: Node | undefined, report: Report): Node[] {
  const written = field?.kind === 'list' ? field.items : field ? [field] : [];
  const sound = written.filter((node) => !reportForm(node, ipAddress(), report) && node.string !== undefined);
  const extra = sound.find((node, index) => sound.findIndex((other) => addressOf(other).family === addressOf(node).family) < index);
  if (extra) report(extra, `${field?.name} takes one address of each IP family, and ${show(extra)} is a second IPv${addressOf(extra).family} one.`);
  return sound;
}
