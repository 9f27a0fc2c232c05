import { kubernetesDocuments, roleOf } from '../../kubernetes/classify';
import { onFirstUse } from '../../libraries';
import { entryIn } from '../../project/files';
import { folderOf, joinPath } from '../../project/paths';
import { all, ANY, BOOLEAN, listOf, MAPPING, object, STRING, STRINGS } from '../../schema/compact';
import { sitesOf } from '../../schema/walk';
import type { Node } from '../../text/tree';
import { counted, listed, show } from '../../text/wording';
import { parseAddress } from '../../values/addresses';
import { type DocumentContext, documentRule, type ReportFn } from '../rule';
import { unknownFieldsIn } from '../schema/unknown-field';
import { excusingBlanks } from '../shared/blanks';
import { describeNetwork, networkContaining } from '../shared/networks';
import { choice, ipAddress, reportForms } from '../shared/value-forms';
import { reportRepeats, unicastMac } from './baremetal-hosts';
import { replicasOf, rootOf } from './install-config';
import { networksOf } from './networks';

const schema = onFirstUse(() => {
  const host = object(all(STRING, 'hostname role'), all(ANY, 'rootDeviceHints networkConfig bmc'), {
    interfaces: listOf(object(all(STRING, 'name macAddress'))),
  });
  return object(all(STRING, 'apiVersion kind rendezvousIP bootArtifactsBaseURL'), {
    metadata: MAPPING,
    additionalNTPSources: STRINGS,
    minimalISO: BOOLEAN,
    hosts: listOf(host),
  });
});

const FORMS = {
  rendezvousIP: ipAddress(),
  'hosts[].role': choice('master', 'worker', 'arbiter'),
  'hosts[].interfaces[].macAddress': unicastMac,
};

export const agentConfig = documentRule({
  id: 'openshift/agent-config',
  severity: 'error',
  summary: 'agent-config.yaml contradicts itself, or the install-config.yaml beside it.',
  why:
    'The installer refuses a rendezvous address on a worker, a host without a MAC address, and more hosts of a role than replicas. ' +
    'An address outside the machine networks passes, and the installation then waits for hosts that never become ready.',
  prevents: ['The rendezvousIP must be assigned to a control plane host', 'duplicate MAC address found'],
  fixes: 'unsafe',
  roles: ['agent-config'],
  example: {
    files: {
      'agent-config.yaml': `
        apiVersion: v1beta1
        kind: AgentConfig
        rendezvousIP: «192.0.2.21»
        hosts:
          - role: worker
            interfaces: [{name: eno1, macAddress: "02:00:00:00:00:21"}]
            networkConfig:
              interfaces:
                - name: eno1
                  ipv4: {address: [{ip: 192.0.2.21, prefix-length: 24}]}`,
    },
  },
  check(context) {
    const root = context.document.root!;
    const { report } = excusingBlanks(context);
    for (const { field, fault, advice, fix } of unknownFieldsIn(sitesOf(root, schema()), 'agent-config.yaml'))
      report(field.key, fault + (advice ?? ' The installer refuses it, unless it is of a release that has it.'), {
        fix,
        severity: advice ? 'error' : 'info',
      });
    reportForms(root, FORMS, report);
    for (const path of ['hostname', 'interfaces[].macAddress']) reportRepeats(root.select(`hosts[].${path}`), report);
    reportRepeats(root.select('hosts[]').flatMap(addressesOf), report, 'warning');
    for (const host of root.select('hosts[]')) checkHost(host, root.get('rendezvousIP'), report);
    const installConfig = installConfigBeside(context);
    if (!installConfig) return;
    checkRole(root, 'master', installConfig.get('controlPlane'), report);
    const compute = installConfig.get('compute');
    if (compute?.items.length) checkRole(root, 'worker', compute, report);
    checkNetworks(root, installConfig, report);
  },
});

/** One for each distinct address. */
function addressesOf(host: Node): Node[] {
  const addresses = host.select('networkConfig.interfaces[].*.address[].ip');
  // Link-local addresses are meant to be the same on every host.
  return [...new Map(addresses.map((node) => [node.text, node])).values()].filter(
    ({ text }) => !/^(169\.254\.|fe80:)/i.test(text),
  );
}

function checkHost(host: Node, rendezvous: Node | undefined, report: ReportFn): void {
  const interfaces = host.select('interfaces[]');
  if (host.kind === 'map' && interfaces.length === 0 && !host.get('interfaces')?.isUnknown)
    report(host, 'At least one interface must be defined for each node.');
  for (const entry of interfaces)
    if (entry.kind === 'map' && !entry.get('macAddress'))
      report(entry, 'Each interface must have a MAC address defined.');
  const role = host.get('role');
  if (role?.string !== 'worker' || !rendezvous?.string) return;
  if (!addressesOf(host).some(({ text }) => text === rendezvous.text)) return;
  const message = `The rendezvousIP must be assigned to a control plane host, but ${show(rendezvous)} is a worker's.`;
  report(rendezvous, message, { related: [{ at: role, message: 'The host that has this address' }] });
}

function installConfigBeside({ db, file }: DocumentContext): Node | undefined {
  const [folder, name] = [folderOf(file), 'install-config.yaml'];
  if (!file.endsWith('/agent-config.yaml') || !entryIn(db, folder, name)) return undefined;
  const documents = kubernetesDocuments(db, joinPath(folder, name));
  const document = documents.find((each) => each.problems.length === 0 && roleOf(each) === 'install-config');
  return document && rootOf({ document });
}

function checkRole(root: Node, role: string, pools: Node | undefined, report: ReportFn): void {
  const replicas = replicasOf(pools);
  const roles = root.select('hosts[].role').filter(({ string }) => string === role);
  const surplus = roles[replicas];
  if (!surplus) return;
  const message = `${counted(roles.length, 'host has', 'hosts have')} the role ${role}, but install-config.yaml asks for ${counted(replicas, 'replica')}.`;
  report(surplus, message, { related: pools && [{ at: pools.get('replicas') ?? pools, message: 'The replicas' }] });
}

function checkNetworks(root: Node, installConfig: Node, report: ReportFn): void {
  const networks = networksOf(installConfig, 'machineNetwork');
  if (!networks?.every(({ node }) => node)) return;
  const isOutside = ({ string = '' }: Node) => {
    const address = parseAddress(string);
    return address !== undefined && !networkContaining(networks, address);
  };
  const mayUseDhcp = (host: Node) =>
    host.select('networkConfig.interfaces[].*.dhcp').some(({ value }) => value !== false);
  const staticHosts = root.select('hosts[]').filter((host) => !mayUseDhcp(host));
  for (const addresses of [root.select('rendezvousIP'), ...staticHosts.map(addressesOf)]) {
    if (!addresses[0] || !addresses.every(isOutside)) continue;
    const fault = `${show(addresses[0])} is outside the ${listed(networks.map(describeNetwork))}`;
    report(addresses[0], `${fault} of install-config.yaml.`, {
      severity: 'warning',
      related: networks.map(({ node }) => ({ at: node!, message: 'The machine network' })),
    });
  }
}
