// Finds the object that a reference was probably meant for, when nothing has its name.
import { dataKey, mayGainKeys } from '../../kubernetes/data/keys';
import { kindsCreating, outputsOf } from '../../kubernetes/references/outputs';
import { isClusterWide, referencesJudgedBy, type Link } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace, type Reach, type Scope } from '../../kubernetes/scope/scope';
import { differsByPrefix, isTypoOf, withoutKindWord } from './likeness';
import { mayMake, operatorsBeside } from './operators';

/** Most telling first. An affix is a release's name in front, or a word for the kind behind. */
const DIFFERENCES = ['renamed', 'typo', 'kind', 'namespace', 'affix'] as const;

export interface LookAlike {
  readonly difference: (typeof DIFFERENCES)[number];
  /** The object itself, or the one from which a controller makes it. */
  readonly resource: Resource;
  readonly kind: string;
  /** As it is deployed. */
  readonly name: string;
  /** What a reference must say. */
  readonly writtenName: string;
}

type Candidate = Omit<LookAlike, 'difference'>;

const CONFUSED_KINDS = [
  ['ConfigMap', 'Secret'],
  ['Role', 'ClusterRole'],
  ['Deployment', 'StatefulSet', 'Rollout', 'ReplicaSet', 'DeploymentConfig'],
];
/** Each namespace commonly has its own object of one name for these, and no file shows it. Nor will another kind do. */
const isMadeByHand = ({ row }: Link) => row.use === 'pull' || row.use === 'tls' || row.rule !== undefined;
const COPIED_TO_NAMESPACES = /reflect|replicat|kubed|sync/;

export function lookAlikeOf(link: Link, referrer: Resource, scope: Scope): LookAlike | undefined {
  const best = likeliestOf(link, referrer, scope);
  return best && operatorsBeside(scope).some((operator) => operator !== referrer && mayMake(operator, link.name))
    ? undefined
    : best;
}

/** Without regard to operators that may make the missing object. */
export function likeliestOf(link: Link, referrer: Resource, scope: Scope): LookAlike | undefined {
  for (const reach of ['beside', 'around'] as const) {
    const found = candidatesFor(link, scope, reach).flatMap((candidate) => {
      const difference = differenceOf(link, candidate);
      return difference ? [{ ...candidate, difference }] : [];
    });
    const isLikely = reach === 'beside' ? isLikelyBeside : isLikelyAround;
    const likely = found.filter(
      (lookAlike) => keysIn(lookAlike, link) !== 'lacking' && isLikely(lookAlike, link, referrer, scope),
    );
    const [best] = likely.sort((a, b) => DIFFERENCES.indexOf(a.difference) - DIFFERENCES.indexOf(b.difference));
    if (best) return best;
  }
  return undefined;
}

function candidatesFor(link: Link, scope: Scope, reach: Reach): Candidate[] {
  const { kind, group } = link;
  const kinds = isMadeByHand(link) ? [kind] : (CONFUSED_KINDS.find((family) => family.includes(kind)) ?? [kind]);
  const candidates: Candidate[] = [];
  for (const other of kinds) {
    for (const resource of scope.neighbours(other, reach)) {
      const { name, writtenName = name } = resource;
      if (name !== undefined && writtenName !== undefined && (group ?? resource.group) === resource.group)
        candidates.push({ resource, kind: other, name, writtenName });
    }
  }
  for (const resource of kindsCreating(kind).flatMap((creator) => scope.neighbours(creator, reach))) {
    for (const output of outputsOf(resource)) {
      if (output.kind === kind && !output.isUnknownName)
        candidates.push({ resource, kind, name: output.name, writtenName: output.name });
    }
  }
  return candidates;
}

