// Constraints that hold only beside certain other values, or only in certain releases.
import { all, wrapping, type Constraint, type Spec } from './constraint';
import { DEPENDS_ON_RELEASE, type Judge } from './judge';
import { enclosing, settingAt, settingOf, type Setting } from './reading';

/** A test of a field below the value at hand. It never holds for an unknown value. */
export interface Condition {
  readonly path: readonly string[];
  holds(setting: NonNullable<Setting>): boolean;
}

export const UNSET = '';

export const is = (path: string, ...values: Setting[]): Condition => ({
  path: path.split('.'),
  holds: (setting) => values.includes(setting),
});
export const isNot = (path: string, ...values: Setting[]): Condition => ({
  path: path.split('.'),
  holds: (setting) => !values.includes(setting),
});
export const has = (path: string): Condition => isNot(path, UNSET);
export const lacks = (path: string): Condition => is(path, UNSET);

export function when(condition: Condition, ...specs: Spec[]): Constraint {
  const constraint = all(specs);
  return wrapping(condition.holds(UNSET) ? specs : { [condition.path[0]!]: [] }, (site, judge) => {
    const setting =
      condition.path.length === 1 ? settingOf(site.node, condition.path[0]!) : settingAt(site.node, ...condition.path);
    if (setting === undefined || !condition.holds(setting)) return;
    judge.circumstances.push({ holder: site.node, path: condition.path, isUnset: setting === UNSET });
    constraint(site, judge);
    judge.circumstances.pop();
  });
}

/** Passes over some values. */
export function unless(values: readonly unknown[], ...specs: Spec[]): Constraint {
  const constraint = all(specs);
  return (site, judge) => {
    if (!values.includes(site.node.value)) constraint(site, judge);
  };
}

/** For fields in which the server cannot tell `0`, `false` or `""` from no value. */
export const unlessZero = (...specs: Spec[]): Constraint => unless([0, false, ''], specs);

const minorOf = (version: string): number => Number(version.slice(2));

export function isAtLeast(judge: Judge, version: string): boolean {
  return minorOf(judge.context.release.version) >= minorOf(version);
}

/** The server has checked this since a release. */
export const since = (version: string, ...specs: Spec[]): Constraint =>
  inReleases((judge) => isAtLeast(judge, version), specs);

/** The server stopped checking this with a release. */
export const before = (version: string, ...specs: Spec[]): Constraint =>
  inReleases((judge) => !isAtLeast(judge, version), specs);

function inReleases(applies: (judge: Judge) => boolean, specs: Spec): Constraint {
  const constraint = all(specs);
  return wrapping(specs, (site, judge) => {
    if (!applies(judge)) return;
    const { doubt } = judge;
    if (judge.context.release.isAssumed) judge.doubt ??= DEPENDS_ON_RELEASE;
    constraint(site, judge);
    judge.doubt = doubt;
  });
}

/** Faults found by these specs are warnings, for the reason given. */
export function doubtfully(reason: string, ...specs: Spec[]): Constraint {
  const constraint = all(specs);
  return wrapping(specs, (site, judge) => {
    const { doubt } = judge;
    judge.doubt = reason;
    constraint(site, judge);
    judge.doubt = doubt;
  });
}

/** The server checks this even in a value that it otherwise passes over. */
export function regardless(...specs: Spec[]): Constraint {
  const constraint = all(specs);
  return wrapping(specs, (site, judge) => {
    judge.isFirm = true;
    constraint(site, judge);
    judge.isFirm = false;
  });
}

/** The server drops or never reads the value, so nothing in it is a fault. */
export const ignored: Constraint = ({ node }, judge) => judge.excuse(node);

/** The server stores the value unchecked, so faults in it are warnings, for the reason given. */
export function uncheckedAs(reason: string): Constraint {
  return ({ node }, judge) => judge.excuse(node, reason);
}

export const unchecked = uncheckedAs('The API server does not check this when it creates the object.');

/** Earlier releases store the value unchecked, or drop it because its feature gate is off. */
export function checkedSince(version: string): Constraint {
  return ({ node }, judge) => {
    const { release } = judge.context;
    if (!isAtLeast(judge, version))
      judge.excuse(node, `With default feature gates, Kubernetes ${release.version} does not check this.`);
    else if (release.isAssumed) judge.excuse(node, DEPENDS_ON_RELEASE);
  };
}

/** No release that we have asked keeps the value unless a feature gate is switched on. */
export const gated = uncheckedAs('The API server checks this only where its feature gate is on.');

/** Put on a rare field, this runs a constraint on the whole pod around it, once. */
export function onItsPod(constraint: Constraint): Constraint {
  return (site, judge) => {
    const podSpec = enclosing(site, 'core.v1.PodSpec');
    if (podSpec && judge.isFirst(constraint, podSpec.node)) constraint(podSpec, judge);
  };
}
