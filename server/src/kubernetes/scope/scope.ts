import type { Database } from '../../project/database';
import { hasUnknownLabels, kindsAddingLabel, mayCarry, rarestLabelOf, type Label } from '../workloads/pods';
import { isClusterWide, type Reference } from '../references/references';
import type { Resource } from '../resource';
import { fitsPattern, kindKey, nameKey, namePatternsOf, podLabelKey, UNKNOWN_LABELS_KEY, unknownNameKey } from './keys';

/** What answers a reference. */
export type Match = Found | Unknown | Missing;

interface Answer {
  /** The nearest candidates; empty unless `found`. When several tie, a finding must hold for all. */
  readonly resources: readonly Resource[];
  /** How many steps outwards the search went. */
  readonly distance: number;
  /** It lies outside the asking document's folder tree: report with `uncertain`. */
  readonly isDistant: boolean;
}

interface Found extends Answer {
  readonly is: 'found';
}

/** A nearest candidate is encrypted, generated or unreadable, so nothing can be said. */
interface Unknown extends Answer {
  readonly is: 'unknown';
  /** The candidates that make it unknown. */
  readonly standIns: readonly Resource[];
  /** A template or placeholder stands nearer than `standIns`, and might make the object too. */
  readonly isGuessed?: boolean;
  /** Nothing answers but a template or placeholder in another folder, which might make anything. */
  readonly isOnlyGuessed?: boolean;
}

/** `unseen`: no file has it, but it may be made elsewhere. `absent`: a cluster was asked too, and lacks it. */
interface Missing extends Answer {
  readonly is: 'unseen' | 'absent';
}

/** The objects among which a near miss is looked for. */
export type Reach = 'beside' | 'around';

export const NO_MATCH: Missing = { is: 'unseen', resources: [], distance: Infinity, isDistant: false };
export const UNKNOWN_MATCH: Unknown = { is: 'unknown', resources: [], standIns: [], distance: 0, isDistant: false };

export function found(resources: readonly Resource[], distance = 0, isDistant = false): Match {
  return resources.length > 0 ? { is: 'found', resources, distance, isDistant } : NO_MATCH;
}

export const isMissing = (match: Match): match is Missing => match.is === 'unseen' || match.is === 'absent';

/** Nothing in view answers, though a template in another folder or a remote part of the build might make anything. */
export const isOnlyPossible = (match: Match): boolean =>
  match.is === 'unknown' &&
  (match.isGuessed ? match.isOnlyGuessed === true : match.standIns.length === 0 && !match.isDistant);

export const standInsOf = (match: Match): readonly Resource[] => (match.is === 'unknown' ? match.standIns : []);

/** Among more objects of a kind than this, a similar name is chance, and comparing with all would take quadratic time. */
export const MAX_NEIGHBOURS = 200;

const OWN_FOLDER = 1;
/** The `distance` of a match in a sibling folder, after the own file, the own folder and the folders below it. */
export const SIBLINGS = 3;

/** What deploys together with an object, seen from that object. */
export abstract class Scope {
  /** What messages call it, such as an overlay's folder. Loose files have no name. */
  abstract readonly name: string | undefined;
  /** The judged object is stored in a cluster. */
  readonly isLive: boolean = false;
  /** The cluster that Flux or Argo CD deploys the judged object to, where a root leads to it. */
  readonly clusterId: string | undefined = undefined;

  /** The nearest objects that are filed under a key of keys.ts and pass a test. */
  abstract nearest(key: string, accepts: (candidate: Resource) => boolean): Match;

  /** The Flux Kustomizations or Argo CD Applications that apply the judged object. */
  deployers(): readonly Resource[] {
    return [];
  }

  /** The object with a name. */
  find({ kind, name, namespace, group }: Reference): Match {
    const mayShareGroup = (candidate: Resource) =>
      group === undefined || candidate.kind !== kind || (candidate.group ?? group) === group;
    const accepts = (candidate: Resource) => mayShareNamespace(candidate, namespace) && mayShareGroup(candidate);
    const match = this.nearest(nameKey(kind, name), accepts);
    if (match.resources.some((candidate) => candidate.kind !== kind || candidate.isEncrypted || candidate.isUnreadable))
      return unknownFor(match);
    if (match.distance === 0) return match;
    const guess = this.nearest(
      unknownNameKey(kind),
      (candidate) =>
        accepts(candidate) && namePatternsOf(candidate, kind).some((pattern) => fitsPattern(name, pattern)),
    );
    return guess.distance < match.distance && !isFarFetched(guess, match) ? guessed(guess, match) : match;
  }

