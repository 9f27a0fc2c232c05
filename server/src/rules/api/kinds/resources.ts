// Requests and limits, of containers and of whole pods.
import { qualifiedName as qualifiedForm, type NameForm } from '../../../kubernetes/api/names';
import { parseQuantity } from '../../../values/quantity';
import { nameOf, type Site } from '../../../schema/walk';
import type { Node } from '../../../text/tree';
import { quote, show } from '../../../text/wording';
import {
  all,
  amountNotNegative,
  amountOf,
  amountWhole,
  checkedSince,
  containerSites,
  declaredNames,
  dnsLabel,
  each,
  fieldValue,
  fieldValueAt,
  forbidden,
  hasKnownKeys,
  is,
  itemsAt,
  keyOfFields,
  keysNamed,
  membersOf,
  podSpecOf,
  requireDeclared,
  requireDistinct,
  siteAt,
  thousandths,
  UNSET,
  when,
  type Constraint,
  type TypeTable,
  type Validator,
} from '../constraints';

/** The objects that a quota can count by these bare names. */
export const COUNTED =
  /^(pods|resourcequotas|services(\.(nodeports|loadbalancers))?|replicationcontrollers|secrets|configmaps|persistentvolumeclaims)$/;

const isCommon = (name: string) => name === 'cpu' || name === 'memory' || name === 'ephemeral-storage';
const isNative = (name: string) => !name.includes('/') || name.includes('kubernetes.io/');
const isHugePages = (name: string): boolean => name.startsWith('hugepages-');
const isExtended = (name: string) =>
  !isNative(name) && !name.startsWith('requests.') && !qualifiedForm.fault(`requests.${name}`);
/** Whether a request may be lower than its limit. */
export const canOvercommit = (name: string): boolean => isNative(name) && !isHugePages(name);

export const containerResourceName: NameForm = {
  title: 'a standard resource for containers',
  fault(name) {
    if (isCommon(name)) return undefined;
    if (!name.includes('/') && !isHugePages(name)) {
      return 'it must be cpu, memory, ephemeral-storage or hugepages-SIZE, or have a domain as "example.com/gpu" does';
    }
    return (
      qualifiedForm.fault(name) ??
      (isNative(name) || isExtended(name) ? undefined : 'it does not follow the extended resource name standard')
    );
  },
};

const podResourceName: NameForm = {
  title: 'a resource of whole pods',
  fault: (name) =>
    name === 'cpu' || name === 'memory' || isHugePages(name) ? undefined : 'it must be cpu, memory or hugepages-SIZE',
};

/** An amount in a map of resources. Devices and objects come only whole. */
export const resourceAmount: Constraint = (site, validator) => {
  const { name = '' } = site.node;
  amountNotNegative(site, validator);
  if (!isCommon(name) && !site.node.hasUnknownName && (COUNTED.test(name) || isExtended(name)))
    amountWhole(site, validator);
};

const wholePages: Constraint = (site, validator) => {
  const { name = '' } = site.node;
  const amount = isHugePages(name) && !site.node.hasUnknownName ? amountOf(site.node) : undefined;
  if (amount === undefined) return;
  const page = thousandths(parseQuantity(name.slice('hugepages-'.length)) ?? 0n);
  if (page > 0n && page % 1000n === 0n && ((thousandths(amount) + 999n) / 1000n) % (page / 1000n) === 0n) return;
  validator.refuse('resources', site, `${nameOf(site)} must be an integer multiple of the page size in its name`, {
    found: `not ${show(site.node)}`,
  });
};

const amounts = each(resourceAmount, wholePages);
const podAmounts = all(keysNamed(podResourceName), amounts);
const containerAmounts = all(keysNamed(containerResourceName), amounts);

function requireCpuOrMemory(lists: readonly (Site | undefined)[], validator: Validator): void {
  if (lists.some((list) => list && (list.node.get('cpu') || list.node.get('memory') || !hasKnownKeys(list.node))))
    return;
  const pages = lists.flatMap(membersOf).find(({ node }) => isHugePages(node.name ?? ''));
  if (!pages) return;
  validator.refuse('resources', pages, 'huge pages require a request or limit for cpu or memory', {
    at: pages.node.key,
  });
}

export const overhead = all(containerAmounts, (site, validator) => requireCpuOrMemory([site], validator));

/** Underlines `lower` if it is greater than `upper`. */
export function requireNoMore(
  lower: Site | undefined,
  upper: Node | undefined,
  upperName: string,
  validator: Validator,
): void {
  if (!lower || !upper) return;
  const least = amountOf(lower.node);
  const most = amountOf(upper);
  if (least === undefined || most === undefined || least <= most || thousandths(least) <= thousandths(most)) return;
  validator.refuseValue(
    'resources',
    lower,
    `${nameOf(lower)} must be less than or equal to ${upperName} of ${show(upper)}`,
    {
      related: [{ at: upper, message: `This is ${upperName}.` }],
    },
  );
}

