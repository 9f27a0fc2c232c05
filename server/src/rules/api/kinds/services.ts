// Services and their endpoints.
import * as forms from '../../../kubernetes/api/names';
import { show } from '../../../text/wording';
import {
  all,
  anyCidr,
  atLeastOne,
  before,
  between,
  canonicalAddress,
  checkedSince,
  dns1035Label,
  dnsLabel,
  dnsSubdomain,
  each,
  fieldValue,
  forbidden,
  fullyQualifiedDomain,
  ifPresent,
  ignored,
  is,
  isNot,
  itemsAt,
  keyOfFields,
  labels,
  labelValue,
  lacks,
  maxItems,
  membersOf,
  must,
  named,
  notEmptyIfSet,
  oneOf,
  onePerFamily,
  optional,
  portNumber,
  portNumberOrName,
  qualifiedName,
  readAddress,
  readCidr,
  required,
  requireFields,
  routableAddress,
  sameFor,
  since,
  siteAt,
  standsAlone,
  strictAddress,
  strictCidr,
  uncertain,
  unique,
  uniqueBy,
  uniqueByKey,
  unlessZero,
  UNSET,
  when,
  withOptionalFinalDot,
  type Constraint,
  type Spec,
  type TypeTable,
} from '../constraints';
import { requireAgreement } from './metadata';

const SOURCE_RANGES = 'service.beta.kubernetes.io/load-balancer-source-ranges';
const TOPOLOGY_MODE = 'service.kubernetes.io/topology-mode';
const TOPOLOGY_HINTS = 'service.kubernetes.io/topology-aware-hints';
const KUBELET_PORT = 10250;
const NOT_BALANCED = [UNSET, 'ClusterIP', 'NodePort', 'ExternalName'];

const namedIfSeveral: Constraint = (ports, validator) => {
  if (ports.node.items.length < 2) return;
  for (const port of membersOf(ports))
    requireFields(port, ['name'], validator, () => ({ found: 'which each of several ports needs' }));
};

const distinctNodePorts = uniqueByKey(
  (port) => (port.get('nodePort')?.number ? keyOfFields(port, ['nodePort', 'protocol'], () => 'TCP') : undefined),
  '"nodePort" and "protocol" in "ports"',
  'nodePort',
);

const hasPorts: Constraint = (spec, validator) => {
  const [type, address] = [fieldValue(spec.node, 'type'), fieldValue(spec.node, 'clusterIP')];
  if (type === undefined || type === 'ExternalName' || address === undefined || address === 'None') return;
  requireFields(spec, ['ports'], validator, () => ({ found: 'which only a headless or ExternalName Service may' }));
};

const clusterIP = must('be a valid IP address or None', (text) => text === 'None' || readAddress(text) !== undefined, {
  mend: (text) => (/^none$/i.test(text) ? 'None' : text),
});

const addressesAgree: Constraint = (spec, validator) => {
  const [single, listed] = [siteAt(spec, 'clusterIP'), itemsAt(spec, 'clusterIPs')];
  const [own, first] = [single?.node.string, listed[0]?.node.string];
  if (own && first !== undefined && own !== first) {
    validator.refuse(
      'conflict',
      listed[0]!,
      `the first of "clusterIPs" must match "clusterIP" (${show(single!.node)})`,
    );
  }
  for (const [index, family] of itemsAt(spec, 'ipFamilies').entries()) {
    const address = readAddress(listed[index]?.node.string ?? (index === 0 ? own : undefined));
    if (address && family.node.string === `IPv${address.family === 4 ? 6 : 4}`) {
      validator.refuse('conflict', family, `"ipFamilies" must name the family of the cluster IP`);
    }
  }
};

const agreesWithOlderHints: Constraint = (mode, validator) =>
  requireAgreement(mode, mode.parent!.node.get(TOPOLOGY_HINTS), validator);

const notTheKubelets: Constraint = (port, validator) => {
  if (port.node.number === KUBELET_PORT)
    validator.refuse('conflict', port, `the kubelet's port ${KUBELET_PORT} may not be exposed`);
};

