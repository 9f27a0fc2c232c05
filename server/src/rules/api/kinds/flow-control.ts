import {
  atLeastOne,
  before,
  between,
  dnsLabel,
  dnsSubdomain,
  each,
  forbidden,
  is,
  isNot,
  matching,
  notNegative,
  numberOf,
  oneOf,
  positive,
  required,
  siteAt,
  standsAlone,
  union,
  unless,
  unlessZero,
  UNSET,
  when,
  type Constraint,
  type Spec,
  type TypeTable,
} from '../constraints';

const VERBS = ['get', 'list', 'create', 'update', 'delete', 'deletecollection', 'patch', 'watch', 'proxy', '*'];
const MAX_ENTROPY_BITS = 60;

const orAll = (constraint: Constraint) => unless(['*'], constraint);
const verbs: Spec = [standsAlone('*'), each(oneOf(...VERBS))];

/** Shuffle sharding deals each flow a hand of queues from one 60-bit hash. */
const handsCanBeDealt: Constraint = (queuing, validator) => {
  const [queues, handSize] = [numberOf(queuing.node, 'queues', 0), numberOf(queuing.node, 'handSize', 0)];
  if (queues === undefined || handSize === undefined || queues < 0) return;
  const [deck, hand] = [queues || 64, handSize || 8];
  if (hand <= deck && Math.ceil(Math.log2(deck) * hand) <= MAX_ENTROPY_BITS) return;
  const site = siteAt(queuing, 'handSize') ?? siteAt(queuing, 'queues')!;
  const demand = `"handSize" (${hand}) must not exceed "queues" (${deck}), nor need more than ${MAX_ENTROPY_BITS} bits to deal`;
  validator.refuse('conflict', site, demand);
};

const nonResourceUrl = matching(
  /^(?!.*\/\/)(\/[^ *]*)?(\/\*|(?<=.))$/,
  'be a path with no spaces or "//", and with "*" only as its last segment',
);

const shares = { nominalConcurrencyShares: notNegative, lendablePercent: between(0, 100) };

export const flowControlTypes: TypeTable = {
  'flowcontrol.v1.FlowSchema': [
    { spec: required },
    when(isNot('metadata.name', 'exempt'), { spec: { matchingPrecedence: unlessZero(between(2, 10_000)) } }),
  ],
  'flowcontrol.v1.FlowDistinguisherMethod': { type: oneOf('ByUser', 'ByNamespace') },
  'flowcontrol.v1.PriorityLevelConfigurationReference': { name: dnsSubdomain },
  'flowcontrol.v1.PolicyRulesWithSubjects': atLeastOne('resourceRules', 'nonResourceRules'),
  'flowcontrol.v1.Subject': union('kind', { ServiceAccount: 'serviceAccount', User: 'user', Group: 'group' }),
  'flowcontrol.v1.ServiceAccountSubject': { name: orAll(dnsSubdomain), namespace: dnsLabel },
  'flowcontrol.v1.ResourcePolicyRule': [
    {
      verbs,
      apiGroups: standsAlone('*'),
      resources: standsAlone('*'),
      namespaces: [standsAlone('*'), each(orAll(dnsLabel))],
    },
    when(is('clusterScope', UNSET, false), { namespaces: required }),
  ],
  'flowcontrol.v1.NonResourcePolicyRule': { verbs, nonResourceURLs: [standsAlone('*'), each(orAll(nonResourceUrl))] },
  'flowcontrol.v1.PriorityLevelConfiguration': [
    { spec: required },
    when(is('metadata.name', 'exempt'), { spec: { type: oneOf('Exempt') } }),
    when(isNot('metadata.name', 'exempt'), { spec: { type: oneOf('Limited') } }),
  ],
  'flowcontrol.v1.PriorityLevelConfigurationSpec': [
    when(is('type', 'Limited'), { limited: required, exempt: forbidden }),
    when(is('type', 'Exempt'), { limited: forbidden }),
  ],
  'flowcontrol.v1.LimitedPriorityLevelConfiguration': [
    shares,
    { limitResponse: required, borrowingLimitPercent: notNegative, nominalConcurrencyShares: before('1.30', positive) },
  ],
  'flowcontrol.v1.ExemptPriorityLevelConfiguration': shares,
  'flowcontrol.v1.LimitResponse': [
    { type: oneOf('Queue', 'Reject') },
    when(is('type', 'Queue'), { queuing: required }),
    when(is('type', 'Reject'), { queuing: forbidden }),
  ],
  'flowcontrol.v1.QueuingConfiguration': [
    { queues: between(0, 10_000_000), handSize: notNegative, queueLengthLimit: notNegative },
    handsCanBeDealt,
  ],
};
