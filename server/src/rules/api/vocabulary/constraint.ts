// How constraints are written down and put together.
import { nameOf, type Site } from '../../../schema/walk';
import { listed } from '../../../text/wording';
import type { Judge, Particulars } from './judge';
import { hasItsShape, isLegible, memberSite, settingOf } from './reading';

export type Constraint = (site: Site, judge: Judge) => void;

/**
 * One constraint; a list of specs that all apply; or specs by field name.
 * A field's spec is not applied to a value that is unknown, null or the empty string, which counts as not set.
 */
export type Spec = Constraint | readonly Spec[] | { readonly [field: string]: Spec };

/** Specs by the name of a schema type, such as `core.v1.Container`. */
export type TypeTable = Readonly<Record<string, Spec>>;

/** The field must be set, and not to an empty string or list. Those that the schema requires need not say so. */
export const required: Constraint = () => {};
/** The schema requires the field, but the server does not. */
export const optional: Constraint = () => {};
/** The field may be left out, but the empty string is no way to do so. */
export const filled: Constraint = () => {};

export function partsOf(spec: Spec): Exclude<Spec, readonly Spec[]>[] {
  return Array.isArray(spec) ? spec.flatMap(partsOf) : [spec as Exclude<Spec, readonly Spec[]>];
}

/** Turns a spec into one constraint. The work is done when it first runs. */
export function all(...specs: Spec[]): Constraint {
  let constraints: Constraint[] | undefined;
  return (site, judge) => {
    constraints ??= partsOf(specs).map((part) => (typeof part === 'function' ? part : byField(part)));
    for (let i = 0; i < constraints.length; i++) constraints[i]!(site, judge);
  };
}

/** The fields to which a spec gives a mark such as `optional`. */
export function fieldsMarked(spec: Spec, mark: Constraint): string[] {
  return partsOf(spec).flatMap((part) => (typeof part === 'function' ? [] : Object.keys(part).filter((name) => partsOf(part[name]!).includes(mark))));
}

function byField(specs: Readonly<Record<string, Spec>>): Constraint {
  const constraints = new Map(Object.entries(specs).map(([name, spec]) => [name, all(spec)]));
  const [needed, neverEmpty] = [fieldsMarked(specs, required), fieldsMarked(specs, filled)];
  return (site, judge) => {
    if (needed.length > 0) demandFields(site, needed, judge);
    for (const field of site.node.fields) {
      const constraint = constraints.get(field.name);
      if (!constraint || field.isNull || field.isUnknown) continue;
      const member = memberSite(site, field);
      if (!hasItsShape(member)) continue;
      const isEmpty = field.string === '' && member.schema.type === 'string';
      if (isEmpty && !neverEmpty.includes(field.name)) continue;
      const { faultCount } = judge;
      constraint(member, judge);
      if (isEmpty && judge.faultCount === faultCount) judge.refuse('value', member, `${nameOf(member)} must not be empty`);
    }
  };
}

export function demandFields(site: Site, names: readonly string[], judge: Judge, particulars?: Particulars): void {
  const { node } = site;
  let absent: string[] | undefined;
  for (const name of names) {
    if (settingOf(node, name) !== '') continue;
    const empty = node.get(name);
    if (empty) judge.refuse('missing', memberSite(site, empty), `"${name}" must not be empty`);
    else if (isLegible(node) && !judge.isAstray(node, name)) (absent ??= []).push(`"${name}"`);
  }
  if (absent) judge.refuse('missing', site, `${nameOf(site)} lacks ${listed(absent)}${judge.circumstances.length > 0 ? ', which it needs' : ''}`, particulars);
}

/** The same spec for several fields. */
export function alike(names: readonly string[], spec: Spec): Record<string, Spec> {
  return Object.fromEntries(names.map((name) => [name, spec]));
}
