// Tolerations, affinity and topology spread.
import type { Site } from '../../../schema/walk';
import { show } from '../../../text/wording';
import {
  before,
  between,
  checkedSince,
  dnsLabel,
  each,
  forbidden,
  has,
  is,
  itemsAt,
  labelValue,
  lacks,
  membersOf,
  notEmptyIfSet,
  oneOf,
  optional,
  positive,
  qualifiedName,
  required,
  since,
  siteAt,
  uniqueBy,
  UNSET,
  when,
  type Constraint,
  type TypeTable,
  type Validator,
} from '../constraints';

const weight = between(1, 100);

function refuseKeys(
  keys: readonly Site[],
  isTaken: (key: string) => boolean,
  where: string,
  validator: Validator,
): void {
  for (const site of keys) {
    const key = site.node.string;
    if (key !== undefined && isTaken(key))
      validator.refuse('conflict', site, `${show(site.node)} may not exist in both "matchLabelKeys" and ${where}`);
  }
}

function usesOf(key: string, { node }: Site): number {
  const inExpressions = node
    .select('labelSelector.matchExpressions[].key')
    .filter(({ string }) => string === key).length;
  return inExpressions + Number(node.at('labelSelector', 'matchLabels', key) !== undefined);
}

const keysAreNotInSelector: Constraint = (term, validator) => {
  refuseKeys(itemsAt(term, 'matchLabelKeys'), (key) => usesOf(key, term) > 0, '"labelSelector"', validator);
};

/** In a Pod the server first adds a requirement for each key that the pod has as a label, and then counts. */
const keysAreUsedOnce: Constraint = (term, validator) => {
  const keys = itemsAt(term, 'matchLabelKeys');
  const ownLabels = validator.resource.kind === 'Pod' ? validator.resource.root.at('metadata', 'labels') : undefined;
  const merged = (key: string) => (ownLabels?.get(key) ? keys.filter(({ node }) => node.string === key).length : 0);
  refuseKeys(keys, (key) => usesOf(key, term) + merged(key) > 1, '"labelSelector"', validator);
};

const keysDoNotContradict: Constraint = (term, validator) => {
  const mismatched = membersOf(siteAt(term, 'mismatchLabelKeys')).map(({ node }) => node.string);
  refuseKeys(itemsAt(term, 'matchLabelKeys'), (key) => mismatched.includes(key), '"mismatchLabelKeys"', validator);
};

export const schedulingTypes: TypeTable = {
  'core.v1.PodSpec': { topologySpreadConstraints: uniqueBy('topologyKey', 'whenUnsatisfiable') },
  'core.v1.Toleration': [
    { key: qualifiedName },
    when(lacks('key'), { operator: [required, oneOf('Exists')] }),
    when(has('tolerationSeconds'), { effect: [required, oneOf('NoExecute')] }),
    when(is('operator', UNSET, 'Equal'), { value: labelValue }),
    when(is('operator', 'Exists'), { value: forbidden }),
  ],
  'core.v1.PreferredSchedulingTerm': { weight, preference: optional },
  'core.v1.WeightedPodAffinityTerm': { weight },
  'core.v1.PodAffinityTerm': [
    {
      topologyKey: qualifiedName,
      namespaces: each(dnsLabel),
      matchLabelKeys: [each(qualifiedName), checkedSince('1.31')],
      mismatchLabelKeys: [each(qualifiedName), checkedSince('1.31')],
    },
    when(lacks('labelSelector'), { matchLabelKeys: forbidden, mismatchLabelKeys: forbidden }),
    keysAreUsedOnce,
    keysDoNotContradict,
  ],
  'core.v1.TopologySpreadConstraint': [
    {
      maxSkew: positive,
      minDomains: positive,
      matchLabelKeys: each(qualifiedName),
      nodeAffinityPolicy: notEmptyIfSet,
      nodeTaintsPolicy: notEmptyIfSet,
    },
    when(is('whenUnsatisfiable', 'ScheduleAnyway'), { minDomains: forbidden }),
    when(lacks('labelSelector'), { matchLabelKeys: forbidden }),
    before('1.34', keysAreNotInSelector),
    since('1.34', keysAreUsedOnce),
  ],
};
