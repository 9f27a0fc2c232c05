// What a variable comes to on one host under one release.
import type { ScalarValue } from '../../text/dialects';
import type { Field } from '../../text/tree';
import { find, referenceIn, type Layer } from '../variables/precedence';
import type { Cluster } from './cluster';
import type { Release } from './catalog/release';

export interface Setting {
  readonly name: string;
  /** The line that sets it. Absent for a default. */
  readonly field: Field | undefined;
  /** The line that supplies the value: `field`, or the end of a chain of `{{ references }}`. */
  readonly node: Field | undefined;
  /** Absent if it is unknown, unset or a collection. */
  readonly value: ScalarValue | undefined;
  /** No file out of view is likely to change it. */
  readonly isSure: boolean;
}

const LONGEST_CHAIN = 20;

export class HostView {
  readonly namesRead = new Set<string>();

  constructor(
    readonly release: Release,
    private readonly cluster: Cluster,
    private readonly groups: ReadonlySet<string>,
    private readonly layers: readonly Layer[],
  ) {}

  isIn(group: string): boolean {
    return this.groups.has(group);
  }

  get(name: string, hops = 0): Setting {
    this.namesRead.add(name);
    const { field, mayBeOverridden } = find(this.layers, name);
    const isHidden = this.cluster.namesSetAbove.has(name) || (mayBeOverridden && !field) || hops > LONGEST_CHAIN;
    if (isHidden) return { name, field, node: undefined, value: undefined, isSure: false };
    if (field) return this.follow(field, !mayBeOverridden, hops);
    const fallback = this.release.variables.get(name)?.default;
    const value = typeof fallback === 'object' ? undefined : fallback;
    return { name, field, node: undefined, value, isSure: !this.cluster.hasAssumedHost };
  }

  /** What one definition comes to here, whether or not it wins. */
  follow(field: Field, isSure: boolean, hops = 0): Setting {
    const reference = referenceIn(field);
    if (reference === undefined) return { name: field.name, field, node: field, value: field.value, isSure };
    const target = this.get(reference, hops + 1);
    return { ...target, name: field.name, field, isSure: isSure && target.isSure };
  }

  /** Whether nothing sets it, in view or out of it. */
  isUnset(name: string): boolean {
    const { field, mayBeOverridden } = find(this.layers, name);
    this.namesRead.add(name);
    return !field && !mayBeOverridden && !this.cluster.namesSetAbove.has(name);
  }
}

/** The string `false` is on or off depending on the task that reads it, so it is neither. */
export const isOn = ({ value }: Setting): boolean =>
  value === true || (typeof value === 'string' && /^(true|yes)$/i.test(value));

export const isOff = ({ value }: Setting): boolean => value === false;

export function onSomeHost(cluster: Cluster, release: Release, holds: (host: HostView) => boolean): boolean {
  return judgeHosts(cluster, release, (host) => [holds(host)]).includes(true);
}

export function onEveryHost(cluster: Cluster, release: Release, holds: (host: HostView) => boolean): boolean {
  return !onSomeHost(cluster, release, (host) => !holds(host));
}

/** Gathers what `judge` finds on each host. Hosts are judged together unless they set a variable that it reads. */
export function judgeHosts<Result>(
  cluster: Cluster,
  release: Release,
  judge: (host: HostView) => readonly Result[],
): Result[] {
  return cluster.cohorts.flatMap(({ groups, layers, members, overriders, opaqueMembers }) => {
    const common = new HostView(release, cluster, groups, layers);
    const shared = judge(common);
    const special = new Set([...opaqueMembers, ...[...common.namesRead].flatMap((name) => overriders.get(name) ?? [])]);
    const own = [...special].flatMap((member) =>
      judge(new HostView(release, cluster, groups, [...layers, ...member.layers])),
    );
    return special.size > 0 && special.size === members.length ? own : [...shared, ...own];
  });
}
