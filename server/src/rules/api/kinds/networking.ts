// Ingresses, network policies and the cluster's address ranges.
import * as forms from '../../../kubernetes/api/names';
import { contains } from '../../../values/addresses';
import { show } from '../../../text/wording';
import {
  absolutePath,
  atLeastOne,
  atMostOne,
  before,
  canonicalAddress,
  canonicalCidr,
  cidr,
  dns1035Label,
  dnsLabel,
  dnsSubdomain,
  domainPrefixedPath,
  each,
  exactlyOne,
  fieldValue,
  forbidden,
  is,
  itemsAt,
  lacks,
  maxItems,
  maxLength,
  must,
  named,
  notEmptyIfSet,
  oneOf,
  onePerFamily,
  optional,
  pathSegment,
  portName,
  portNumber,
  portNumberOrName,
  readAddress,
  readCidr,
  refusePair,
  required,
  requiredWithFixes,
  siteAt,
  unlessZero,
  UNSET,
  variantOf,
  when,
  type Constraint,
  type TypeTable,
} from '../constraints';
import { requireAgreement } from './metadata';

const host = named(
  variantOf(
    forms.dnsSubdomain,
    (name) => name.replace(/^\*(?=\.)/, 'a'),
    'a lowercase RFC 1123 subdomain, with or without "*." before it',
  ),
);
const plainPath = must(
  'not contain "//", "%2f", or "." or ".." as a segment',
  (path) => !/\/\/|%2f|\/\.\.?(\/|$)/i.test(path),
);
const resourceReference = { apiGroup: [notEmptyIfSet, dnsSubdomain], kind: pathSegment, name: pathSegment };

const classesAgree: Constraint = (ingress, validator) => {
  const annotation = siteAt(ingress, 'metadata', 'annotations', 'kubernetes.io/ingress.class');
  requireAgreement(annotation, ingress.node.at('spec', 'ingressClassName'), validator);
};

const saysHowToMatch = requiredWithFixes('pathType', (path) =>
  path.get('path')?.string ? ['Prefix', 'ImplementationSpecific'] : ['ImplementationSpecific'],
);

const nameOrNumber: Constraint = (port, validator) => {
  const [name, number] = [fieldValue(port.node, 'name'), fieldValue(port.node, 'number')];
  if (name && number) refusePair(siteAt(port, 'number')!, port.node.get('name')!, validator);
  else if (name === UNSET && number === 0) portNumber(siteAt(port, 'number')!, validator);
};

const rangeIsSound: Constraint = (range, validator) => {
  const [start, end] = [range.node.get('port'), siteAt(range, 'endPort')];
  if (!start || end?.node.number === undefined) return;
  if (start.string !== undefined)
    validator.refuse('conflict', end, '"endPort" may not be specified when "port" is a name');
  else if (end.node.number < (start.number ?? 0))
    validator.refuse('conflict', end, `"endPort" must be greater than or equal to "port" (${show(start)})`);
};

const exceptionsLieWithin: Constraint = (block, validator) => {
  const range = block.node.get('cidr');
  const whole = readCidr(range?.string);
  for (const site of itemsAt(block, 'except')) {
    const part = readCidr(site.node.string);
    if (!whole || !part || (contains(whole, part) && part.prefix > whole.prefix)) continue;
    validator.refuse('conflict', site, `${show(site.node)} must be a strict subset of "cidr" (${show(range!)})`);
  }
};

export const networkingTypes: TypeTable = {
  'networking.v1.Ingress': [{ spec: required }, classesAgree],
  'networking.v1.IngressSpec': [
    atLeastOne('rules', 'defaultBackend'),
    { ingressClassName: [notEmptyIfSet, dnsSubdomain] },
  ],
  'networking.v1.IngressTLS': { hosts: each(host), secretName: dnsSubdomain },
  'networking.v1.IngressRule': { host: [host, must('be a DNS name, not an IP address', (name) => !readAddress(name))] },
  'networking.v1.HTTPIngressPath': [
    { path: absolutePath, pathType: optional },
    saysHowToMatch,
    when(is('pathType', 'Exact', 'Prefix'), { path: [required, plainPath] }),
  ],
  'networking.v1.IngressBackend': [exactlyOne('service', 'resource'), { resource: resourceReference }],
  'networking.v1.IngressServiceBackend': { name: [dnsLabel, before('1.36', dns1035Label)], port: required },
  'networking.v1.ServiceBackendPort': [
    { name: portName, number: unlessZero(portNumber) },
    atLeastOne('number', 'name'),
    nameOrNumber,
  ],
  'networking.v1.IngressClass': { spec: required },
  'networking.v1.IngressClassSpec': { controller: [required, domainPrefixedPath, maxLength(250)] },
  'networking.v1.IngressClassParametersReference': [
    resourceReference,
    { scope: [notEmptyIfSet, oneOf('Cluster', 'Namespace')] },
    when(is('scope', 'Namespace'), { namespace: [required, dnsLabel] }),
    when(is('scope', UNSET, 'Cluster'), { namespace: [notEmptyIfSet, forbidden] }),
  ],
  'networking.v1.NetworkPolicy': [],
  'networking.v1.NetworkPolicySpec': {
    podSelector: optional,
    policyTypes: [maxItems(2), each(oneOf('Ingress', 'Egress'))],
  },
  'networking.v1.NetworkPolicyPort': [
    { protocol: notEmptyIfSet, port: portNumberOrName, endPort: portNumber },
    when(lacks('port'), { endPort: forbidden }),
    rangeIsSound,
  ],
  'networking.v1.NetworkPolicyPeer': [
    atLeastOne('podSelector', 'namespaceSelector', 'ipBlock'),
    atMostOne('ipBlock', 'podSelector'),
    atMostOne('ipBlock', 'namespaceSelector'),
  ],
  'networking.v1.IPBlock': [{ cidr, except: each(cidr) }, exceptionsLieWithin],
  'networking.v1.ServiceCIDR': { spec: [required, { cidrs: [required, each(canonicalCidr), onePerFamily] }] },
  'networking.v1.IPAddress': { metadata: { name: canonicalAddress }, spec: required },
  'networking.v1.ParentReference': {
    group: dnsSubdomain,
    resource: pathSegment,
    namespace: pathSegment,
    name: pathSegment,
  },
};
