// Constraints against repeated entries.
import { nameOf, type Site } from '../../../schema/walk';
import { remove } from '../../../text/edit/edits';
import type { Node } from '../../../text/tree';
import { show } from '../../../text/wording';
import { unsafeFix } from '../../rule';
import { quoted } from './collections';
import { fieldValue, membersOf, siteAt, textOf, UNSET, type FieldValue } from './reading';
import type { Constraint } from './spec';
import type { Validator } from './validator';

/** Undefined for an entry that takes no part. */
type KeyOf = (entry: Node) => string | undefined;

export const unique: Constraint = (list, validator) => {
  const keyOf = (item: Node) => textOf(item) ?? (item.holdsUnknown ? undefined : JSON.stringify(item));
  if (hasRepeats(list.node.items, keyOf))
    requireDistinct(membersOf(list), keyOf, `the items of ${nameOf(list)}`, validator);
};

export function uniqueBy(...names: string[]): Constraint {
  return (list, validator) => {
    const keyOf = (entry: Node) => keyOfFields(entry, names, (name) => list.schema.items?.fields?.[name]?.default);
    if (hasRepeats(list.node.items, keyOf))
      requireDistinct(membersOf(list), keyOf, `${quoted(names, 'and')} in ${nameOf(list)}`, validator, names[0]);
  };
}

/** For a list whose key is more than some fields. `what` and `field` are as for `requireDistinct`. */
export function uniqueByKey(keyOf: KeyOf, what: string, field?: string): Constraint {
  return (list, validator) => requireDistinct(membersOf(list), keyOf, what, validator, field);
}

/** `what` is the subject of "must be unique". The later of two entries is underlined, at `field` if it has one. */
export function requireDistinct(
  entries: readonly Site[],
  keyOf: KeyOf,
  what: string,
  validator: Validator,
  field?: string,
): void {
  if (entries.length < 2) return;
  const focusOf = (entry: Site) => (field && siteAt(entry, field)) || entry;
  const firsts = new Map<string, Site>();
  for (const entry of entries) {
    const key = keyOf(entry.node);
    if (key === undefined) continue;
    const first = firsts.get(key);
    if (!first) {
      firsts.set(key, entry);
      continue;
    }
    const site = focusOf(entry);
    const isCopy = JSON.stringify(entry.node) === JSON.stringify(first.node);
    validator.refuse('duplicate', site, `${what} must be unique`, {
      found: site.node.kind === 'scalar' ? `but ${show(site.node)} is used twice` : undefined,
      related: [{ at: focusOf(first).node, message: 'It is first used here.' }],
      fix: isCopy ? unsafeFix('Remove the repeated entry', remove(entry.node)) : undefined,
    });
  }
}

/** What tells an entry from others, with the schema's defaults; undefined if a part is unknown or the first is not set. */
export function keyOfFields(
  entry: Node,
  names: readonly string[],
  defaults?: (name: string) => unknown,
): string | undefined {
  let key = '';
  for (const name of names) {
    const value = fieldValue(entry, name);
    if (value === undefined || (value === UNSET && name === names[0])) return undefined;
    key += `${value === UNSET ? ((defaults?.(name) as FieldValue) ?? '') : value}\0`;
  }
  return key;
}

/** Spares the common case all further work. */
function hasRepeats(entries: readonly Node[], keyOf: KeyOf): boolean {
  if (entries.length < 2) return false;
  const keys = entries.map(keyOf).filter((key) => key !== undefined);
  return new Set(keys).size < keys.length;
}
