import type { Database } from '../../project/database';
import { hasUnknownLabels, kindsAddingLabel, mayCarry, type Label } from '../workloads/pods';
import type { Resource } from '../resource';
import { fitsPattern, kindKey, nameKey, namePatternsOf, podLabelKey, UNKNOWN_LABELS_KEY, unknownNameKey } from './keys';

export { keysOf } from './keys';

/** What answers a reference. */
export interface Match {
  /** The nearest candidates. When several tie, a finding must hold for all. */
  readonly resources: readonly Resource[];
  /** A nearest candidate is encrypted, generated or unreadable, so nothing can be said. `resources` is then empty. */
  readonly isUnknown: boolean;
  /** They lie outside the asking document's folder tree: report with `uncertain`. */
  readonly isDistant: boolean;
  /** A cluster was asked, and neither it nor the files have the object. Nothing else proves absence. */
  readonly isAbsent?: boolean;
  /** How many steps outwards the search went. Left out, none. */
  readonly distance?: number;
  /** Nothing answers but a template or placeholder in another folder, which might make anything. */
  readonly isOnlyGuessed?: boolean;
  /** The candidates that make it unknown, for those who only want to point at them. */
  readonly standIns?: readonly Resource[];
}

export interface Reference {
  readonly kind: string;
  readonly name: string;
  /** Left out, here or in a candidate, it matches any. */
  readonly namespace?: string | undefined;
  /** Left out, it matches any. */
  readonly group?: string | undefined;
}

/** The objects among which a near miss is looked for. */
export type Reach = 'beside' | 'around';

export const NO_MATCH: Match = { resources: [], isUnknown: false, isDistant: false };
export const UNKNOWN_MATCH: Match = { resources: [], isUnknown: true, isDistant: false };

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

  /** The nearest objects that are filed under a key of scope-keys.ts and pass a test. */
  abstract nearest(key: string, accepts: (candidate: Resource) => boolean): Match;

  /** The object with a name. */
  find({ kind, name, namespace, group }: Reference): Match {
    const mayShareGroup = (candidate: Resource) =>
      group === undefined || candidate.kind !== kind || (candidate.group ?? group) === group;
    const accepts = (candidate: Resource) => mayShareNamespace(candidate, namespace) && mayShareGroup(candidate);
    const match = this.nearest(nameKey(kind, name), accepts);
    if (match.resources.some((candidate) => candidate.kind !== kind || candidate.isEncrypted || candidate.isUnreadable))
      return unknownFor(match);
    if (match.isUnknown || (match.resources.length > 0 && !match.distance)) return match;
    const guess = this.nearest(
      unknownNameKey(kind),
      (candidate) =>
        accepts(candidate) && namePatternsOf(candidate, kind).some((pattern) => fitsPattern(name, pattern)),
    );
    return distanceOf(guess) < distanceOf(match) && !isFarFetched(guess, match) ? guessed(guess, match) : match;
  }

  /** The workloads whose pods carry all these labels. */
  podsWith(labels: readonly Label[], namespace: string | undefined): Match {
    const accepts = (candidate: Resource) =>
      mayShareNamespace(candidate, namespace) && labels.every((label) => mayCarry(candidate, label));
    const match = this.podKeys(labels)
      .map((key) => this.nearest(key, accepts))
      .reduce((a, b) => (distanceOf(b) < distanceOf(a) ? b : a), NO_MATCH);
    if (match.resources.some(({ isUnreadable }) => isUnreadable)) return unknownFor(match);
    const guess = this.nearest(
      UNKNOWN_LABELS_KEY,
      (candidate) => hasUnknownLabels(candidate) && !match.resources.includes(candidate) && accepts(candidate),
    );
    const mayAnswer =
      labels.length > 0 &&
      distanceOf(guess) < Infinity &&
      distanceOf(guess) <= distanceOf(match) &&
      !isFarFetched(guess, match);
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

  /** Every object that stands beside the asking one or a given other. Costly: only to confirm a suspicion. */
  companions(_of?: Resource): readonly Resource[] {
    return [];
  }

  /** The keys under which every workload with these labels is filed. */
  private podKeys(labels: readonly Label[]): string[] {
    const written = labels.filter(([key]) => !kindsAddingLabel(key));
    const telling = written.find(([key]) => key === 'app' || key.endsWith('/name')) ?? written[0];
    if (telling) return [podLabelKey(...telling)];
    return labels[0] ? [podLabelKey(...labels[0]), ...kindsAddingLabel(labels[0][0])!.map(kindKey)] : [];
  }
}

/** An object in one of its scopes: the unit that rules are run on, and rerun on. */
export interface Placement {
  readonly resource: Resource;
  /** It is a patch, or could not be built in full: only rules that accept fragments run on it. */
  readonly isFragment?: boolean;
  scopeIn(db: Database): Scope;
}

export function mayShareNamespace(candidate: Resource, namespace: string | undefined): boolean {
  return namespace === undefined || candidate.namespace === undefined || candidate.namespace === namespace;
}

function unknownFor({ resources, isDistant, distance }: Match): Match {
  return { resources: [], isUnknown: true, isDistant, distance, standIns: resources };
}

function guessed({ isDistant, distance = 0 }: Match, match: Match): Match {
  return { ...unknownFor(match), isDistant, isOnlyGuessed: distance > OWN_FOLDER && distanceOf(match) === Infinity };
}

function distanceOf({ resources, isUnknown, distance = 0 }: Match): number {
  return resources.length > 0 || isUnknown ? distance : Infinity;
}

/** A template may make anything. One far off must not vouch for every reference of a repository that nothing else answers. */
function isFarFetched(guess: Match, match: Match): boolean {
  return (
    distanceOf(match) === Infinity &&
    distanceOf(guess) > SIBLINGS &&
    guess.resources.length > 0 &&
    guess.resources.every(({ isUnreadable }) => isUnreadable)
  );
}
