import * as forms from '../../../kubernetes/api/names';
import { nameOf, type Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import { show } from '../../../text/wording';
import {
  before,
  between,
  checkedSince,
  containerSites,
  dnsLabel,
  dnsSubdomain,
  each,
  exactlyOne,
  fieldValue,
  forbidden,
  gated,
  has,
  ifPresent,
  ignored,
  ipAddress,
  is,
  itemsAt,
  keyOfFields,
  labels,
  lacks,
  MAX_INT32,
  maxItems,
  named,
  notEmptyIfSet,
  oncePerPod,
  oneOf,
  qualifiedName,
  required,
  requireDistinct,
  since,
  siteAt,
  trimmed,
  uncertain,
  uniqueBy,
  unless,
  variantOf,
  when,
  withOptionalFinalDot,
  type Constraint,
  type TypeTable,
  type Validator,
} from '../constraints';
import { annotations } from './metadata';
import { podAnnotations } from './pod-annotations';

const LONGEST_SEARCH_LIST = 2048;

const distinctContainers: Constraint = (podSpec, validator) => {
  if (podSpec.node.field('containers')?.items.length === 1 && !podSpec.node.field('initContainers')) return;
  const keyOf = (container: Node) => keyOfFields(container, ['name']);
  requireDistinct(containerSites(podSpec), keyOf, 'the names of containers', validator, 'name');
};

/** Containers run side by side, but init containers one at a time. */
const distinctHostPorts: Constraint = (podSpec, validator) => {
  // In the host's network, a Pod's host ports default to its container ports.
  const isDefaulted = podSpec.node.get('hostNetwork')?.boolean === true && validator.resource.kind === 'Pod';
  const keyOf = (port: Node) => {
    const [hostPort, protocol, hostIP] = ['hostPort', 'protocol', 'hostIP'].map((name) => fieldValue(port, name));
    if (hostPort === undefined || protocol === undefined || hostIP === undefined) return undefined;
    const taken = hostPort || (isDefaulted && port.get('containerPort')?.number);
    return taken ? `${protocol || 'TCP'} ${hostIP} ${taken}` : undefined;
  };
  const portsOf = (container: Site) => itemsAt(container, 'ports');
  const together = itemsAt(podSpec, 'containers').flatMap(portsOf);
  for (const ports of [together, ...itemsAt(podSpec, 'initContainers').map(portsOf)]) {
    requireDistinct(ports, keyOf, 'the host ports of a pod', validator, 'hostPort');
  }
};

function hostPortIsContainerPort(port: Site, validator: Validator): void {
  const [hostPort, containerPort] = [siteAt(port, 'hostPort'), port.node.get('containerPort')];
  if (!hostPort?.node.number || !containerPort?.number || hostPort.node.number === containerPort.number) return;
  validator.refuseValue('conflict', hostPort, `"hostPort" must match "containerPort" (${show(containerPort)})`);
}

const searchListFits: Constraint = (site, validator) => {
  const { length } = site.node.items.map(({ string }) => string ?? '').join(' ');
  if (length <= LONGEST_SEARCH_LIST) return;
  const demand = `${nameOf(site)} must not have more than ${LONGEST_SEARCH_LIST} characters`;
  validator.refuse('value', site, demand, { found: `not ${length}` });
};

const trimmedInTemplate = uncertain('The template passes, but its pods are refused.', trimmed);
const trimmedImage: Constraint = (site, validator) =>
  (validator.resource.kind === 'Pod' ? trimmed : trimmedInTemplate)(site, validator);

const withUnderscores = withOptionalFinalDot(
  variantOf(forms.dnsSubdomain, (domain) => domain.replace(/(?<=^|\.)_(?=[a-z\d])/g, '').replaceAll('_', '-')),
);
const searchDomain = [
  unless(['.'], named(withUnderscores)),
  before('1.33', named(withOptionalFinalDot(forms.dnsSubdomain))),
];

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
      preemptionPolicy: notEmptyIfSet,
      priorityClassName: dnsSubdomain,
      resourceClaims: [uniqueBy('name'), checkedSince('1.34')],
      runtimeClassName: [notEmptyIfSet, dnsSubdomain],
      schedulingGates: uniqueBy('name'),
      serviceAccountName: dnsSubdomain,
      subdomain: dnsLabel,
      volumes: uniqueBy('name'),
    },
    distinctContainers,
    ifPresent(['hostNetwork'], oncePerPod(distinctHostPorts)),
    when(lacks('serviceAccountName'), { serviceAccount: dnsSubdomain }),
    when(is('dnsPolicy', 'None'), { dnsConfig: [required, { nameservers: required }] }),
    when(is('hostNetwork', true), { containers: each({ ports: each(hostPortIsContainerPort) }) }),
  ],
  'core.v1.Container': { image: trimmedImage },
  'core.v1.ContainerPort': { hostPort: oncePerPod(distinctHostPorts) },
  'core.v1.PodDNSConfig': {
    nameservers: [maxItems(3), each(ipAddress)],
    options: each({ name: required }),
    searches: [maxItems(32), searchListFits, each(searchDomain)],
  },
  'core.v1.HostAlias': { ip: [required, ipAddress], hostnames: each(dnsSubdomain) },
  'core.v1.PodReadinessGate': { conditionType: qualifiedName },
  'core.v1.PodSchedulingGate': { name: qualifiedName },
  'core.v1.PodResourceClaim': [
    {
      name: dnsLabel,
      resourceClaimName: [notEmptyIfSet, dnsSubdomain],
      resourceClaimTemplateName: [notEmptyIfSet, dnsSubdomain],
    },
    since('1.31', exactlyOne('resourceClaimName', 'resourceClaimTemplateName')),
  ],
};
