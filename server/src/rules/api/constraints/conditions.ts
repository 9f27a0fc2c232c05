// Constraints that hold only beside certain other values, or only in certain releases.
import { nameOf } from '../../../schema/walk';
import { all, type Constraint, type Spec } from './spec';
import { DEPENDS_ON_RELEASE, type Validator } from './validator';
import { fieldValue, fieldValueAt, podSpecOf, UNSET, type FieldValue } from './reading';

/** A test of a field below the value at hand. It never holds for an unknown value. */
export interface Condition {
  readonly path: readonly string[];
  holds(value: NonNullable<FieldValue>): boolean;
}

export const is = (path: string, ...values: FieldValue[]): Condition => ({
  path: path.split('.'),
  holds: (value) => values.includes(value),
});
export const isNot = (path: string, ...values: FieldValue[]): Condition => ({
  path: path.split('.'),
  holds: (value) => !values.includes(value),
});
export const has = (path: string): Condition => isNot(path, UNSET);
export const lacks = (path: string): Condition => is(path, UNSET);

export function when(condition: Condition, ...specs: Spec[]): Constraint {
  const { path } = condition;
  const constraint = all(specs);
  return (site, validator) => {
    const value = path.length === 1 ? fieldValue(site.node, path[0]!) : fieldValueAt(site.node, ...path);
    if (value === undefined || !condition.holds(value)) return;
    validator.conditions.push({ holder: site.node, path, isUnset: value === UNSET });
    constraint(site, validator);
    validator.conditions.pop();
  };
}

/** Runs a constraint only on a map with one of these fields. Unlike `when`, it is not named in messages. */
export function ifPresent(names: readonly string[], constraint: Constraint): Constraint {
  return (site, validator) => {
    if (names.some((name) => site.node.field(name))) constraint(site, validator);
  };
}

/** Passes over some values. */
export function unless(values: readonly unknown[], ...specs: Spec[]): Constraint {
  const constraint = all(specs);
  return (site, validator) => {
    if (!values.includes(site.node.value)) constraint(site, validator);
  };
}

/** For fields in which the server cannot tell `0`, `false` or `""` from no value. */
export const unlessZero = (...specs: Spec[]): Constraint => unless([0, false, ''], specs);

const minorOf = (version: string): number => Number(version.slice(2));

export function isAtLeast(validator: Validator, version: string): boolean {
  return minorOf(validator.context.release.version) >= minorOf(version);
}

/** The server has checked this since a release. */
export const since = (version: string, ...specs: Spec[]): Constraint =>
  inReleases((validator) => isAtLeast(validator, version), specs);

/** The server stopped checking this with a release. */
export const before = (version: string, ...specs: Spec[]): Constraint =>
  inReleases((validator) => !isAtLeast(validator, version), specs);

function inReleases(applies: (validator: Validator) => boolean, specs: Spec): Constraint {
  const constraint = all(specs);
  return (site, validator) => {
    if (!applies(validator)) return;
    const { doubt } = validator;
    if (validator.context.release.isAssumed) validator.doubt ??= DEPENDS_ON_RELEASE;
    constraint(site, validator);
    validator.doubt = doubt;
  };
}

/** Faults found by these specs are warnings, for the reason given. */
export function uncertain(reason: string, ...specs: Spec[]): Constraint {
  const constraint = all(specs);
  return (site, validator) => {
    const { doubt } = validator;
    validator.doubt = reason;
    constraint(site, validator);
    validator.doubt = doubt;
  };
}

/** The server checks this even in a value that it otherwise passes over. */
export function alwaysChecked(...specs: Spec[]): Constraint {
  const constraint = all(specs);
  return (site, validator) => {
    validator.isAlwaysChecked = true;
    constraint(site, validator);
    validator.isAlwaysChecked = false;
  };
}

/** The server drops or never reads the value, so nothing in it is a fault. */
export const ignored: Constraint = ({ node }, validator) => validator.excuse(node);

/** The server stores the value unchecked, so faults in it are warnings, for the reason given. */
export function uncheckedAs(reason: string): Constraint {
  return ({ node }, validator) => validator.excuse(node, reason);
}

export const unchecked = uncheckedAs('The API server does not check this when it creates the object.');

/** Earlier releases store the value unchecked, or drop it because its feature gate is off. */
export function checkedSince(version: string): Constraint {
  return ({ node }, validator) => {
    const { release } = validator.context;
    if (!isAtLeast(validator, version))
      validator.excuse(node, `With default feature gates, Kubernetes ${release.version} does not check this.`);
    else if (release.isAssumed) validator.excuse(node, DEPENDS_ON_RELEASE);
  };
}

/** No release that we have asked keeps the value unless a feature gate is switched on. */
export const gated = uncheckedAs('The API server checks this only where its feature gate is on.');

/**
 * For one of several fields of which a map must have one. Before `release` the server drops it unless `gate` is on,
 * and then misses the `others`.
 */
export function lostWithoutGate(gate: string, release: string, others: readonly string[]): Constraint {
  const refuseIfAlone: Constraint = (site, validator) => {
    if (others.some((name) => site.parent!.node.get(name))) return;
    const demand = `${nameOf(site)} needs the feature gate ${gate}, which is off by default before ${release}`;
    validator.refuse('conflict', site, demand, { at: site.node.key });
  };
  return alwaysChecked(before(release, uncertain('It passes where that gate is on.', refuseIfAlone)));
}

/** Put on a rare field, this runs a constraint on the whole pod around it, once. */
export function oncePerPod(constraint: Constraint): Constraint {
  return (site, validator) => {
    const podSpec = podSpecOf(site);
    if (podSpec && validator.isFirst(constraint, podSpec.node)) constraint(podSpec, validator);
  };
}
