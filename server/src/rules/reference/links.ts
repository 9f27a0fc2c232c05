// What the reference rules share.
import { referencesJudgedBy, type Link } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import type { Match } from '../../kubernetes/scope/scope';

import { didYouMean, listed, quote } from '../../text/wording';
import type { ResourceContext } from '../rule';

export interface ResolvedLink {
  readonly link: Link;
  readonly match: Match;
}

export function resolvedLinks({ resource, scope }: ResourceContext): ResolvedLink[] {
  return referencesJudgedBy(resource).map((link) => ({ link, match: scope.find(link) }));
}

/** As it is written, so that a fault in a base reads the same in every overlay and is reported once. */
export function titleOf({ kind, writtenName }: Resource): string {
  return writtenName === undefined ? (kind ?? 'object') : `${kind} ${quote(writtenName)}`;
}

/** Of what a reference finds: the object itself, or the one from which it is made. */
export function titleOfTarget(found: Resource, { kind }: Link): string {
  return found.kind === kind ? titleOf(found) : `The ${kind} of ${titleOf(found)}`;
}

/** For a name that its target lacks: a sentence on the one that was probably meant, or else on those that there are. */
export function adviceOn(
  context: ResourceContext,
  meant: string | undefined,
  opening: string,
  names: readonly string[],
): string {
  return didYouMean(meant) || choices(context, opening, names.map(quote));
}

/** Where there is no other choice, that one was meant. */
export const onlyChoice = <Item>(items: readonly Item[]): Item | undefined =>
  items.length === 1 ? items[0] : undefined;

/** A sentence on what the target has instead. Overlays differ in that, which would split one fault of a base into several findings. */
export function choices({ scope }: ResourceContext, opening: string, names: readonly string[]): string {
  return names.length === 0 || scope.name !== undefined ? '' : ` ${opening} ${listed(names, 'and', 5)}.`;
}
