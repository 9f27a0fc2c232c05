// Constraints on lists, and on several fields of a map at once.
import { nameOf, type Site } from '../../../schema/walk';
import { remove } from '../../../text/edit/edits';
import { closest } from '../../../util/similar';
import type { Node } from '../../../text/tree';
import { counted, listed, quote, show } from '../../../text/wording';
import { changeTo, unsafeFix } from '../../rule';
import { all, Plan, type Constraint, type Spec } from './constraint';
import type { Judge } from './judge';
import { isSet, memberSite, membersOf, settingOf, siteAt, textOf, type Setting } from './reading';

/** Applies to each item of a list, and to each value of a map. */
export function each(...specs: Spec[]): Constraint {
  let plan: Plan | undefined;
  return (site, judge) => {
    const { kind, children } = site.node;
    for (let i = 0; i < children.length; i++) {
      const node = children[i]!;
      const value = node.kind === 'scalar' ? node.value : true;
      if (value !== undefined && (value !== null || kind === 'list'))
        (plan ??= new Plan(specs)).run(memberSite(site, node), judge);
    }
  };
}

export function atMostItems(most: number): Constraint {
  return (site, judge) => {
    const { length } = site.node.children;
    if (length > most)
      judge.refuse('value', site, `${nameOf(site)} must have at most ${counted(most, 'item')}`, {
        found: `not ${length}`,
      });
  };
}

/** For a list or map that may be left out, but not left empty. */
export const notEmptyList: Constraint = (site, judge) => {
  if (site.node.kind !== 'scalar' && site.node.children.length === 0)
    judge.refuse('missing', site, `${nameOf(site)} must not be empty`);
};

export const forbidden: Constraint = (site, judge) => {
  const { node } = site;
  if (node.kind === 'list' && node.items.length === 0) return;
  const where = judge.circumstances.length > 0 ? '' : ` in this ${judge.resource.kind}`;
  judge.refuse('conflict', site, `${nameOf(site)} may not be set${where}`, {
    at: node.key,
    fix: unsafeFix(`Remove ${nameOf(site)}`, remove(node)),
  });
};

export const quoted = (names: readonly string[], conjunction: 'and' | 'or'): string =>
  listed(
    names.map((name) => `"${name}"`),
    conjunction,
  );

export function atMostOne(...names: string[]): Constraint {
  const group = new Set(names);
  return (site, judge) => {
    if (site.node.children.length < 2) return;
    let first: Node | undefined;
    for (const field of site.node.fields) {
      if (!group.has(field.name) || !isSet(site.node, field.name)) continue;
      if (first) refusePair(memberSite(site, field), first, judge);
      first ??= field;
    }
  };
}

export function refusePair(site: Site, other: Node, judge: Judge): void {
  judge.refuse('conflict', site, `${nameOf(site)} and "${other.name}" are mutually exclusive`, {
    at: site.node.key,
    related: [{ at: other.key, message: `"${other.name}" is set here.` }],
    fix: [site.node, other].map((field) => unsafeFix(`Remove "${field.name}"`, remove(field))),
  });
}

export function atLeastOne(...names: string[]): Constraint {
  return (site, judge) => {
    const { node, schema } = site;
    for (const { name } of node.fields) if (names.includes(name) && settingOf(node, name) !== '') return;
    if (!names.every((name) => settingOf(node, name) === '') || names.some((name) => judge.isMisplaced(node, name)))
      return;
    const known = names.filter((name) => !schema.fields || name in schema.fields);
    judge.refuse('missing', site, `${nameOf(site)} must specify one of ${quoted(known, 'or')}`);
  };
}

export const exactlyOne = (...names: string[]): Constraint => all(atLeastOne(...names), atMostOne(...names));

/** Undefined for an entry that takes no part. */
type KeyOf = (entry: Node) => string | undefined;

