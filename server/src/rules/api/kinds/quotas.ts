// ResourceQuotas and LimitRanges.
import { qualifiedName as qualifiedForm, type NameForm } from '../../../kubernetes/api/names';
import { UNIT } from '../../../values/quantity';
import type { Site } from '../../../schema/walk';
import { quote, show } from '../../../text/wording';
import {
  amountOf,
  each,
  fieldValueAt,
  forbidden,
  is,
  isNot,
  itemsAt,
  keysNamed,
  membersOf,
  notTogether,
  oneOf,
  optional,
  qualifiedName,
  requireChoice,
  sameFor,
  siteAt,
  uniqueBy,
  UNSET,
  when,
  type Constraint,
  type TypeTable,
  type Validator,
} from '../constraints';
import { canOvercommit, containerResourceName, COUNTED, requireNoMore, resourceAmount } from './resources';
import { valuesSuitOperator } from './selectors';

const OF_PODS = /^(pods|((requests|limits)\.)?(cpu|memory))$/;
const OF_CLAIMS = /^(persistentvolumeclaims|requests\.storage)$/;
const OF_NODES = /^((requests\.)?hugepages-.*|((requests|limits)\.)?ephemeral-storage)$/;
const FLAG_SCOPES = ['Terminating', 'NotTerminating', 'BestEffort', 'NotBestEffort', 'CrossNamespacePodAffinity'];
const SCOPES = [...FLAG_SCOPES, 'PriorityClass', 'VolumeAttributesClass'];
const OPPOSITES = [
  ['Terminating', 'NotTerminating'],
  ['BestEffort', 'NotBestEffort'],
] as const;
const BOUNDS = ['min', 'defaultRequest', 'default', 'max'];
const LIMIT_TYPES = ['Container', 'Pod', 'PersistentVolumeClaim'];

const isStandard = (name: string) => [OF_PODS, OF_CLAIMS, OF_NODES, COUNTED].some((names) => names.test(name));

function standardOrQualified(title: string, isKnown: (name: string) => boolean): NameForm {
  return {
    title,
    fault: (name) =>
      qualifiedForm.fault(name) ??
      (name.includes('/') || isKnown(name) ? undefined : 'any other must be fully qualified, with a "/"'),
  };
}

function resourcesOfScope(scope: string): RegExp {
  if (scope === 'BestEffort') return /^pods$/;
  return scope === 'VolumeAttributesClass' ? OF_CLAIMS : OF_PODS;
}

const scopesSuitResources: Constraint = (spec, validator) => {
  const selected = itemsAt(spec, 'scopeSelector', 'matchExpressions').flatMap(
    (requirement) => siteAt(requirement, 'scopeName') ?? [],
  );
  const resources = membersOf(siteAt(spec, 'hard'))
    .map(({ node }) => node.name!)
    .filter(isStandard);
  for (const site of [...itemsAt(spec, 'scopes'), ...selected]) {
    const name = site.node.string ?? '';
    if (!SCOPES.includes(name)) continue;
    const other = resources.find((resource) => !resourcesOfScope(name).test(resource));
    if (other)
      validator.refuse('conflict', site, `the scope ${name} cannot be applied to the resource ${quote(other)}`);
  }
  for (const pair of OPPOSITES) {
    const [one, other] = pair.map((name) => selected.find(({ node }) => node.string === name));
    if (one && other) validator.refuse('conflict', other, `${pair.join(' and ')} are conflicting scopes`);
  }
};

const limitType: Constraint = (site, validator) =>
  site.node.text.includes('/') ? qualifiedName(site, validator) : requireChoice(site, LIMIT_TYPES, validator);

const boundsInOrder: Constraint = (limit, validator) => {
  for (const [index, lower] of BOUNDS.entries()) {
    for (const site of membersOf(siteAt(limit, lower))) {
      for (const upper of BOUNDS.slice(index + 1))
        requireNoMore(site, limit.node.at(upper, site.node.name!), `the "${upper}" value`, validator);
    }
  }
  for (const site of membersOf(siteAt(limit, 'defaultRequest'))) checkFixedAmount(site, limit, validator);
  for (const site of membersOf(siteAt(limit, 'maxLimitRequestRatio'))) checkRatio(site, limit, validator);
};

/** A container's default limit is its maximum, unless it is written. */
function checkFixedAmount(request: Site, { node }: Site, validator: Validator): void {
  const name = request.node.name!;
  const limit =
    node.at('default', name) ?? (node.get('type')?.string === 'Container' ? node.at('max', name) : undefined);
  const [requested, allowed] = [amountOf(request.node), amountOf(limit)];
  if (canOvercommit(name) || requested === undefined || allowed === undefined || requested === allowed) return;
  const demand = `the default request for ${quote(name)} must equal its default limit of ${show(limit!)}`;
  validator.refuse('resources', request, demand);
}

function checkRatio(site: Site, { node }: Site, validator: Validator): void {
  const ratio = amountOf(site.node);
  const [least, most] = ['min', 'max'].map((bound) => amountOf(node.at(bound, site.node.name!)));
  if (ratio === undefined) return;
  if (ratio < UNIT) validator.refuse('resources', site, `the ratio ${show(site.node)} must not be less than 1`);
  else if (least && most !== undefined && ratio > (most * UNIT) / least) {
    validator.refuse('resources', site, `the ratio ${show(site.node)} must not be greater than max/min`);
  }
}

const boundsStorage: Constraint = (limit, validator) => {
  if (['min', 'max'].every((bound) => fieldValueAt(limit.node, bound, 'storage') === UNSET)) {
    validator.refuse('missing', limit, 'a "min" or "max" for storage is needed');
  }
};

const namesIn = (form: NameForm) => sameFor([...BOUNDS, 'maxLimitRequestRatio'], keysNamed(form));

export const quotaTypes: TypeTable = {
  'core.v1.ResourceQuota': [],
  'core.v1.ResourceQuotaSpec': [
    {
      hard: [keysNamed(standardOrQualified('a standard resource for quota', isStandard)), each(resourceAmount)],
      scopes: [each(oneOf(...SCOPES)), OPPOSITES.map(([one, other]) => notTogether(one, other))],
    },
    scopesSuitResources,
  ],
  'core.v1.ScopedResourceSelectorRequirement': [
    valuesSuitOperator,
    when(is('scopeName', ...FLAG_SCOPES), { operator: oneOf('Exists') }),
  ],
  'core.v1.LimitRange': [],
  'core.v1.LimitRangeSpec': { limits: [optional, uniqueBy('type')] },
  'core.v1.LimitRangeItem': [
    { type: limitType },
    boundsInOrder,
    when(is('type', 'Container', 'Pod'), namesIn(containerResourceName)),
    when(
      isNot('type', 'Container', 'Pod'),
      namesIn(standardOrQualified('a standard resource type', (name) => name === 'storage' || isStandard(name))),
    ),
    when(is('type', 'Pod'), { default: each(forbidden), defaultRequest: each(forbidden) }),
    when(is('type', 'PersistentVolumeClaim'), boundsStorage),
  ],
};
