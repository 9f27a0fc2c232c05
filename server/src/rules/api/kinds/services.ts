// Services and their endpoints.
import * as forms from '../../../kubernetes/api/names';
import type { Node } from '../../../text/tree';
import { show } from '../../../text/wording';
import {
  alike,
  all,
  atLeastOne,
  atMostItems,
  before,
  between,
  canonicalAddress,
  checkedSince,
  demandDistinct,
  demandFields,
  dns1035Label,
  dnsLabel,
  dnsSubdomain,
  domainOf,
  doubtfully,
  each,
  filled,
  forbidden,
  ignored,
  is,
  isNot,
  itemsAt,
  keyOfFields,
  labels,
  labelValue,
  lacks,
  membersOf,
  must,
  named,
  needing,
  oneOf,
  onePerFamily,
  optional,
  portNumber,
  portNumberOrName,
  qualifiedName,
  readAddress,
  readCidr,
  required,
  routableAddress,
  strictAddress,
  strictCidr,
  settingOf,
  since,
  siteAt,
  standsAlone,
  unique,
  uniqueBy,
  unlessZero,
  UNSET,
  variantOf,
  when,
  type Constraint,
  type Spec,
  type TypeTable,
} from '../vocabulary';

const SOURCE_RANGES = 'service.beta.kubernetes.io/load-balancer-source-ranges';
const TOPOLOGY_MODE = 'service.kubernetes.io/topology-mode';
const TOPOLOGY_HINTS = 'service.kubernetes.io/topology-aware-hints';
const KUBELET_PORT = 10250;
const NOT_BALANCED = [UNSET, 'ClusterIP', 'NodePort', 'ExternalName'];

const namedIfSeveral: Constraint = (ports, judge) => {
  if (ports.node.items.length < 2) return;
  for (const port of membersOf(ports))
    demandFields(port, ['name'], judge, () => ({ found: 'which each of several ports needs' }));
};

const distinctNodePorts: Constraint = (ports, judge) => {
  const keyOf = (port: Node) =>
    port.get('nodePort')?.number ? keyOfFields(port, ['nodePort', 'protocol'], () => 'TCP') : undefined;
  demandDistinct(membersOf(ports), keyOf, '"nodePort" and "protocol" in "ports"', judge, 'nodePort');
};

const hasPorts: Constraint = (spec, judge) => {
  const [type, address] = [settingOf(spec.node, 'type'), settingOf(spec.node, 'clusterIP')];
  if (type === undefined || type === 'ExternalName' || address === undefined || address === 'None') return;
  demandFields(spec, ['ports'], judge, () => ({ found: 'which only a headless or ExternalName Service may' }));
};

const clusterIP = must(
  'be a valid IP address or None',
  (text) => text === 'None' || readAddress(text) !== undefined,
  (text) => (/^none$/i.test(text) ? 'None' : text),
);

const addressesAgree: Constraint = (spec, judge) => {
  const [single, listed] = [siteAt(spec, 'clusterIP'), itemsAt(spec, 'clusterIPs')];
  const [own, first] = [single?.node.string, listed[0]?.node.string];
  if (own && first !== undefined && own !== first) {
    judge.refuse('conflict', listed[0]!, `the first of "clusterIPs" must match "clusterIP" (${show(single!.node)})`);
  }
  for (const [index, family] of itemsAt(spec, 'ipFamilies').entries()) {
    const address = readAddress(listed[index]?.node.string ?? (index === 0 ? own : undefined));
    if (address && family.node.string === `IPv${address.family === 4 ? 6 : 4}`) {
      judge.refuse('conflict', family, `"ipFamilies" must name the family of the cluster IP`);
    }
  }
};

const agreesWithOlderHints: Constraint = (mode, judge) => {
  const hints = mode.parent!.node.get(TOPOLOGY_HINTS);
  if (hints?.string === undefined || hints.string === mode.node.string) return;
  judge.refuse(
    'conflict',
    mode,
    `the annotation must match "${TOPOLOGY_HINTS}" (${show(hints)}) when both are specified`,
  );
};

const notTheKubelets: Constraint = (port, judge) => {
  if (port.node.number === KUBELET_PORT)
    judge.refuse('conflict', port, `the kubelet's port ${KUBELET_PORT} may not be exposed`);
};

const paddedCidr = must(
  'be a valid CIDR such as 10.0.0.0/8',
  (text) => readCidr(text.trim()) !== undefined,
  (text) => `${text}/${text.includes(':') ? 128 : 32}`,
);
const cidrList = must(
  'be CIDRs between commas',
  (text) => text.trim() === '' || text.split(',').every((part) => readCidr(part.trim())),
);
const oneStack = all({ ipFamilies: atMostItems(1), clusterIPs: atMostItems(1) });
/** Only a headless Service that selects nothing has both families by default. */
const oneStackIfSelecting: Constraint = (spec, judge) => {
  if (membersOf(siteAt(spec, 'selector')).length > 0) oneStack(spec, judge);
};
const noHealthCheck = { healthCheckNodePort: unlessZero(forbidden) };

const ofFamily = (family: 4 | 6): Spec => ({
  endpoints: each({
    addresses: each(
      must(`be an IPv${family} address`, (text) => readAddress(text)?.family === family),
      routableAddress,
    ),
  }),
});

