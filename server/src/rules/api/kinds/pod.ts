import * as forms from '../../../kubernetes/api/names';
import { nameOf, type Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import { show } from '../../../text/wording';
import {
  atMostItems,
  before,
  between,
  checkedSince,
  containerSites,
  demandDistinct,
  dnsLabel,
  dnsSubdomain,
  doubtfully,
  each,
  exactlyOne,
  filled,
  forbidden,
  gated,
  has,
  ignored,
  ipAddress,
  is,
  itemsAt,
  keyOfFields,
  labels,
  lacks,
  MAX_INT32,
  membersOf,
  named,
  needing,
  oneOf,
  onItsPod,
  qualifiedName,
  required,
  settingOf,
  since,
  siteAt,
  trimmed,
  uniqueBy,
  variantOf,
  when,
  type Constraint,
  type Judge,
  type TypeTable,
} from '../vocabulary';
import { annotations } from './metadata';
import { podAnnotations } from './pod-annotations';

const LONGEST_SEARCH_LIST = 2048;

const distinctContainers: Constraint = (podSpec, judge) => {
  if (podSpec.node.field('containers')?.items.length === 1 && !podSpec.node.field('initContainers')) return;
  demandDistinct(
    containerSites(podSpec),
    (container) => keyOfFields(container, ['name']),
    'the names of containers',
    judge,
    'name',
  );
};

/** Containers run side by side, but init containers one at a time. */
const distinctHostPorts: Constraint = (podSpec, judge) => {
  const usesHostNetwork = podSpec.node.get('hostNetwork')?.boolean === true;
  const keyOf = (port: Node) => {
    const [hostPort, protocol, hostIP] = ['hostPort', 'protocol', 'hostIP'].map((name) => settingOf(port, name));
    const taken =
      hostPort ||
      (hostPort !== undefined && usesHostNetwork && judge.resource.kind === 'Pod' && port.get('containerPort')?.number);
    return taken && protocol !== undefined && hostIP !== undefined
      ? `${protocol || 'TCP'} ${hostIP} ${taken}`
      : undefined;
  };
  const portsOf = (container: Site) => itemsAt(container, 'ports');
  const together = itemsAt(podSpec, 'containers').flatMap(portsOf);
  for (const ports of [together, ...itemsAt(podSpec, 'initContainers').map(portsOf)]) {
    demandDistinct(ports, keyOf, 'the host ports of a pod', judge, 'hostPort');
  }
};

function hostPortIsContainerPort(port: Site, judge: Judge): void {
  const [hostPort, containerPort] = [siteAt(port, 'hostPort'), port.node.get('containerPort')];
  if (!hostPort?.node.number || !containerPort?.number || hostPort.node.number === containerPort.number) return;
  judge.refuse('conflict', hostPort, `"hostPort" must match "containerPort" (${show(containerPort)})`, {
    found: `but it is ${show(hostPort.node)}`,
  });
}

const searchListFits: Constraint = (site, judge) => {
  const { length } = membersOf(site)
    .map(({ node }) => node.string ?? '')
    .join(' ');
  if (length > LONGEST_SEARCH_LIST) {
    judge.refuse('value', site, `${nameOf(site)} must not have more than ${LONGEST_SEARCH_LIST} characters`, {
      found: `not ${length}`,
    });
  }
};

const trimmedInTemplate = doubtfully('The template passes, but its pods are refused.', trimmed);
const trimmedImage: Constraint = (site, judge) =>
  (judge.resource.kind === 'Pod' ? trimmed : trimmedInTemplate)(site, judge);

const withoutFinalDot = (domain: string) => domain.replace(/\.$/, '');
const searchDomain = variantOf(forms.dnsSubdomain, (domain) =>
  domain === '.'
    ? 'root'
    : withoutFinalDot(domain)
        .replace(/(?<=^|\.)_(?=[a-z\d])/g, '')
        .replaceAll('_', '-'),
);

export const podTypes: TypeTable = {
  'core.v1.Pod': [{ spec: [required, when(has('schedulingGates'), { nodeName: forbidden })] }, podAnnotations],
  'core.v1.PodTemplate': { template: required },
  'core.v1.PodTemplateSpec': [{ metadata: { labels, annotations }, spec: required }, podAnnotations],
  'core.v1.PodSpec': [
    {
      activeDeadlineSeconds: between(1, MAX_INT32),
      ephemeralContainers: [forbidden, each(ignored)],
      hostname: dnsLabel,
      hostnameOverride: [dnsSubdomain, gated],
      nodeName: dnsSubdomain,
      nodeSelector: labels,
      os: { name: oneOf('linux', 'windows') },
      preemptionPolicy: filled,
      priorityClassName: dnsSubdomain,
      resourceClaims: [uniqueBy('name'), checkedSince('1.34')],
      runtimeClassName: [filled, dnsSubdomain],
      schedulingGates: uniqueBy('name'),
      serviceAccountName: dnsSubdomain,
      subdomain: dnsLabel,
      volumes: uniqueBy('name'),
    },
    distinctContainers,
    needing(['hostNetwork'], onItsPod(distinctHostPorts)),
    when(lacks('serviceAccountName'), { serviceAccount: dnsSubdomain }),
    when(is('dnsPolicy', 'None'), { dnsConfig: [required, { nameservers: required }] }),
    when(is('hostNetwork', true), { containers: each({ ports: each(hostPortIsContainerPort) }) }),
  ],
  'core.v1.Container': { image: trimmedImage },
  'core.v1.ContainerPort': { hostPort: onItsPod(distinctHostPorts) },
  'core.v1.PodDNSConfig': {
    nameservers: [atMostItems(3), each(ipAddress)],
    options: each({ name: required }),
    searches: [
      atMostItems(32),
      searchListFits,
      each(named(searchDomain), before('1.33', named(variantOf(forms.dnsSubdomain, withoutFinalDot)))),
    ],
  },
  'core.v1.HostAlias': { ip: [required, ipAddress], hostnames: each(dnsSubdomain) },
  'core.v1.PodReadinessGate': { conditionType: qualifiedName },
  'core.v1.PodSchedulingGate': { name: qualifiedName },
  'core.v1.PodResourceClaim': [
    { name: dnsLabel, resourceClaimName: [filled, dnsSubdomain], resourceClaimTemplateName: [filled, dnsSubdomain] },
    since('1.31', exactlyOne('resourceClaimName', 'resourceClaimTemplateName')),
  ],
};