  /**
   * Whether it is strong evidence that `find` has not seen an object: the files show all that is deployed, and no chart,
   * operator or other repository would make it. Where it is weak, report only on a second sign, such as a near miss.
   */
  provesAbsence(_reference: Reference): boolean {
    return false;
  }

  /** The workloads whose pods carry all these labels. */
  podsWith(labels: readonly Label[], namespace: string | undefined): Match {
    const accepts = (candidate: Resource) =>
      mayShareNamespace(candidate, namespace) && labels.every((label) => mayCarry(candidate, label));
    const match = podKeys(labels)
      .map((key) => this.nearest(key, accepts))
      .reduce((a, b) => (b.distance < a.distance ? b : a), NO_MATCH);
    if (match.resources.some(({ isUnreadable }) => isUnreadable)) return unknownFor(match);
    const guess = this.nearest(
      UNKNOWN_LABELS_KEY,
      (candidate) => hasUnknownLabels(candidate) && !match.resources.includes(candidate) && accepts(candidate),
    );
    const mayAnswer =
      labels.length > 0 && !isMissing(guess) && guess.distance <= match.distance && !isFarFetched(guess, match);
    return mayAnswer ? guessed(guess, match) : match;
  }

  /** The nearest objects of a kind that pass a test. Prefer `find`: this is rerun when any of the kind changes. */
  ofKind(kind: string, accepts: (candidate: Resource) => boolean = () => true): Match {
    return this.nearest(kindKey(kind), (candidate) => !candidate.isUnreadable && accepts(candidate));
  }

  /** The objects of a kind that stand beside the asking one, or with `around` a little further off. None where there are too many. */
  neighbours(kind: string, reach: Reach = 'beside'): readonly Resource[] {
    const { resources } = reach === 'beside' ? this.ofKind(kind) : NO_MATCH;
    return resources.length > MAX_NEIGHBOURS ? [] : resources;
  }

  /** Every object that stands beside the asking one or a given other. The same array for all who ask, so that they can share an index of it. */
  companions(_of?: Resource): readonly Resource[] {
    return [];
  }
}

/** The keys under which every workload with these labels is filed. */
function podKeys(labels: readonly Label[]): string[] {
  const telling = rarestLabelOf(labels.filter(([key]) => !kindsAddingLabel(key)));
  if (telling) return [podLabelKey(...telling)];
  return labels[0] ? [podLabelKey(...labels[0]), ...kindsAddingLabel(labels[0][0])!.map(kindKey)] : [];
}

/** An object in one of its scopes: the unit that rules are run on, and rerun on. */
export interface Placement {
  readonly resource: Resource;
  /** It is a patch, or could not be built in full: only rules that accept fragments run on it. */
  readonly isFragment?: boolean;
  scopeIn(db: Database): Scope;
}

export function mayShareNamespace(candidate: Resource, namespace: string | undefined): boolean {
  if (namespace === undefined || candidate.namespace === undefined || candidate.namespace === namespace) return true;
  // Kustomize gives a namespace to every kind that it does not know.
  return isClusterWide(candidate.kind ?? '');
}

function unknownFor({ resources, isDistant, distance }: Match): Unknown {
  return { ...UNKNOWN_MATCH, isDistant, distance, standIns: resources };
}

function guessed({ isDistant, distance }: Match, match: Match): Match {
  const isOnlyGuessed = distance > OWN_FOLDER && isMissing(match);
  return { ...unknownFor(match), distance, isDistant, isGuessed: true, isOnlyGuessed };
}

/** A template may make anything. One far off must not vouch for every reference of a repository that nothing else answers. */
function isFarFetched(guess: Match, match: Match): boolean {
  return (
    isMissing(match) &&
    guess.is === 'found' &&
    guess.distance > SIBLINGS &&
    guess.resources.every(({ isUnreadable }) => isUnreadable)
  );
}