function differenceOf(
  link: Link,
  { resource, kind, name, writtenName }: Candidate,
): LookAlike['difference'] | undefined {
  const sharesNamespace = isClusterWide(kind) || mayShareNamespace(resource, link.namespace);
  const hasItsName = name === link.name || writtenName === link.name;
  if (kind !== link.kind) return hasItsName && sharesNamespace ? 'kind' : undefined;
  if (hasItsName) return sharesNamespace ? (name === link.name ? undefined : 'renamed') : 'namespace';
  // A reference that spells out a namespace was often copied whole from another release.
  if (!sharesNamespace && !link.namespaceNode) return undefined;
  if (isTypoOf(link.name, writtenName) || isTypoOf(link.name, name)) return 'typo';
  const differsByKindWord = withoutKindWord(link.name, kind) === withoutKindWord(writtenName, kind);
  return differsByKindWord || differsByPrefix(link.name, writtenName) ? 'affix' : undefined;
}

/** Whether a look-alike has the keys that a reference reads. */
function keysIn({ resource, kind }: LookAlike, link: Link): 'present' | 'lacking' | 'unknown' {
  const keys = link.keys.flatMap((key) => key.string ?? []);
  if (keys.length === 0 || resource.kind !== kind || mayGainKeys(resource)) return 'unknown';
  return keys.every((key) => dataKey(resource, key)) ? 'present' : 'lacking';
}

/** A look-alike that already serves its own purpose is a sibling, not a slip. */
function isLikelyBeside(lookAlike: LookAlike, link: Link, referrer: Resource, scope: Scope): boolean {
  const hasKeys = keysIn(lookAlike, link) === 'present';
  switch (lookAlike.difference) {
    case 'renamed':
      return true;
    case 'typo':
      return hasKeys || link.kind === 'Service' || !usersOf(lookAlike, scope).includes(referrer);
    case 'kind':
      return hasKeys || link.kind === 'Role' || link.row.use === 'scale' || usersOf(lookAlike, scope).length === 0;
    case 'namespace':
      return !isCopied(lookAlike.resource) && !crossesNamespacesOnPurpose(link, lookAlike, referrer);
    case 'affix':
      return (
        link.row.use === 'webhook' ||
        usersOf(lookAlike, scope, link.kind === 'ServiceAccount' ? link : undefined).length === 0
      );
  }
}

/** In another folder it takes more: nothing else uses the look-alike, and it differs in a way that seldom happens by chance. */
function isLikelyAround(lookAlike: LookAlike, link: Link, referrer: Resource, scope: Scope): boolean {
  const isUnused = (like?: Link) => usersOf(lookAlike, scope, like).every((user) => user === referrer);
  switch (lookAlike.difference) {
    case 'typo':
      return isUnused();
    case 'kind':
      return (keysIn(lookAlike, link) === 'present' || link.row.use === 'scale') && isUnused();
    case 'namespace':
      return !isMadeByHand(link) && isLikelyBeside(lookAlike, link, referrer, scope) && isUnused(link);
    default:
      return false;
  }
}

/** A binding or a route means the namespace that it gives if it also names the look-alike, or reaches into a third namespace. */
function crossesNamespacesOnPurpose(link: Link, { resource, name }: LookAlike, referrer: Resource): boolean {
  const elsewhere = referencesJudgedBy(referrer).filter(
    ({ row, namespace }) => row.effect === link.row.effect && namespace !== link.namespace,
  );
  return elsewhere.some((other) => other.name === name || !mayShareNamespace(resource, other.namespace));
}

/** The objects that refer to a look-alike by its right name, for any purpose or for that of a given reference. */
export function usersOf({ resource, kind, name }: LookAlike, scope: Scope, like?: Link): Resource[] {
  const counts = (link: Link) => (like ? link.row.effect === like.row.effect : link.row.use !== 'dns');
  const namesIt = (link: Link) =>
    link.kind === kind && link.name === name && counts(link) && mayShareNamespace(resource, link.namespace);
  return [...new Set([...scope.companions(), ...scope.companions(resource)])].filter(
    (other) => other !== resource && referencesJudgedBy(other).some(namesIt),
  );
}

function isCopied({ root, kind }: Resource): boolean {
  const annotations = [
    'metadata.annotations.*',
    'spec.secretTemplate.annotations.*',
    'spec.template.metadata.annotations.*',
  ].flatMap((path) => root.select(path));
  return (
    kind === 'Bundle' ||
    annotations.some(({ name = '' }) => COPIED_TO_NAMESPACES.test(name) && !name.startsWith('argocd.'))
  );
}