const distinctPortNames: Constraint = (ports, judge) => {
  demandDistinct(
    membersOf(ports),
    (port) => settingOf(port, 'name')?.toString(),
    'the names of "ports", set or not,',
    judge,
    'name',
  );
};

const appProtocol = [filled, qualifiedName];

export const serviceTypes: TypeTable = {
  'core.v1.Service': [
    {
      spec: required,
      metadata: { name: before('1.36', dns1035Label), annotations: { [TOPOLOGY_MODE]: agreesWithOlderHints } },
    },
    when(is('spec.type', ...NOT_BALANCED), { metadata: { annotations: { [SOURCE_RANGES]: [filled, forbidden] } } }),
    when(lacks('spec.loadBalancerSourceRanges'), { metadata: { annotations: { [SOURCE_RANGES]: cidrList } } }),
  ],
  'core.v1.ServiceSpec': [
    {
      clusterIP: [clusterIP, strictAddress],
      clusterIPs: [each(clusterIP, strictAddress), onePerFamily, standsAlone('None')],
      externalIPs: each(routableAddress),
      healthCheckNodePort: unlessZero(portNumber),
      internalTrafficPolicy: filled,
      ipFamilies: [each(oneOf('IPv4', 'IPv6')), unique],
      ipFamilyPolicy: filled,
      loadBalancerClass: [filled, qualifiedName],
      loadBalancerSourceRanges: each(paddedCidr, strictCidr),
      ports: [namedIfSeveral, uniqueBy('name'), uniqueBy('port', 'protocol'), distinctNodePorts],
      selector: labels,
      trafficDistribution: [
        filled,
        oneOf('PreferClose', 'PreferSameZone', 'PreferSameNode'),
        before('1.34', oneOf('PreferClose')),
        checkedSince('1.31'),
      ],
    },
    needing(['clusterIP', 'clusterIPs'], addressesAgree),
    hasPorts,
    when(lacks('clusterIP'), { clusterIPs: forbidden }),
    when(
      is('type', UNSET, 'ClusterIP'),
      { ports: each({ nodePort: unlessZero(forbidden) }) },
      when(lacks('externalIPs'), { externalTrafficPolicy: forbidden }),
    ),
    when(is('type', 'NodePort', 'LoadBalancer'), {
      clusterIP: must('not be None', (text) => text !== 'None', undefined, 'conflict'),
    }),
    when(
      is('type', ...NOT_BALANCED),
      alike(['allocateLoadBalancerNodePorts', 'loadBalancerClass', 'loadBalancerSourceRanges'], forbidden),
      noHealthCheck,
    ),
    when(is('type', 'LoadBalancer'), before('1.33', { ports: each({ port: notTheKubelets }) })),
    when(is('externalTrafficPolicy', UNSET, 'Cluster'), noHealthCheck),
    when(
      is('type', 'ExternalName'),
      { externalName: [required, named(variantOf(forms.dnsSubdomain, (host) => host.replace(/\.$/, '')))] },
      alike(['clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy', 'externalTrafficPolicy'], forbidden),
    ),
    when(is('ipFamilyPolicy', 'SingleStack'), oneStack),
    when(
      lacks('ipFamilyPolicy'),
      when(isNot('clusterIP', 'None'), oneStack),
      needing(['ipFamilies'], oneStackIfSelecting),
    ),
    when(is('sessionAffinity', 'ClientIP'), {
      sessionAffinityConfig: { clientIP: { timeoutSeconds: between(1, 86400) } },
    }),
  ],
  'core.v1.ServicePort': {
    name: dnsLabel,
    port: portNumber,
    nodePort: unlessZero(doubtfully('A dry run passes, but the port cannot be allocated.', portNumber)),
    targetPort: unlessZero(portNumberOrName),
    appProtocol,
  },
  'core.v1.Endpoints': [],
  'core.v1.EndpointSubset': [atLeastOne('addresses', 'notReadyAddresses'), { ports: namedIfSeveral }],
  'core.v1.EndpointAddress': { ip: routableAddress, hostname: dnsLabel, nodeName: [filled, dnsSubdomain] },
  'core.v1.EndpointPort': { name: dnsLabel, port: portNumber, appProtocol },
  'discovery.v1.EndpointSlice': [
    { endpoints: [optional, atMostItems(1000)], ports: [atMostItems(20_000), distinctPortNames] },
    when(is('addressType', 'IPv4'), ofFamily(4)),
    when(
      is('addressType', 'IPv6'),
      ofFamily(6),
      since('1.33', { endpoints: each({ addresses: each(canonicalAddress) }) }),
    ),
    when(is('addressType', 'FQDN'), { endpoints: each({ addresses: each(domainOf(2)) }) }),
  ],
  'discovery.v1.Endpoint': {
    addresses: atMostItems(100),
    hostname: [filled, dnsLabel],
    nodeName: [filled, dnsSubdomain],
    deprecatedTopology: ignored,
  },
  'discovery.v1.EndpointHints': {
    forZones: [atMostItems(8), uniqueBy('name'), each({ name: labelValue })],
    forNodes: [atMostItems(8), uniqueBy('name'), each({ name: dnsSubdomain }), checkedSince('1.34')],
  },
  'discovery.v1.ForZone': { name: optional },
  'discovery.v1.EndpointPort': { name: dnsLabel, protocol: filled, appProtocol },
};