/** A Pod's own requests default to those of its containers. */
function inheritedAmounts({ parent }: Site, validator: Validator): (Site | undefined)[] {
  if (validator.resource.kind !== 'Pod' || parent?.schema.name !== 'core.v1.PodSpec') return [];
  return containerSites(parent).flatMap((container) => [
    siteAt(container, 'resources', 'requests'),
    siteAt(container, 'resources', 'limits'),
  ]);
}

const requestsFitLimits: Constraint = (resources, validator) => {
  const [requests, limits] = [siteAt(resources, 'requests'), siteAt(resources, 'limits')];
  for (const request of membersOf(requests)) {
    const { name = '' } = request.node;
    const limit = limits?.node.get(name);
    requireNoMore(request, limit, 'its limit', validator);
    if (canOvercommit(name) || request.node.hasUnknownName) continue;
    const [requested, allowed] = [amountOf(request.node), amountOf(limit)];
    if (fieldValueAt(resources.node, 'limits', name) === UNSET) {
      validator.refuse('resources', request, `a limit must be set for ${quote(name)}, which cannot be overcommitted`);
    } else if (requested !== undefined && allowed !== undefined && requested !== allowed) {
      validator.refuseValue('resources', request, `${nameOf(request)} must be equal to its limit of ${show(limit!)}`);
    }
  }
  requireCpuOrMemory([requests, limits, ...inheritedAmounts(resources, validator)], validator);
};

const claimsAreDeclared: Constraint = (site, validator) => {
  const claims = membersOf(site);
  const names = declaredNames(podSpecOf(site)?.node, 'resourceClaims', 'name');
  for (const claim of claims) requireDeclared(siteAt(claim, 'name'), names, 'entry of "resourceClaims"', validator);
  // A whole claim covers each of its requests.
  const whole = new Set(
    claims.filter(({ node }) => fieldValue(node, 'request') === UNSET).map(({ node }) => node.get('name')?.string),
  );
  const keyOf = (claim: Node) =>
    keyOfFields(claim, whole.has(claim.get('name')?.string) ? ['name'] : ['name', 'request']);
  requireDistinct(claims, keyOf, 'the claims of a container', validator, 'name');
};

/** What the containers need at their peak: sidecars run beside each later init container and beside the main ones. */
function peakRequest(podSpec: Site, name: string, isDefaulted: boolean): bigint {
  const requestOf = ({ node }: Site) => {
    const takesLimit = isDefaulted && fieldValueAt(node, 'resources', 'requests', name) === UNSET;
    return amountOf(node.at('resources', takesLimit ? 'limits' : 'requests', name)) ?? 0n;
  };
  let [sidecars, peak] = [0n, 0n];
  for (const container of itemsAt(podSpec, 'initContainers')) {
    const during = sidecars + requestOf(container);
    if (container.node.get('restartPolicy')?.string === 'Always') sidecars = during;
    if (during > peak) peak = during;
  }
  const running = itemsAt(podSpec, 'containers').reduce((sum, container) => sum + requestOf(container), sidecars);
  return running > peak ? running : peak;
}

const coversItsContainers: Constraint = (resources, validator) => {
  const podSpec = resources.parent!;
  const isPod = validator.resource.kind === 'Pod';
  const [requests, limits] = [membersOf(siteAt(resources, 'requests')), membersOf(siteAt(resources, 'limits'))];
  // In a Pod, a request that is not written is that of the containers, and must then fit the limit.
  const loneLimits = isPod ? limits.filter(({ node }) => !resources.node.at('requests', node.name!)) : [];
  for (const bound of [...requests, ...loneLimits]) {
    const amount = amountOf(bound.node);
    if (amount === undefined || amount >= peakRequest(podSpec, bound.node.name!, isPod)) continue;
    const demand = `${nameOf(bound)} must be greater than or equal to the aggregate container requests`;
    validator.refuseValue('resources', bound, demand);
  }
  for (const { node } of limits) {
    for (const container of itemsAt(podSpec, 'containers')) {
      const limit = siteAt(container, 'resources', 'limits', node.name!);
      // The fault is filed below the pod's resources, so that it is excused where those are dropped.
      if (limit)
        requireNoMore(
          { ...limit, parent: { ...limit.parent!, parent: resources } },
          node,
          "the pod's limit",
          validator,
        );
    }
  }
};

export const resourceTypes: TypeTable = {
  'core.v1.PodSpec': [
    {
      overhead,
      resources: [
        { requests: podAmounts, limits: podAmounts, claims: forbidden },
        coversItsContainers,
        checkedSince('1.34'),
      ],
    },
    when(is('os.name', 'windows'), { resources: forbidden }),
  ],
  'core.v1.Container': {
    resources: {
      requests: containerAmounts,
      limits: containerAmounts,
      claims: [claimsAreDeclared, checkedSince('1.34')],
    },
  },
  'core.v1.ResourceRequirements': requestsFitLimits,
  'core.v1.ResourceClaim': { request: dnsLabel },
};
