// Which API groups are Kubernetes' own, and what a wrong apiVersion or kind in them may have been meant as.
import { onFirstUse } from '../../libraries';
import { builtInKinds, builtInKindsNamed, type BuiltInKind } from '../../schema/pack';
import { editDistance } from '../../util/similar';
import { retiredApis } from './history';

export const groupOf = (apiVersion: string): string => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
export const versionOf = (apiVersion = ''): string => apiVersion.slice(apiVersion.indexOf('/') + 1);

const groups = onFirstUse(
  () => new Set([...builtInKinds(), ...retiredApis()].map(({ apiVersion }) => groupOf(apiVersion))),
);

/** The core group is the empty one. */
export function isBuiltInGroup(group: string): boolean {
  return groups().has(group);
}

/** Whether a group is a slip for one of ours, as `core`, `app`, `rbac` and `apps.k8s.io` are. */
export function resemblesBuiltInGroup(group: string): boolean {
  const stem = group.toLowerCase().replace(/\.k8s\.io$/, '');
  const isSlipFor = (own: string) =>
    own === stem || own.startsWith(`${stem}.`) || editDistance(group.toLowerCase(), own, 1) <= 1;
  return stem === 'core' || [...groups()].some((own) => own !== '' && isSlipFor(own));
}

/** The API version to write for a kind: one that the release serves, in the given group if it can be, and the newest. */
export function preferredVersion(kind: string, release: string, group?: string): BuiltInKind | undefined {
  const served = builtInKindsNamed(kind).filter(({ servedIn }) => servedIn.includes(release));
  const stable = served.filter(({ apiVersion }) => !/alpha|beta/.test(apiVersion));
  const choices = stable.length > 0 ? stable : served;
  return choices.findLast(({ apiVersion }) => groupOf(apiVersion) === group) ?? choices.at(-1);
}

/** The kind that a word is a near miss of. Kinds are few and some are short, so this is bolder than `closest`. */
export function kindMeant(word: string, kinds: readonly string[]): string | undefined {
  const wanted = word.toLowerCase().replace(/[-_ ]/g, '');
  const limit = wanted.length <= 7 ? 1 : 2;
  const distances = kinds.map((kind) => editDistance(wanted, kind.toLowerCase(), limit));
  const least = Math.min(...distances);
  return least <= limit ? kinds[distances.indexOf(least)] : undefined;
}
