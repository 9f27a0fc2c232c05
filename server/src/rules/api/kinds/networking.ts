// Ingresses, network policies and the cluster's address ranges.
import * as forms from '../../../kubernetes/api/names';
import { contains } from '../../../values/addresses';
import { addField } from '../../../text/edit/edits';
import { show } from '../../../text/wording';
import { unsafeFix } from '../../rule';
import {
  absolutePath,
  atLeastOne,
  atMostItems,
  atMostOne,
  before,
  canonicalAddress,
  canonicalCidr,
  cidr,
  demandFields,
  dns1035Label,
  dnsLabel,
  dnsSubdomain,
  domainPrefixedPath,
  each,
  exactlyOne,
  filled,
  forbidden,
  is,
  itemsAt,
  lacks,
  longest,
  must,
  named,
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
  settingOf,
  siteAt,
  unlessZero,
  UNSET,
  variantOf,
  when,
  type Constraint,
  type TypeTable,
} from '../vocabulary';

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
const resourceReference = { apiGroup: [filled, dnsSubdomain], kind: pathSegment, name: pathSegment };

const classesAgree: Constraint = (ingress, judge) => {
  const [annotation, field] = [
    siteAt(ingress, 'metadata', 'annotations', 'kubernetes.io/ingress.class'),
    ingress.node.at('spec', 'ingressClassName'),
  ];
  if (annotation?.node.string === undefined || field?.string === undefined || annotation.node.string === field.string)
    return;
  judge.refuse(
    'conflict',
    annotation,
    `the annotation must match "ingressClassName" (${show(field)}) when both are specified`,
  );
};

const saysHowToMatch: Constraint = (path, judge) => {
  const { node } = path;
  demandFields(path, ['pathType'], judge, () => {
    const types = node.field('pathType')
      ? []
      : node.get('path')?.string
        ? ['Prefix', 'ImplementationSpecific']
        : ['ImplementationSpecific'];
    return { fix: types.map((type) => unsafeFix(`Add "pathType: ${type}"`, addField(node, 'pathType', type))) };
  });
};

const nameOrNumber: Constraint = (port, judge) => {
  const [name, number] = [settingOf(port.node, 'name'), settingOf(port.node, 'number')];
  if (name && number) refusePair(siteAt(port, 'number')!, port.node.get('name')!, judge);
  else if (name === UNSET && number === 0) portNumber(siteAt(port, 'number')!, judge);
};

const rangeIsSound: Constraint = (range, judge) => {
  const [start, end] = [range.node.get('port'), siteAt(range, 'endPort')];
  if (!start || end?.node.number === undefined) return;
  if (start.string !== undefined) judge.refuse('conflict', end, '"endPort" may not be specified when "port" is a name');
  else if (end.node.number < (start.number ?? 0))
    judge.refuse('conflict', end, `"endPort" must be greater than or equal to "port" (${show(start)})`);
};

const exceptionsLieWithin: Constraint = (block, judge) => {
  const whole = readCidr(block.node.get('cidr')?.string);
  for (const site of itemsAt(block, 'except')) {
    const part = readCidr(site.node.string);
    if (!whole || !part || (contains(whole, part) && part.prefix > whole.prefix)) continue;
    judge.refuse(
      'conflict',
      site,
      `${show(site.node)} must be a strict subset of "cidr" (${show(block.node.get('cidr')!)})`,
    );
  }
};

export const networkingTypes: TypeTable = {
  'networking.v1.Ingress': [{ spec: required }, classesAgree],
  'networking.v1.IngressSpec': [atLeastOne('rules', 'defaultBackend'), { ingressClassName: [filled, dnsSubdomain] }],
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
  'networking.v1.IngressClassSpec': { controller: [required, domainPrefixedPath, longest(250)] },
  'networking.v1.IngressClassParametersReference': [
    resourceReference,
    { scope: [filled, oneOf('Cluster', 'Namespace')] },
    when(is('scope', 'Namespace'), { namespace: [required, dnsLabel] }),
    when(is('scope', UNSET, 'Cluster'), { namespace: [filled, forbidden] }),
  ],
  'networking.v1.NetworkPolicy': [],
  'networking.v1.NetworkPolicySpec': {
    podSelector: optional,
    policyTypes: [atMostItems(2), each(oneOf('Ingress', 'Egress'))],
  },
  'networking.v1.NetworkPolicyPort': [
    { protocol: filled, port: portNumberOrName, endPort: portNumber },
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
