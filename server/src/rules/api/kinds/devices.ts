// Dynamic resource allocation.
import * as forms from '../../../kubernetes/api/names';
import {
  atLeastOne,
  atMostOne,
  csiDriverName,
  dnsLabel,
  dnsSubdomain,
  each,
  enclosing,
  exactlyOne,
  forbidden,
  gated,
  is,
  keysNamed,
  matching,
  maxItems,
  maxLength,
  must,
  named,
  notEmpty,
  notEmptyIfSet,
  notEmptyMap,
  notNegative,
  oneOf,
  optional,
  positive,
  required,
  requireDeclared,
  sameFor,
  siteAt,
  unique,
  uniqueBy,
  unlessZero,
  when,
  type Constraint,
  type Spec,
  type TypeTable,
} from '../constraints';
import { templateMetadata } from './volumes';

const MAX_ENTRIES = 32;
const MAX_PARAMETER_BYTES = 10 * 1024;
const SEMANTIC_VERSION = /^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[\da-z-]+(\.[\da-z-]+)*)?(\+[\da-z-]+(\.[\da-z-]+)*)?$/i;

const attributeName: forms.NameForm = {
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

const namesARequest: Constraint = (site, validator) => {
  const claim = enclosing(site, 'resource.v1.DeviceClaim')?.node;
  if (!claim || claim.holdsUnknown) return;
  const names = claim.select('requests[]').flatMap((request) => {
    const name = request.get('name')?.text ?? '';
    return [name, ...request.select('firstAvailable[].name').map(({ text }) => `${name}/${text}`)];
  });
  requireDeclared(site, new Set(names), 'request', validator);
};

const parametersAreAnObject: Constraint = (configuration, validator) => {
  const site = siteAt(configuration, 'parameters');
  if (!site || site.node.holdsUnknown) return;
  if (site.node.kind === 'map' && Buffer.byteLength(JSON.stringify(site.node)) <= MAX_PARAMETER_BYTES) return;
  validator.refuse('value', site, `"parameters" must be a mapping of at most ${MAX_PARAMETER_BYTES} bytes as JSON`);
};

const poolName = must(
  'be DNS subdomains between slashes',
  (name) => name.split('/').every((part) => forms.hasForm(part, forms.dnsSubdomain)),
  { kind: 'name' },
);

const few = maxItems(MAX_ENTRIES);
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
  ...sameFor(['resource.v1.DeviceClass', 'resource.v1.ResourceClaim', 'resource.v1.ResourceClaimTemplate'], {
    spec: optional,
  }),
  'resource.v1.DeviceClassSpec': { selectors: few, config: [few, each({ opaque: required })] },
  'resource.v1.DeviceSelector': { cel: required },
  'resource.v1.OpaqueDeviceConfiguration': [{ driver: csiDriverName }, parametersAreAnObject],
  'resource.v1.ResourceClaimTemplateSpec': { metadata: templateMetadata, spec: optional },
  'resource.v1.DeviceClaim': { requests: [few, uniqueBy('name')], constraints: few, config: few },
  'resource.v1.DeviceRequest': [
    { name: dnsLabel, firstAvailable: [maxItems(8), uniqueBy('name')] },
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
      nodeName: [notEmptyIfSet, dnsSubdomain],
      devices: [maxItems(128), uniqueBy('name')],
      sharedCounters: gated,
    },
    { nodeSelector: { nodeSelectorTerms: maxItems(1) } },
    atLeastOne('nodeName', 'nodeSelector', 'allNodes', 'perDeviceNodeSelection'),
    atMostOne('nodeName', 'nodeSelector', 'allNodes'),
    when(is('allNodes', false), { allNodes: forbidden }),
  ],
  'resource.v1.ResourcePool': {
    name: [maxLength(253), poolName],
    generation: [optional, notNegative],
    resourceSliceCount: positive,
  },
  'resource.v1.Device': {
    name: dnsLabel,
    attributes: keysNamed(attributeName),
    capacity: keysNamed(attributeName),
    ...sameFor(['consumesCounters', 'nodeSelector', 'taints'], gated),
  },
  'resource.v1.DeviceAttribute': [
    atMostOne('bool', 'int', 'string', 'version'),
    notEmptyMap,
    {
      string: maxLength(64),
      version: [notEmptyIfSet, maxLength(64), matching(SEMANTIC_VERSION, 'be a semantic version')],
    },
  ],
  'resource.v1.DeviceCapacity': { value: optional, requestPolicy: gated },
};
