// How constraints are written down, put together and run.
import { nameOf, type Site } from '../../../schema/walk';
import { listed } from '../../../text/wording';
import { append } from '../../../util/grouping';
import { fieldValue, hasItsShape, memberSite, UNSET } from './reading';
import type { FaultDetails, Validator } from './validator';

export interface Constraint {
  (site: Site, validator: Validator): void;
  /** For speed: the constraint only runs these specs, so a larger plan can take them in. */
  parts?: Spec;
}

/**
 * One constraint; a list of specs that all apply; or specs by field name.
 * A field's spec is not applied to a value that is unknown, null or the empty string, which counts as not set.
 */
export type Spec = Constraint | readonly Spec[] | FieldSpecs;
type FieldSpecs = { readonly [field: string]: Spec };

/** Specs by the name of a schema type, such as `core.v1.Container`. */
export type TypeTable = Readonly<Record<string, Spec>>;

/** The field must be set, and not to an empty string or list. Those that the schema requires need not say so. */
export const required: Constraint = () => {};
/** The schema requires the field, but the server does not. */
export const optional: Constraint = () => {};
/** The field may be left out, but the empty string is no way to do so. */
export const notEmptyIfSet: Constraint = () => {};

/** One spec for several fields or types. */
export function sameFor(names: readonly string[], spec: Spec): Record<string, Spec> {
  return Object.fromEntries(names.map((name) => [name, spec]));
}

/** Turns specs into one constraint. They are planned when it first runs. */
export function all(...specs: Spec[]): Constraint {
  let plan: Plan | undefined;
  const constraint: Constraint = (site, validator) => (plan ??= new Plan(specs)).run(site, validator);
  constraint.parts = specs;
  return constraint;
}

/** A spec with its nested lists flattened. */
export function partsOf(spec: Spec, parts: (Constraint | FieldSpecs)[] = []): (Constraint | FieldSpecs)[] {
  if (Array.isArray(spec)) for (const part of spec as readonly Spec[]) partsOf(part, parts);
  else if (typeof spec === 'function' && spec.parts) partsOf(spec.parts, parts);
  else parts.push(spec as Constraint | FieldSpecs);
  return parts;
}

/** The fields to which a spec gives a mark such as `optional`. */
export function fieldsMarked(spec: Spec, mark: Constraint): string[] {
  return partsOf(spec).flatMap((part) =>
    typeof part === 'function' ? [] : Object.keys(part).filter((name) => partsOf(part[name]!).includes(mark)),
  );
}

/** A spec arranged so that the work follows the fields that are written, not the many that could be. */
export class Plan {
  private readonly needed: readonly string[];
  private readonly constraints: Constraint[] = [];
  private readonly fields = new Map<string | undefined, Plan>();
  private readonly refusesEmpty: boolean;

  constructor(spec: Spec) {
    const parts = partsOf(spec);
    this.needed = [...new Set(fieldsMarked(parts, required))];
    this.refusesEmpty = parts.includes(notEmptyIfSet);
    const fieldSpecs = new Map<string, Spec[]>();
    for (const part of parts) {
      if (typeof part !== 'function') for (const name in part) append(fieldSpecs, name, part[name]!);
      else if (part !== required && part !== optional && part !== notEmptyIfSet) this.constraints.push(part);
    }
    for (const [name, specs] of fieldSpecs) this.fields.set(name, new Plan(specs));
  }

  run(site: Site, validator: Validator): void {
    if (this.needed.length > 0) requireFields(site, this.needed, validator);
    if (this.fields.size > 0)
      for (const node of site.node.children) this.fields.get(node.name)?.runOnField(memberSite(site, node), validator);
    for (const constraint of this.constraints) constraint(site, validator);
  }

  runOnField(site: Site, validator: Validator): void {
    const value = site.node.kind === 'scalar' ? site.node.value : true;
    if (value === undefined || value === null || !hasItsShape(site)) return;
    if (value !== '' || site.schema.type !== 'string') return this.run(site, validator);
    if (!this.refusesEmpty) return;
    const { faultCount } = validator;
    this.run(site, validator);
    if (validator.faultCount === faultCount) validator.refuse('value', site, `${nameOf(site)} must not be empty`);
  }
}

/** `details` is called only when a field is absent. */
export function requireFields(
  site: Site,
  names: readonly string[],
  validator: Validator,
  details?: () => FaultDetails,
): void {
  const { node } = site;
  let absent: string[] | undefined;
  for (const name of names) {
    if (fieldValue(node, name) !== UNSET) continue;
    const empty = node.get(name);
    if (empty) validator.refuse('missing', memberSite(site, empty), `"${name}" must not be empty`);
    else if (!validator.isMisplaced(node, name)) (absent ??= []).push(`"${name}"`);
  }
  if (!absent) return;
  const clause = validator.conditions.length > 0 ? ', which it needs' : '';
  validator.refuse('missing', site, `${nameOf(site)} lacks ${listed(absent)}${clause}`, details?.());
}
