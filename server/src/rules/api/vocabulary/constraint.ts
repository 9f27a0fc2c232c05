// How constraints are written down and put together.
import { nameOf, type Site } from '../../../schema/walk';
import { listed } from '../../../text/wording';
import type { Judge, Particulars } from './judge';
import { hasItsShape, memberSite, settingOf } from './reading';

export interface Constraint {
  (site: Site, judge: Judge): void;
  /** It finds nothing where this spec would find nothing for want of its fields, so it need not run there. */
  likeSpec?: Spec;
  /** It is nothing but that spec, so a larger plan can take in its parts. */
  isJustSpec?: boolean;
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
export const filled: Constraint = () => {};

/** The same spec for several fields. */
export function alike(names: readonly string[], spec: Spec): Record<string, Spec> {
  const specs: Record<string, Spec> = {};
  for (const name of names) specs[name] = spec;
  return specs;
}

/** Marks a constraint that only wraps `spec`. */
export function wrapping(spec: Spec, constraint: Constraint): Constraint {
  constraint.likeSpec = spec;
  return constraint;
}

/** Marks a constraint that can find a fault only in a map with one of these fields. */
export function needing(names: readonly string[], constraint: Constraint): Constraint {
  return wrapping(alike(names, []), (site, judge) => constraint(site, judge));
}

/** Turns specs into one constraint. The work is done when it first runs. */
export function all(...specs: Spec[]): Constraint {
  let plan: Plan | undefined;
  const constraint = wrapping(specs, (site, judge) => (plan ??= new Plan(specs)).run(site, judge));
  constraint.isJustSpec = true;
  return constraint;
}

export function partsOf(spec: Spec, parts: (Constraint | FieldSpecs)[] = []): (Constraint | FieldSpecs)[] {
  if (Array.isArray(spec)) for (const part of spec as readonly Spec[]) partsOf(part, parts);
  else if (typeof spec === 'function' && spec.isJustSpec) partsOf(spec.likeSpec!, parts);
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
    const own = typeof part === 'function' ? part.likeSpec && triggersOf(part.likeSpec) : Object.keys(part);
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

const MAX_TRIGGERED = 30;

/** A spec arranged so that the work follows the fields that are written, not the many that could be. */
export class Plan {
  private fields: Map<string | undefined, FieldPlan> | undefined = undefined;
  private readonly needed: readonly string[] | undefined;
  private readonly always: Constraint[] = [];
  private readonly triggered: Constraint[] = [];
  private readonly isFilled: boolean;

  constructor(spec: Spec) {
    const parts = partsOf(spec);
    const needed = fieldsMarked(parts, required);
    this.needed = needed.length > 0 ? [...new Set(needed)] : undefined;
    this.isFilled = parts.includes(filled);
    for (const part of parts) {
      if (typeof part !== 'function') for (const name in part) this.field(name).specs.push(part[name]!);
      else if (part !== required && part !== optional && part !== filled) this.add(part);
    }
  }

  run(site: Site, judge: Judge): void {
    const { fields, always, triggered } = this;
    if (this.needed) demandFields(site, this.needed, judge);
    let triggers = 0;
    if (fields) {
      const { children } = site.node;
      for (let i = 0; i < children.length; i++) {
        const node = children[i]!;
        const field = fields.get(node.name);
        if (field === undefined) continue;
        triggers |= field.triggers;
        if (field.specs.length > 0) (field.plan ??= new Plan(field.specs)).runOnField(memberSite(site, node), judge);
      }
    }
    for (let i = 0; i < always.length; i++) always[i]!(site, judge);
    for (let i = 0; triggers !== 0; i++, triggers >>= 1) if (triggers & 1) triggered[i]!(site, judge);
  }

  runOnField(site: Site, judge: Judge): void {
    const value = site.node.kind === 'scalar' ? site.node.value : true;
    if (value === undefined || value === null || !hasItsShape(site)) return;
    if (value !== '' || site.schema.type !== 'string') return this.run(site, judge);
    if (!this.isFilled) return;
    const { faultCount } = judge;
    this.run(site, judge);
    if (judge.faultCount === faultCount) judge.refuse('value', site, `${nameOf(site)} must not be empty`);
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

/** `particulars` is asked only when a field is absent. */
export function demandFields(
  site: Site,
  names: readonly string[],
  judge: Judge,
  particulars?: () => Particulars,
): void {
  const { node } = site;
  let absent: string[] | undefined;
  for (let i = 0; i < names.length; i++) {
    const name = names[i]!;
    if (settingOf(node, name) !== '') continue;
    const empty = node.get(name);
    if (empty) judge.refuse('missing', memberSite(site, empty), `"${name}" must not be empty`);
    else if (!judge.isMisplaced(node, name)) (absent ??= []).push(`"${name}"`);
  }
  if (!absent) return;
  judge.refuse(
    'missing',
    site,
    `${nameOf(site)} lacks ${listed(absent)}${judge.circumstances.length > 0 ? ', which it needs' : ''}`,
    particulars?.(),
  );
}
