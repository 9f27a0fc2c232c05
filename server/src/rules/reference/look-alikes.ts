// Finds the object that a reference was probably meant for, when nothing has its name.
import { isOpaque, namesMadeOf } from '../../kubernetes/references/outputs';
import { isClusterWide, referencesOf, sharedReferencesOf, type Link } from '../../kubernetes/references/references';
import { kindsIn } from '../../kubernetes/references/rows';
import { keysMadeBy } from '../../kubernetes/references/target-keys';
import type { Resource } from '../../kubernetes/resource';
import { kindKey, nameKey, referrerKey } from '../../kubernetes/scope/keys';
import { mayShareNamespace, type Reach, type Scope } from '../../kubernetes/scope/scope';
import { servicePortsAt } from '../../kubernetes/workloads/ports';
import type { Node } from '../../text/tree';
import { mentioning, operatorMaking, operatorNaming, usesOf, workloadsGiven, type Use } from './companions';
import { differsByPrefix, differsByWord, isTypoOf, withoutKindWord } from './likeness';

/**
 * The surest sign comes first. `renamed`: by Kustomize. `affix`: a release's name in front, or a word for the kind behind.
 * `word`: any one word. `content`: only what is asked of it, keys or a port, tells that it was meant.
 */
const DIFFERENCES = ['renamed', 'typo', 'kind', 'namespace', 'affix', 'word', 'content'] as const;
type Difference = (typeof DIFFERENCES)[number];

const isWeak = (difference: Difference) => DIFFERENCES.indexOf(difference) >= DIFFERENCES.indexOf('affix');
const FEW = 3;
/** The keys of Kubernetes' own types of Secret, which tell none from another. */
const COMMON_KEY = /^(tls\.(crt|key)|ca\.crt|username|password|token(-id|-secret)?|ssh-privatekey|\.dockerconfigjson)$/;

export interface LookAlike {
  readonly difference: Difference;
  /** The object itself, or the one from which a controller makes it. */
  readonly resource: Resource;
  readonly kind: string;
  /** As it is deployed. */
  readonly name: string;
  /** What a reference must say. */
  readonly writtenName: string;
}

type Candidate = Omit<LookAlike, 'difference'>;

/** A reference that finds nothing. */
interface Miss extends Use {
  readonly scope: Scope;
}

const CONFUSED_KINDS = [
  ['ConfigMap', 'Secret'],
  ['Deployment', 'StatefulSet', 'Rollout', 'ReplicaSet', 'DeploymentConfig'],
];
/** The annotations of the controllers that copy Secrets and ConfigMaps to other namespaces. */
const COPIERS = /^(reflector\.v1\.k8s\.emberstack\.com|replicator\.v1\.mittwald\.de|kubed\.appscode\.com)\//;

/** Each namespace commonly has its own object of one name for these, and no file shows it. Nor will another kind do. */
const isMadeByHand = ({ row }: Link) =>
  row.use === 'pull' || row.use === 'tls' || row.use === 'bootstrap' || row.rule !== undefined;

/** Undefined also where an operator or a controller beside it may make the missing object. */
export function lookAlikeOf(link: Link, referrer: Resource, scope: Scope): LookAlike | undefined {
  const best = likeliestOf(link, referrer, scope);
  return best && !mayBeMade(best, { link, referrer, scope }) ? best : undefined;
}

function mayBeMade(lookAlike: LookAlike, miss: Miss): boolean {
  const { difference, resource, kind } = lookAlike;
  const { link, referrer, scope } = miss;
  const isData = link.kind === 'ConfigMap' || link.kind === 'Secret';
  if (isData && (hasCopiedNamesake(miss) || isWrittenByProgram(miss))) return true;
  if (difference === 'word' && isData && workloadsGiven(link.name, scope).some((other) => other !== referrer))
    return true;
  const besides = resource.kind === kind || difference === 'typo' ? [referrer, resource] : [referrer];
  // An operator that only shares a part of the name is outweighed by a typo, or a Secret made on purpose, that nothing uses.
  const isStrongSign = difference === 'typo' || (kind === 'Secret' && resource.kind !== 'Secret');
  const operatorOf = isStrongSign && isUnused(lookAlike, miss) ? operatorNaming : operatorMaking;
  return operatorOf(link.name, scope, ...besides) !== undefined;
}

