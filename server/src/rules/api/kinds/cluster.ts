// Namespaces, nodes, classes, leases, signing requests and events.
import { KEY_USAGES } from '../../../kubernetes/tls/key-usages';
import * as forms from '../../../kubernetes/api/names';
import { decodeBase64 } from '../../../values/base64';
import type { Node } from '../../../text/tree';
import {
  atLeast,
  atMost,
  cidr,
  dnsLabel,
  dnsSubdomain,
  each,
  fieldValue,
  fieldValueAt,
  forbidden,
  has,
  ignored,
  labels,
  labelValue,
  matching,
  maxLength,
  named,
  notEmptyIfSet,
  notNegative,
  numberOf,
  oneOf,
  onePerFamily,
  optional,
  positive,
  qualifiedName,
  required,
  sameFor,
  siteAt,
  unchecked,
  unique,
  uniqueBy,
  uniqueByKey,
  unlessZero,
  when,
  type Constraint,
  type TypeTable,
} from '../constraints';
import { finalizerName } from './metadata';
import { jsonList } from './pod-annotations';
import { overhead, resourceAmount } from './resources';

const SYSTEM_PRIORITIES = new Map([
  ['system-cluster-critical', 2_000_000_000],
  ['system-node-critical', 2_000_001_000],
]);
const HIGHEST_USER_PRIORITY = 1_000_000_000;

const leavesSystemPrioritiesAlone: Constraint = (priorityClass, validator) => {
  const [name, value] = [siteAt(priorityClass, 'metadata', 'name'), siteAt(priorityClass, 'value')];
  const text = name?.node.string;
  if (!name || text === undefined) return;
  if (!text.startsWith('system-')) return value && atMost(HIGHEST_USER_PRIORITY)(value, validator);
  const reserved = SYSTEM_PRIORITIES.get(text);
  const differs = (numberOf(priorityClass.node, 'value', 0) ?? reserved) !== reserved;
  if (reserved === undefined || differs || priorityClass.node.get('globalDefault')?.boolean) {
    validator.refuse('name', name, 'priority class names with the "system-" prefix are reserved for system use');
  }
};

const POD_SECURITY_LABEL = /^pod-security\.kubernetes\.io\/(?:enforce|audit|warn)(-version)?$/;
const securityLevel = oneOf('privileged', 'baseline', 'restricted');
const securityVersion = matching(/^(latest|v1\.(0|[1-9]\d*))$/, 'be "latest" or a release such as "v1.33"');

/** Pod Security admission is on in every cluster by default, and refuses labels that it cannot read. */
const podSecurityLabel: Constraint = (site, validator) => {
  const [label, version] = POD_SECURITY_LABEL.exec(site.node.name ?? '') ?? [];
  if (label) (version ? securityVersion : securityLevel)(site, validator);
};

/** Where the two disagree, the server takes `podCIDR` and drops the list. */
const singleRangeWins: Constraint = (spec, validator) => {
  const [single, list] = [spec.node.get('podCIDR'), siteAt(spec, 'podCIDRs')];
  if (single?.text && list && list.node.items[0]?.text !== single.text) unchecked(list, validator);
};

/** How long a toleration lasts makes no difference. */
function keyOfToleration(toleration: Node): string | undefined {
  if (toleration.holdsUnknown) return undefined;
  return JSON.stringify(['key', 'operator', 'value', 'effect'].map((name) => fieldValue(toleration, name)));
}

const signerName = named({
  title: 'a fully qualified domain and path such as "example.com/signer-name"',
  fault(text) {
    const [domain = '', path, ...more] = text.split('/');
    if (path === undefined || more.length > 0) return 'it must have one "/"';
    if (text === 'kubernetes.io/legacy-unknown') return 'that signer is not allowed in this API version';
    const faults = [
      ...domain.split('.').map((label) => forms.dnsLabel.fault(label)),
      ...path.split('.').map((part) => forms.dnsSubdomain.fault(part)),
    ];
    return faults.find(Boolean) ?? (domain.includes('.') ? undefined : 'its domain must have at least two segments');
  },
});