const cidrList = must(
  'be CIDRs between commas',
  (text) => text.trim() === '' || text.split(',').every((part) => readCidr(part.trim())),
);
const oneStack = all({ ipFamilies: maxItems(1), clusterIPs: maxItems(1) });
/** Only a headless Service that selects nothing has both families by default. */
const oneStackIfSelecting: Constraint = (spec, validator) => {
  if (membersOf(siteAt(spec, 'selector')).length > 0) oneStack(spec, validator);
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

const distinctPortNames = uniqueByKey(
  (port) => fieldValue(port, 'name')?.toString(),
  'the names of "ports", set or not,',
  'name',
);

const appProtocol = [notEmptyIfSet, qualifiedName];

export const serviceTypes: TypeTable = {
  'core.v1.Service': [
    {
      spec: required,
      metadata: { name: before('1.36', dns1035Label), annotations: { [TOPOLOGY_MODE]: agreesWithOlderHints } },
    },
    when(is('spec.type', ...NOT_BALANCED), {
      metadata: { annotations: { [SOURCE_RANGES]: [notEmptyIfSet, forbidden] } },
    }),
    when(lacks('spec.loadBalancerSourceRanges'), { metadata: { annotations: { [SOURCE_RANGES]: cidrList } } }),
  ],
  'core.v1.ServiceSpec': [
    {
      clusterIP: [clusterIP, strictAddress],
      clusterIPs: [each(clusterIP, strictAddress), onePerFamily, standsAlone('None')],
      externalIPs: each(routableAddress),
      healthCheckNodePort: unlessZero(portNumber),
      internalTrafficPolicy: notEmptyIfSet,
      ipFamilies: [each(oneOf('IPv4', 'IPv6')), unique],
      ipFamilyPolicy: notEmptyIfSet,
      loadBalancerClass: [notEmptyIfSet, qualifiedName],
      loadBalancerSourceRanges: each(anyCidr({ isPadded: true }), strictCidr),
      ports: [namedIfSeveral, uniqueBy('name'), uniqueBy('port', 'protocol'), distinctNodePorts],
      selector: labels,
      trafficDistribution: [
        notEmptyIfSet,
        oneOf('PreferClose', 'PreferSameZone', 'PreferSameNode'),
        before('1.34', oneOf('PreferClose')),
        checkedSince('1.31'),
      ],
    },
    ifPresent(['clusterIP', 'clusterIPs'], addressesAgree),
    hasPorts,
    when(lacks('clusterIP'), { clusterIPs: forbidden }),
    when(
      is('type', UNSET, 'ClusterIP'),
      { ports: each({ nodePort: unlessZero(forbidden) }) },
      when(lacks('externalIPs'), { externalTrafficPolicy: forbidden }),
    ),
    when(is('type', 'NodePort', 'LoadBalancer'), {
      clusterIP: must('not be None', (text) => text !== 'None', { kind: 'conflict' }),
    }),
    when(
      is('type', ...NOT_BALANCED),
      sameFor(['allocateLoadBalancerNodePorts', 'loadBalancerClass', 'loadBalancerSourceRanges'], forbidden),
      noHealthCheck,
    ),
    when(is('type', 'LoadBalancer'), before('1.33', { ports: each({ port: notTheKubelets }) })),
    when(is('externalTrafficPolicy', UNSET, 'Cluster'), noHealthCheck),
    when(
      is('type', 'ExternalName'),
      { externalName: [required, named(withOptionalFinalDot(forms.dnsSubdomain))] },
      sameFor(['clusterIP', 'clusterIPs', 'ipFamilies', 'ipFamilyPolicy', 'externalTrafficPolicy'], forbidden),
    ),
    when(is('ipFamilyPolicy', 'SingleStack'), oneStack),
    when(
      lacks('ipFamilyPolicy'),
      when(isNot('clusterIP', 'None'), oneStack),
      ifPresent(['ipFamilies'], oneStackIfSelecting),
    ),
    when(is('sessionAffinity', 'ClientIP'), {
      sessionAffinityConfig: { clientIP: { timeoutSeconds: between(1, 86400) } },
    }),
  ],
  'core.v1.ServicePort': {
    name: dnsLabel,
    port: portNumber,
    nodePort: unlessZero(uncertain('A dry run passes, but the port cannot be allocated.', portNumber)),
    targetPort: unlessZero(portNumberOrName),
    appProtocol,
  },
  'core.v1.Endpoints': [],
  'core.v1.EndpointSubset': [atLeastOne('addresses', 'notReadyAddresses'), { ports: namedIfSeveral }],
  'core.v1.EndpointAddress': { ip: routableAddress, hostname: dnsLabel, nodeName: [notEmptyIfSet, dnsSubdomain] },
  'core.v1.EndpointPort': { name: dnsLabel, port: portNumber, appProtocol },
  'discovery.v1.EndpointSlice': [
    { endpoints: [optional, maxItems(1000)], ports: [maxItems(20_000), distinctPortNames] },
    when(is('addressType', 'IPv4'), ofFamily(4)),
    when(
      is('addressType', 'IPv6'),
      ofFamily(6),
      since('1.33', { endpoints: each({ addresses: each(canonicalAddress) }) }),
    ),
    when(is('addressType', 'FQDN'), { endpoints: each({ addresses: each(fullyQualifiedDomain) }) }),
  ],
  'discovery.v1.Endpoint': {
    addresses: maxItems(100),
    hostname: [notEmptyIfSet, dnsLabel],
    nodeName: [notEmptyIfSet, dnsSubdomain],
    deprecatedTopology: ignored,
  },
  'discovery.v1.EndpointHints': {
    forZones: [maxItems(8), uniqueBy('name'), each({ name: labelValue })],
    forNodes: [maxItems(8), uniqueBy('name'), each({ name: dnsSubdomain }), checkedSince('1.34')],
  },
  'discovery.v1.ForZone': { name: optional },
  'discovery.v1.EndpointPort': { name: dnsLabel, protocol: notEmptyIfSet, appProtocol },
};
