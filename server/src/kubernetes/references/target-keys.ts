// The keys of the ConfigMaps and Secrets that references find, also of those that are encrypted or yet to be made.
import { dataKeysOf, mayGainKeys } from '../data/keys';
import type { Resource } from '../resource';
import type { Match } from '../scope/scope';
import { outputsOf } from './outputs';
import type { Reference } from './references';

export interface KeyedTarget {
  /** The ConfigMap or Secret, or the object from which it is made. */
  readonly resource: Resource;
  readonly keys: readonly string[];
}

/** Empty unless all the keys of all the candidates are known. */
export function keyedTargetsOf(match: Match, { kind, name }: Reference): KeyedTarget[] {
  const candidates = match.is === 'unknown' && !match.isGuessed ? match.standIns : match.resources;
  const targets = candidates.map((resource) => ({ resource, keys: keysMadeBy(resource, kind, name) }));
  return targets.every((target): target is KeyedTarget => target.keys !== undefined) ? targets : [];
}

/** Of the object of this kind and name that a resource is or makes. Undefined if there may be more. */
export function keysMadeBy(resource: Resource, kind: string, name: string): readonly string[] | undefined {
  if (resource.isUnreadable) return undefined;
  if (resource.kind === kind)
    return mayGainKeys(resource) ? undefined : dataKeysOf(resource).map((entry) => entry.name);
  const output = outputsOf(resource).find((each) => each.kind === kind && each.name === name);
  const keys = output?.row.keys?.(resource);
  return keys?.length ? keys : undefined;
}
