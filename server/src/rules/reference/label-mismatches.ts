// How the labels of a selector differ from those that it was probably meant for.
import type { Selector } from '../../kubernetes/references/selectors';
import type { Resource } from '../../kubernetes/resource';
import { combine, remove, renameKey, replaceValue } from '../../text/edit/edits';
import type { Field, Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { unsafeFix, type Fix } from '../rule';
import { isTypoOf } from './likeness';
import { titleOf } from './links';

/** One label of a selector that an object lacks. */
export interface Mismatch {
  readonly wanted: Field;
  /** The object's label that was probably meant. */
  readonly actual: Field | undefined;
  readonly isTypo: boolean;
}

/** An object that a selector may have been meant for. */
export interface Suspect {
  readonly target: Resource;
  readonly mismatches: readonly Mismatch[];
  /** No label differs by more than a typo. */
  readonly isTypo: boolean;
}

export function compareLabels({ node, picks }: Selector, target: Resource): Suspect {
  const mismatches = node.fields
    .filter(({ name, text }) => !picks.mayHave(target, [name, text]))
    .map((wanted) => mismatchOf(wanted, node, picks.labelsOf(target)));
  return { target, mismatches, isTypo: mismatches.every(({ isTypo }) => isTypo) };
}

function mismatchOf(wanted: Field, selector: Node, labels: Node | undefined): Mismatch {
  const sameKey = labels?.get(wanted.name);
  if (sameKey) return { wanted, actual: sameKey, isTypo: isTypoOf(wanted.text, sameKey.text) };
  const sameValue = labels?.fields.filter(({ name, text }) => text === wanted.text && !selector.field(name)) ?? [];
  const misspelt = sameValue.find(({ name }) => isTypoOf(wanted.name, name));
  return { wanted, actual: misspelt ?? sameValue[0], isTypo: misspelt !== undefined };
}

/** The opening of a sentence on what a selected object has. */
export function targetHas({ row }: Selector, target: Resource): string {
  return row.selects === 'pods' ? `The pods of ${titleOf(target)} have` : `${titleOf(target)} has`;
}

export function describeSuspect(selector: Selector, { target, mismatches }: Suspect): string {
  return `${targetHas(selector, target)} ${mismatches.map(describe).join(', and ')}`;
}

function describe({ wanted, actual }: Mismatch): string {
  if (!actual) return `no label ${quote(wanted.name)} (${show(wanted)} is asked for)`;
  if (actual.name !== wanted.name)
    return `${show(actual)} under the label ${quote(actual.name)}, not under ${quote(wanted.name)}`;
  return `${quote(actual.name)} set to ${show(actual)}, not ${show(wanted)}`;
}

export function relabelling(mismatches: readonly Mismatch[], title: string): Fix | undefined {
  const dropped = mismatches.filter(({ actual }) => !actual);
  const renamedTo = mismatches.flatMap(({ actual }) => actual?.name ?? []);
  // Without its last label the selector would be no selector at all.
  if (dropped.length === dropped[0]?.wanted.parent?.fields.length || new Set(renamedTo).size < renamedTo.length)
    return undefined;
  const edits = mismatches.map(({ wanted, actual }) => {
    if (!actual) return remove(wanted);
    return actual.name === wanted.name ? replaceValue(wanted, actual.text) : renameKey(wanted, actual.name);
  });
  return unsafeFix(title, combine(...edits));
}