/** Spares the common case all further work. */
function hasRepeats(entries: readonly Node[], keyOf: KeyOf): boolean {
  const keys = new Set<string | undefined>();
  for (let i = 0; i < entries.length; i++) {
    const key = keyOf(entries[i]!);
    if (key !== undefined && keys.has(key)) return true;
    keys.add(key);
  }
  return false;
}

/** The later of two is underlined, at `field` if it has one. */
export function demandDistinct(
  entries: readonly Site[],
  keyOf: KeyOf,
  what: string,
  judge: Judge,
  field?: string,
): void {
  if (entries.length < 2) return;
  const seen = new Map<string, Site>();
  for (const entry of entries) {
    const key = keyOf(entry.node);
    const first = key === undefined ? undefined : seen.get(key);
    if (key !== undefined && !first) seen.set(key, entry);
    if (!first) continue;
    const [site, earlier] = [entry, first].map((one) => (field ? siteAt(one, field) : undefined) ?? one) as [
      Site,
      Site,
    ];
    const isCopy = JSON.stringify(entry.node) === JSON.stringify(first.node);
    judge.refuse('duplicate', site, `${what} must be unique`, {
      found: site.node.kind === 'scalar' ? `but ${show(site.node)} is used twice` : undefined,
      related: [{ at: earlier.node, message: 'It is first used here.' }],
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
  for (let i = 0; i < names.length; i++) {
    const part = settingOf(entry, names[i]!);
    if (part === undefined || (part === '' && i === 0)) return undefined;
    key += `${i === 0 ? '' : '\0'}${part === '' ? ((defaults?.(names[i]!) as Setting) ?? '') : part}`;
  }
  return key;
}

export function uniqueBy(...names: string[]): Constraint {
  return (site, judge) => {
    if (site.node.items.length < 2) return;
    const defaults = (name: string) => site.schema.items?.fields?.[name]?.default;
    const keyOf = (entry: Node) => keyOfFields(entry, names, defaults);
    if (hasRepeats(site.node.items, keyOf))
      demandDistinct(membersOf(site), keyOf, `${quoted(names, 'and')} in ${nameOf(site)}`, judge, names[0]);
  };
}

export const unique: Constraint = (site, judge) => {
  if (site.node.items.length < 2) return;
  const keyOf = (item: Node) => textOf(item) ?? (item.holdsUnknown ? undefined : JSON.stringify(item));
  if (hasRepeats(site.node.items, keyOf)) demandDistinct(membersOf(site), keyOf, `the items of ${nameOf(site)}`, judge);
};

/** An item such as `*` that already covers all others. */
export function standsAlone(value: string): Constraint {
  return (site, judge) => {
    const { items } = site.node;
    const item = items.length > 1 ? items.find((candidate) => candidate.string === value) : undefined;
    if (item)
      judge.refuse(
        'conflict',
        memberSite(site, item),
        `if ${quote(value)} is present, ${nameOf(site)} must not have other items`,
      );
  };
}

export function notTogether(one: string, other: string): Constraint {
  return (site, judge) => {
    const [first, second] = [one, other].map((value) => site.node.items.find((item) => item.string === value));
    if (first && second)
      judge.refuse('conflict', memberSite(site, second), `${nameOf(site)} must not contain both ${one} and ${other}`);
  };
}

/** The value must be one of the names that the object declares elsewhere. `names` is undefined when they are not all known. */
export function demandDeclared(
  site: Site | undefined,
  names: ReadonlySet<string> | undefined,
  noun: string,
  judge: Judge,
): void {
  const name = site && textOf(site.node);
  if (!site || !name || !names || names.has(name)) return;
  const meant = closest(name, names);
  const declared = [...names].filter(Boolean).slice(0, 20).map(quote);
  judge.refuse('undeclared', site, `there is no ${noun} named ${show(site.node)}`, {
    found: declared.length > 0 ? `only ${listed(declared)}` : undefined,
    fix: changeTo(site.node, meant),
  });
}
