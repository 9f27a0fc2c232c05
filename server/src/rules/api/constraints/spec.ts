// How constraints are written down, put together and run.
import { nameOf, type Site } from '../../../schema/walk';
import { listed } from '../../../text/wording';
import { hasItsShape, memberSite, fieldValue, UNSET } from './reading';
import type { Validator, FaultDetails } from './validator';

export interface Constraint {
  (site: Site, validator: Validator): void;
  /** For speed: the constraint is skipped on a map that has none of the fields which this spec looks at. */
  trigger?: Spec;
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
  const specs: Record<string, Spec> = {};
  for (const name of names) specs[name] = spec;
  return specs;
}

/** Promises that `constraint` finds nothing in a map that has none of the fields which `trigger` looks at. */
export function triggeredBy(trigger: Spec, constraint: Constraint): Constraint {
  constraint.trigger = trigger;
  return constraint;
}

/** Runs a constraint only on a map with one of these fields. */
export function ifPresent(names: readonly string[], constraint: Constraint): Constraint {
  return triggeredBy(sameFor(names, []), (site, validator) => constraint(site, validator));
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

/** The fields without which a spec finds nothing; undefined if it may find a fault in any value. */
function triggersOf(spec: Spec): string[] | undefined {
  const names: string[] = [];
  for (const part of partsOf(spec)) {
    const own = typeof part === 'function' ? part.trigger && triggersOf(part.trigger) : Object.keys(part);
    if (!own) return undefined;
    names.push(...own);
  }
  return fieldsMarked(spec, required).length > 0 ? undefined : names;
}

interface FieldPlan {
  readonly specs: Spec[];
  plan: Plan | undefined;
  /** One bit for each of the triggered constraints that this field sets off. */
  triggers: number;
}

/** As many as fit into the bits of a small integer. Any more always run. */
const MAX_TRIGGERED = 30;

/** A spec arranged so that the work follows the fields that are written, not the many that could be. */
export class Plan {
  private fields: Map<string | undefined, FieldPlan> | undefined = undefined;
  private readonly needed: readonly string[] | undefined;
  private readonly always: Constraint[] = [];
  private readonly triggered: Constraint[] = [];
  private readonly refusesEmpty: boolean;

  constructor(spec: Spec) {
    const parts = partsOf(spec);
    const needed = fieldsMarked(parts, required);
    this.needed = needed.length > 0 ? [...new Set(needed)] : undefined;
    this.refusesEmpty = parts.includes(notEmptyIfSet);
    for (const part of parts) {
      if (typeof part !== 'function') for (const name in part) this.field(name).specs.push(part[name]!);
      else if (part !== required && part !== optional && part !== notEmptyIfSet) this.add(part);
    }
  }

  run(site: Site, validator: Validator): void {
    const { fields, always, triggered } = this;
    if (this.needed) requireFields(site, this.needed, validator);
    let triggers = 0;
    if (fields) {
      const { children } = site.node;
      for (let i = 0; i < children.length; i++) {
        const node = children[i]!;
        const field = fields.get(node.name);
        if (field === undefined) continue;
        triggers |= field.triggers;
        if (field.specs.length > 0)
          (field.plan ??= new Plan(field.specs)).runOnField(memberSite(site, node), validator);
      }
    }
    for (let i = 0; i < always.length; i++) always[i]!(site, validator);
    for (let i = 0; triggers !== 0; i++, triggers >>= 1) if (triggers & 1) triggered[i]!(site, validator);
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

  private add(constraint: Constraint): void {
    const names = this.triggered.length < MAX_TRIGGERED ? triggersOf(constraint) : undefined;
    for (const name of names ?? []) this.field(name).triggers |= 1 << this.triggered.length;
    (names ? this.triggered : this.always).push(constraint);
  }

  private field(name: string): FieldPlan {
    this.fields ??= new Map();
    if (!this.fields.has(name)) this.fields.set(name, { specs: [], plan: undefined, triggers: 0 });
    return this.fields.get(name)!;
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
  for (let i = 0; i < names.length; i++) {
    const name = names[i]!;
    if (fieldValue(node, name) !== UNSET) continue;
    const empty = node.get(name);
    if (empty) validator.refuse('missing', memberSite(site, empty), `"${name}" must not be empty`);
    else if (!validator.isMisplaced(node, name)) (absent ??= []).push(`"${name}"`);
  }
  if (!absent) return;
  const clause = validator.conditions.length > 0 ? ', which it needs' : '';
  validator.refuse('missing', site, `${nameOf(site)} lacks ${listed(absent)}${clause}`, details?.());
}