function hasCopiedNamesake({ link, scope }: Miss): boolean {
  return scope.nearest(nameKey(link.kind, link.name), (namesake) => isCopied(namesake, link)).is === 'found';
}

/** A Role that lets a Job or a controller write an object of this very name. */
function isWrittenByProgram({ link: { kind, name, namespace }, scope }: Miss): boolean {
  const lists = (rule: Node, field: string, wanted: readonly string[]) =>
    rule.select(`${field}[]`).some(({ text }) => wanted.includes(text));
  const allowsWriting = (rule: Node) =>
    lists(rule, 'resourceNames', [name]) &&
    lists(rule, 'resources', [`${kind.toLowerCase()}s`]) &&
    lists(rule, 'verbs', ['create', 'update', 'patch', '*']);
  const grants = (role: Resource) =>
    mayShareNamespace(role, namespace) && role.root.select('rules[]').some(allowsWriting);
  return scope.nearest(kindKey('Role'), grants).is === 'found';
}

/** Without regard to operators that may make the missing object. */
export function likeliestOf(link: Link, referrer: Resource, scope: Scope): LookAlike | undefined {
  const miss = { link, referrer, scope };
  const within = (reach: Reach) => (kind: string) => scope.neighbours(kind, reach);
  const isAlike = (resource: Resource) => candidateOf(resource, link).some((each) => differenceOf(link, each));
  const anywhere = (kind: string) => scope.ofKind(kind, isAlike).resources;
  return (
    bestOf(miss, within('beside'), isLikelyBeside) ??
    bestOf(miss, within('around'), isLikelyAround) ??
    (link.row.isShared && bestOf(miss, anywhere, isLikelyShared))
  );
}

function bestOf(
  miss: Miss,
  objectsOf: (kind: string) => readonly Resource[],
  isLikely: (lookAlike: LookAlike, miss: Miss) => boolean,
): LookAlike | undefined {
  const { link, referrer, scope } = miss;
  const candidates = candidatesFor(link, objectsOf);
  // Among many loose files, or many shared objects, some name or other always comes close.
  const isAmongMany = link.row.isShared
    ? candidates.length > 0 && scope.ofKind(link.kind).resources.length > FEW
    : scope.name === undefined && candidates.filter(({ kind }) => kind === link.kind).length > FEW;
  const likely = candidates.flatMap((candidate) => {
    const difference = differenceOf(link, candidate);
    if (!difference || (isWeak(difference) && candidate.resource.file !== referrer.file && isAmongMany)) return [];
    const lookAlike = { ...candidate, difference };
    return contentOf(lookAlike, link) !== 'lacking' && isLikely(lookAlike, miss) ? lookAlike : [];
  });
  const [best, next] = likely.sort((a, b) => DIFFERENCES.indexOf(a.difference) - DIFFERENCES.indexOf(b.difference));
  return best && isWeak(best.difference) && next?.difference === best.difference && next.name !== best.name
    ? undefined
    : best;
}

/** The kind that a reference names, and those that are mistaken for it. */
export function kindsAlikeTo(link: Link): readonly string[] {
  const { kind, row } = link;
  if (isMadeByHand(link)) return [kind];
  const listed = kindsIn(row.to).flatMap((choice) => (choice.kind === '*' ? [] : choice.kind));
  const confused = row.use ? CONFUSED_KINDS.find((family) => family.includes(kind)) : undefined;
  return confused ?? [...new Set([kind, ...listed])];
}

function candidatesFor(link: Link, objectsOf: (kind: string) => readonly Resource[]): Candidate[] {
  const { kind } = link;
  const written = kindsAlikeTo(link).flatMap(objectsOf);
  const made = namesMadeOf(kind, objectsOf).map((each) => ({ ...each, kind, writtenName: each.name }));
  return [...written.flatMap((resource) => candidateOf(resource, link)), ...made];
}

function candidateOf(resource: Resource, link: Link): Candidate[] {
  const { kind = '', group, name, writtenName } = resource;
  return name && writtenName && (link.group ?? group) === group ? [{ resource, kind, name, writtenName }] : [];
}

