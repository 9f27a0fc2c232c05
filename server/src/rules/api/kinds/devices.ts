// Dynamic resource allocation.
import * as forms from '../../../kubernetes/api/names';
import type { NameForm } from '../../../kubernetes/api/names';
import {
  alike,
  atLeastOne,
  atMostItems,
  atMostOne,
  csiDriverName,
  demandDeclared,
  dnsLabel,
  dnsSubdomain,
  each,
  enclosing,
  exactlyOne,
  filled,
  forbidden,
  gated,
  is,
  keysNamed,
  longest,
  matching,
  must,
  named,
  notEmpty,
  notEmptyMap,
  notNegative,
  oneOf,
  optional,
  positive,
  required,
  siteAt,
  unique,
  uniqueBy,
  unlessZero,
  when,
  type Constraint,
  type Spec,
  type TypeTable,
} from '../vocabulary';
import { templateMetadata } from './volumes';

const MAX_ENTRIES = 32;
const MAX_PARAMETER_BYTES = 10 * 1024;
const SEMANTIC_VERSION = /^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[\da-z-]+(\.[\da-z-]+)*)?(\+[\da-z-]+(\.[\da-z-]+)*)?$/i;

const attributeName: NameForm = {
  title: 'a C identifier, with or without a domain and "/" before it',
  fault(text) {
    const [name = '', domain, ...more] = text.split('/').reverse();
    if (more.length > 0) return undefined;
    if (!/^[A-Za-z_]\w{0,31}$/.test(name))
      return 'the identifier must have up to 32 letters, digits and "_", and not start with a digit';
    if (domain === undefined) return undefined;
    return domain.length > 63
      ? 'the domain has more than 63 characters'
      : forms.dnsSubdomain.fault(domain.toLowerCase());
  },
};

const namesARequest: Constraint = (site, judge) => {
  const claim = enclosing(site, 'resource.v1.DeviceClaim')?.node;
  if (!claim || claim.holdsUnknown) return;
  const names = claim.select('requests[]').flatMap((request) => {
    const name = request.get('name')?.text ?? '';
    return [name, ...request.select('firstAvailable[].name').map(({ text }) => `${name}/${text}`)];
  });
  demandDeclared(site, new Set(names), 'request', judge);
};

const parametersAreAnObject: Constraint = (configuration, judge) => {
  const site = siteAt(configuration, 'parameters');
  if (
    !site ||
    site.node.holdsUnknown ||
    (site.node.kind === 'map' && Buffer.byteLength(JSON.stringify(site.node)) <= MAX_PARAMETER_BYTES)
  )
    return;
  judge.refuse('value', site, `"parameters" must be a mapping of at most ${MAX_PARAMETER_BYTES} bytes as JSON`);
};

const few = atMostItems(MAX_ENTRIES);
const requestNames = [few, unique, each(notEmpty, namesARequest)];
const request: Spec = [
  {
    deviceClassName: dnsSubdomain,
    selectors: few,
    allocationMode: oneOf('ExactCount', 'All'),
    count: notNegative,
    tolerations: gated,
    capacity: gated,
  },
  when(is('allocationMode', 'All'), { count: unlessZero(forbidden) }),
];

export const deviceTypes: TypeTable = {
  ...alike(['resource.v1.DeviceClass', 'resource.v1.ResourceClaim', 'resource.v1.ResourceClaimTemplate'], {
    spec: optional,
  }),
  'resource.v1.DeviceClassSpec': { selectors: few, config: [few, each({ opaque: required })] },
  'resource.v1.DeviceSelector': { cel: required },
  'resource.v1.OpaqueDeviceConfiguration': [{ driver: csiDriverName }, parametersAreAnObject],
  'resource.v1.ResourceClaimTemplateSpec': { metadata: templateMetadata, spec: optional },
  'resource.v1.DeviceClaim': { requests: [few, uniqueBy('name')], constraints: few, config: few },
  'resource.v1.DeviceRequest': [
    { name: dnsLabel, firstAvailable: [atMostItems(8), uniqueBy('name')] },
    exactlyOne('exactly', 'firstAvailable'),
  ],
  'resource.v1.ExactDeviceRequest': request,
  'resource.v1.DeviceSubRequest': [request, { name: dnsLabel }],
  'resource.v1.DeviceConstraint': [
    { requests: requestNames, matchAttribute: [named(attributeName), matching(/\//, 'include a domain')] },
    atLeastOne('matchAttribute', 'distinctAttribute'),
  ],
  'resource.v1.DeviceClaimConfiguration': { requests: requestNames, opaque: required },
  'resource.v1.ResourceSlice': [],
  'resource.v1.ResourceSliceSpec': [
    {
      driver: csiDriverName,
      nodeName: [filled, dnsSubdomain],
      devices: [atMostItems(128), uniqueBy('name')],
      sharedCounters: gated,
    },
    { nodeSelector: { nodeSelectorTerms: atMostItems(1) } },
    atLeastOne('nodeName', 'nodeSelector', 'allNodes', 'perDeviceNodeSelection'),
    atMostOne('nodeName', 'nodeSelector', 'allNodes'),
    when(is('allNodes', false), { allNodes: forbidden }),
  ],
  'resource.v1.ResourcePool': {
    name: [
      longest(253),
      must(
        'be DNS subdomains between slashes',
        (name) => name.split('/').every((part) => !forms.dnsSubdomain.fault(part)),
        undefined,
        'name',
      ),
    ],
    generation: [optional, notNegative],
    resourceSliceCount: positive,
  },
  'resource.v1.Device': {
    name: dnsLabel,
    attributes: keysNamed(attributeName),
    capacity: keysNamed(attributeName),
    ...alike(['consumesCounters', 'nodeSelector', 'taints'], gated),
  },
  'resource.v1.DeviceAttribute': [
    atMostOne('bool', 'int', 'string', 'version'),
    notEmptyMap,
    { string: longest(64), version: [filled, longest(64), matching(SEMANTIC_VERSION, 'be a semantic version')] },
  ],
  'resource.v1.DeviceCapacity': { value: optional, requestPolicy: gated },
};