const signingRequest: Constraint = (site, validator) => {
  const pem = decodeBase64(site.node.string ?? '!')?.toString();
  if (pem === undefined || /^-----BEGIN (.*)-----/m.exec(pem)?.[1] === 'CERTIFICATE REQUEST') return;
  validator.refuse('value', site, '"request" must be base64 of a PEM block of the type CERTIFICATE REQUEST', {
    at: site.node.key,
  });
};

/** An event about a cluster-wide object belongs in the default namespace. */
function inNamespaceOf(field: string, isNewStyle: (event: Node) => boolean): Constraint {
  return (event, validator) => {
    const [own, subject] = [validator.resource.namespace, fieldValueAt(event.node, field, 'namespace')];
    if (own === undefined || subject === undefined) return;
    const isSound = isNewStyle(event.node)
      ? subject !== '' || own === 'default' || own === 'kube-system'
      : (subject || 'default') === own;
    if (isSound) return;
    const site = siteAt(event, field, 'namespace') ?? siteAt(event, 'metadata', 'namespace')!;
    validator.refuse('conflict', site, `the namespace of "${field}" must match the event's`);
  };
}

const shortText = [required, maxLength(128)];

export const clusterTypes: TypeTable = {
  'core.v1.Namespace': {
    // The server overwrites the label with the name.
    metadata: { labels: [each(podSecurityLabel), { 'kubernetes.io/metadata.name': ignored }] },
    spec: { finalizers: each(finalizerName) },
  },
  'core.v1.Node': { metadata: { annotations: { 'scheduler.alpha.kubernetes.io/taints': jsonList } } },
  'core.v1.NodeStatus': [
    sameFor(['capacity', 'allocatable'], each(resourceAmount)),
    sameFor(['addresses', 'conditions', 'config', 'daemonEndpoints', 'nodeInfo', 'phase', 'volumesAttached'], ignored),
  ],
  'core.v1.NodeSpec': [
    { podCIDR: cidr, podCIDRs: [each(cidr), onePerFamily], taints: uniqueBy('key', 'effect'), configSource: ignored },
    singleRangeWins,
  ],
  'core.v1.Taint': { key: qualifiedName, value: labelValue },
  'scheduling.v1.PriorityClass': [{ value: optional, preemptionPolicy: notEmptyIfSet }, leavesSystemPrioritiesAlone],
  'node.v1.RuntimeClass': { handler: dnsLabel, overhead: { podFixed: overhead } },
  'node.v1.Scheduling': {
    nodeSelector: labels,
    tolerations: uniqueByKey(keyOfToleration, 'the items of "tolerations"'),
  },
  'coordination.v1.Lease': { spec: { leaseDurationSeconds: positive, leaseTransitions: notNegative } },
  'certificates.v1.CertificateSigningRequest': {
    spec: {
      request: signingRequest,
      signerName,
      expirationSeconds: atLeast(600),
      usages: [required, unique, each(oneOf(...KEY_USAGES))],
    },
  },
  'core.v1.Event': [
    { involvedObject: optional },
    inNamespaceOf('involvedObject', (event) => event.get('eventTime') !== undefined),
    when(has('eventTime'), {
      ...sameFor(['action', 'reason', 'reportingInstance'], shortText),
      reportingComponent: [required, qualifiedName],
      message: maxLength(1024),
    }),
  ],
  'events.v1.Event': [
    sameFor(['action', 'reason', 'reportingInstance'], shortText),
    {
      metadata: { name: dnsSubdomain },
      type: [required, oneOf('Normal', 'Warning')],
      reportingController: [required, qualifiedName],
    },
    { note: maxLength(1024), series: { count: atLeast(2) }, deprecatedSource: each(forbidden) },
    sameFor(['deprecatedCount', 'deprecatedFirstTimestamp', 'deprecatedLastTimestamp'], unlessZero(forbidden)),
    inNamespaceOf('regarding', () => true),
  ],
};