function differenceOf(link: Link, candidate: Candidate): Difference | undefined {
  const { resource, kind, name, writtenName } = candidate;
  const sharesNamespace = isClusterWide(kind) || mayShareNamespace(resource, link.namespace);
  const hasItsName = name === link.name || writtenName === link.name;
  if (kind !== link.kind) return hasItsName && sharesNamespace ? 'kind' : undefined;
  if (hasItsName) return sharesNamespace ? (name === link.name ? undefined : 'renamed') : 'namespace';
  // A reference that spells out a namespace was often copied whole from another release.
  if (!sharesNamespace && !link.namespaceNode) return undefined;
  if (isTypoOf(link.name, writtenName) || isTypoOf(link.name, name)) return 'typo';
  const differsByKindWord = withoutKindWord(link.name, kind) === withoutKindWord(writtenName, kind);
  if (differsByKindWord || differsByPrefix(link.name, writtenName)) return 'affix';
  if (!sharesNamespace) return undefined;
  if (differsByWord(link.name, writtenName)) return 'word';
  const isDistinctive = link.port !== undefined || link.keys.some(({ text }) => !COMMON_KEY.test(text));
  return isDistinctive && contentOf(candidate, link) === 'present' ? 'content' : undefined;
}

/** Whether a look-alike has the keys that a reference reads, or the port that it calls. */
function contentOf({ resource, kind, name }: Candidate, { keys, port }: Link): 'present' | 'lacking' | 'unknown' {
  const wanted = port?.number ?? port?.string;
  if (wanted !== undefined) return servicePortsAt(resource, wanted).length > 0 ? 'present' : 'unknown';
  const read = keys.flatMap((key) => key.string ?? []);
  const own = read.length > 0 ? keysMadeBy(resource, kind, name) : undefined;
  if (!own) return 'unknown';
  return read.every((key) => own.includes(key)) ? 'present' : 'lacking';
}

/** A look-alike that already serves its own purpose is a sibling, not a slip. */
function isLikelyBeside(lookAlike: LookAlike, miss: Miss): boolean {
  const { link, referrer, scope } = miss;
  const hasContent = contentOf(lookAlike, link) === 'present';
  const users = (like?: Link) => usersOf(lookAlike, scope, like);
  const namesBoth = (user: Resource) =>
    referencesOf(user).some(({ name, namespace }) => name === link.name && namespace === link.namespace);
  if (link.optional)
    return link.keys.length > 0 && hasContent && lookAlike.kind === link.kind && hasUnreadKeys(lookAlike, miss);
  if (link.row.isShared && isWeak(lookAlike.difference)) return false;
  switch (lookAlike.difference) {
    case 'renamed':
      return true;
    case 'typo':
      return hasContent || link.kind === 'Service' || !users().includes(referrer);
    case 'kind':
      return (
        hasContent || link.kind === 'Role' || link.row.use === 'scale' || link.row.isShared || users().length === 0
      );
    case 'namespace':
      return (
        !isCopied(lookAlike.resource, link) &&
        !crossesNamespacesOnPurpose(link, lookAlike, referrer) &&
        !users(link).some(namesBoth)
      );
    case 'affix':
      return link.row.use === 'webhook' || users(link.kind === 'ServiceAccount' ? link : undefined).length === 0;
    case 'word':
      // Controllers make Services that add a word to another's name, and bindings serve the accounts of other applications.
      if (link.kind === 'Service' && (!hasContent || link.name.startsWith(lookAlike.name))) return false;
      return link.row.use !== 'subject' && link.row.use !== 'bootstrap' && isUnused(lookAlike, miss);
    case 'content':
      if (link.kind !== 'Service') return hasUnreadKeys(lookAlike, miss);
      return isUnused(lookAlike, miss) && scope.find({ ...link, namespace: undefined }).is === 'found';
  }
}

