// Constraints on lists, and on several fields of a map at once.
import { nameOf, type Site } from '../../../schema/walk';
import { addField, remove } from '../../../text/edit/edits';
import { closest } from '../../../util/similar';
import type { Node } from '../../../text/tree';
import { counted, listed, quote, show } from '../../../text/wording';
import { changeTo, unsafeFix } from '../../rule';
import { is, when } from './conditions';
import { all, required, requireFields, sameFor, type Constraint, type Spec } from './spec';
import { oneOf } from './values';
import type { Validator } from './validator';
import { fieldValue, isSet, memberSite, textOf, UNSET } from './reading';

/** Applies to each item of a list, and to each value of a map. */
export function each(...specs: Spec[]): Constraint {
  const constraint = all(specs);
  return (site, validator) => {
    for (const node of site.node.children) {
      // An empty item of a list is decoded as a zero value, but kubectl drops an empty field of a map.
      if (node.isUnknown || (node.isNull && site.node.kind !== 'list')) continue;
      constraint(memberSite(site, node), validator);
    }
  };
}

export function maxItems(most: number): Constraint {
  return (site, validator) => {
    const { length } = site.node.children;
    if (length > most)
      validator.refuse('value', site, `${nameOf(site)} must have at most ${counted(most, 'item')}`, {
        found: `not ${length}`,
      });
  };
}

/** For a list or map that may be left out, but not left empty. */
export const notEmptyList: Constraint = (site, validator) => {
  if (site.node.kind !== 'scalar' && site.node.children.length === 0)
    validator.refuse('missing', site, `${nameOf(site)} must not be empty`);
};

/** kubectl drops the fields that have no value. */
export const notEmptyMap: Constraint = (site, validator) => {
  if (site.node.kind === 'map' && site.node.fields.every(({ isNull }) => isNull))
    validator.refuse('missing', site, `${nameOf(site)} must not be empty`);
};

/** For a map of strings. Its keys count too. */
export function maxTotalBytes(most: number): Constraint {
  return (site, validator) => {
    let bytes = 0;
    for (const { name, string } of site.node.fields) bytes += Buffer.byteLength(name) + Buffer.byteLength(string ?? '');
    if (bytes > most)
      validator.refuse('value', site, `${nameOf(site)} must have at most ${most} bytes`, { found: `not ${bytes}` });
  };
}

/** Requires a field, and offers to add it with each of the values that are likely in its map. */
export function requiredWithFixes(name: string, likely: (map: Node) => string[], found?: string): Constraint {
  const adding = (map: Node, value: string) => unsafeFix(`Add "${name}: ${value}"`, addField(map, name, value));
  return (site, validator) =>
    requireFields(site, [name], validator, () => ({
      found,
      fix: site.node.field(name) ? [] : likely(site.node).map((value) => adding(site.node, value)),
    }));
}

export const forbidden: Constraint = (site, validator) => {
  const { node } = site;
  if (node.kind === 'list' && node.items.length === 0) return;
  const where = validator.conditions.length > 0 ? '' : ` in this ${validator.resource.kind}`;
  validator.refuse('conflict', site, `${nameOf(site)} may not be set${where}`, {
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
  return (site, validator) => {
    if (site.node.children.length < 2) return;
    let first: Node | undefined;
    for (const field of site.node.fields) {
      if (!group.has(field.name) || !isSet(site.node, field.name)) continue;
      if (first) refusePair(memberSite(site, field), first, validator);
      first ??= field;
    }
  };
}

/** For a field that may not stand beside another. Unlike `atMostOne`, it can be limited to some values of the field. */
export function notBeside(name: string): Constraint {
  return (site, validator) => {
    const holder = site.parent!.node;
    if (isSet(holder, name)) refusePair(site, holder.get(name)!, validator);
  };
}

export function refusePair(site: Site, other: Node, validator: Validator): void {
  validator.refuse('conflict', site, `${nameOf(site)} and "${other.name}" are mutually exclusive`, {
    at: site.node.key,
    related: [{ at: other.key, message: `"${other.name}" is set here.` }],
    fix: [site.node, other].map((field) => unsafeFix(`Remove "${field.name}"`, remove(field))),
  });
}

export function atLeastOne(...names: string[]): Constraint {
  return (site, validator) => {
    const { node, schema } = site;
    for (const { name } of node.fields) if (names.includes(name) && fieldValue(node, name) !== UNSET) return;
    if (
      !names.every((name) => fieldValue(node, name) === UNSET) ||
      names.some((name) => validator.isMisplaced(node, name))
    )
      return;
    const known = names.filter((name) => !schema.fields || name in schema.fields);
    validator.refuse('missing', site, `${nameOf(site)} must specify one of ${quoted(known, 'or')}`);
  };
}

export const exactlyOne = (...names: string[]): Constraint => all(atLeastOne(...names), atMostOne(...names));

/** The value of `discriminator` says which one of the fields is set. `members` has the field for each value. */
export function union(discriminator: string, members: Readonly<Record<string, string>>): Spec {
  return [
    { [discriminator]: oneOf(...Object.keys(members)) },
    Object.entries(members).map(([value, field]) =>
      when(is(discriminator, value), { ...sameFor(Object.values(members), forbidden), [field]: required }),
    ),
  ];
}

/** An item such as `*` that already covers all others. */
export function standsAlone(value: string): Constraint {
  return (site, validator) => {
    const { items } = site.node;
    const item = items.length > 1 && items.find(({ string }) => string === value);
    if (!item) return;
    const demand = `if ${quote(value)} is present, ${nameOf(site)} must not have other items`;
    validator.refuse('conflict', memberSite(site, item), demand);
  };
}

export function notTogether(one: string, other: string): Constraint {
  return (site, validator) => {
    const [first, second] = [one, other].map((value) => site.node.items.find((item) => item.string === value));
    if (first && second)
      validator.refuse(
        'conflict',
        memberSite(site, second),
        `${nameOf(site)} must not contain both ${one} and ${other}`,
      );
  };
}

/** The value must be one of the names that the object declares elsewhere. `names` is undefined when they are not all known. */
export function requireDeclared(
  site: Site | undefined,
  names: ReadonlySet<string> | undefined,
  noun: string,
  validator: Validator,
): void {
  const name = site && textOf(site.node);
  if (!site || !name || !names || names.has(name)) return;
  const meant = closest(name, names);
  const declared = [...names].filter(Boolean).slice(0, 20).map(quote);
  validator.refuse('undeclared', site, `there is no ${noun} named ${show(site.node)}`, {
    found: declared.length > 0 ? `only ${listed(declared)}` : undefined,
    fix: changeTo(site.node, meant),
  });
}