/** In another folder it takes more: nothing else uses the look-alike, and it differs in a way that seldom happens by chance. */
function isLikelyAround(lookAlike: LookAlike, miss: Miss): boolean {
  const { link, referrer, scope } = miss;
  const hasNoOtherUser = (like?: Link) => usersOf(lookAlike, scope, like).every((user) => user === referrer);
  if (link.optional) return false;
  switch (lookAlike.difference) {
    case 'typo':
      return hasNoOtherUser();
    case 'kind':
      return (contentOf(lookAlike, link) === 'present' || link.row.use === 'scale') && hasNoOtherUser();
    case 'namespace':
      return !isMadeByHand(link) && !link.row.isShared && isLikelyBeside(lookAlike, miss) && hasNoOtherUser(link);
    default:
      return false;
  }
}

/** What many objects share is named alike by all of them: the one that differs from the rest has the slip. */
function isLikelyShared({ difference, resource, kind, name }: LookAlike, { link, referrer, scope }: Miss): boolean {
  if (difference === 'typo') return true;
  if (difference === 'content' || (difference === 'namespace' && !link.row.namespaceAt)) return false;
  const isNamedByOthers = (wanted: Pick<Link, 'kind' | 'name' | 'namespace'>) => {
    const namesIt = (other: Link) =>
      other.name === wanted.name && (wanted.namespace ?? other.namespace) === other.namespace;
    const accepts = (other: Resource) => other.file !== referrer.file && sharedReferencesOf(other).some(namesIt);
    return scope.nearest(referrerKey(wanted.kind, wanted.name), accepts).is === 'found';
  };
  const namespace = isClusterWide(kind) ? undefined : resource.namespace;
  if (difference === 'kind' || difference === 'namespace')
    return scope.clusterId !== undefined || isNamedByOthers({ kind, name, namespace });
  return isNamedByOthers({ kind, name, namespace }) && !isNamedByOthers(link);
}

/** A binding or a route means the namespace that it gives if it also names the look-alike, or reaches into a third namespace. */
function crossesNamespacesOnPurpose(link: Link, { resource, name }: LookAlike, referrer: Resource): boolean {
  const elsewhere = referencesOf(referrer).filter(
    ({ row, node, namespace }) => row === link.row && node !== link.node && namespace !== link.namespace,
  );
  return elsewhere.some((other) => other.name === name || !mayShareNamespace(resource, other.namespace));
}

/** The objects that refer to a look-alike by its right name, for any purpose or for that of a given reference. */
export function usersOf({ resource, kind, name }: LookAlike, scope: Scope, like?: Link): Resource[] {
  const counts = ({ link: { row } }: Use) => (like ? row.effect === like.row.effect : row.use !== 'dns');
  return usesOf(resource, kind, name, scope)
    .filter(counts)
    .map(({ referrer }) => referrer);
}

function isUnused(lookAlike: LookAlike, miss: Miss): boolean {
  // An operator makes much that only it uses.
  if (lookAlike.resource.kind !== lookAlike.kind && isOpaque(lookAlike.resource)) return false;
  return usersOf(lookAlike, miss.scope).length === 0 && !isMentioned(lookAlike, miss);
}

/** It has the very keys that are asked for, and nothing reads them. */
function hasUnreadKeys(lookAlike: LookAlike, miss: Miss): boolean {
  const { resource, kind, name } = lookAlike;
  const wanted = new Set(miss.link.keys.map(({ text }) => text));
  const readsThem = ({ link: { keys } }: Use) => keys.length === 0 || keys.some(({ text }) => wanted.has(text));
  return !usesOf(resource, kind, name, miss.scope).some(readsThem) && !isMentioned(lookAlike, miss);
}

function isMentioned({ resource, name }: LookAlike, { referrer, scope }: Miss): boolean {
  return mentioning(name, scope).some((other) => other !== resource && other !== referrer);
}

/** It asks a known controller for copies, or an annotation names the namespace that wants one. */
function isCopied({ root }: Resource, { namespace = '' }: Link): boolean {
  const annotations = [
    'metadata',
    'spec.secretTemplate',
    'spec.template.metadata',
    'spec.target.template.metadata',
  ].flatMap((path) => root.select(`${path}.annotations.*`));
  return annotations.some(({ name = '', text }) => COPIERS.test(name) || text.split(/[\s,]+/).includes(namespace));
}
