// The facts of every known tag, stored as the changes from one to the next.
import { onFirstUse } from '../../../libraries';
import { sameData } from '../../../project/query';
import { isPublic, type Release, type Variable } from './release';

export interface PackedRelease {
  readonly version: string;
  readonly galaxyVersion?: string;
  readonly buildsClusterGroup: boolean;
  readonly changed: Readonly<Record<string, Variable>>;
  readonly gone: readonly string[];
}

/** Oldest first. */
export const knownReleases = onFirstUse(() => unpack(require('../../../../data/kubespray.json') as PackedRelease[]));

export function unpack(packed: readonly PackedRelease[]): readonly Release[] {
  let previous = new Map<string, Variable>();
  return packed.map(({ version, galaxyVersion, buildsClusterGroup, changed, gone }) => {
    const variables = (previous = new Map(previous));
    for (const name of gone) variables.delete(name);
    for (const [name, variable] of Object.entries(changed)) variables.set(name, variable);
    return { version, label: `Kubespray ${version}`, galaxyVersion, buildsClusterGroup, variables };
  });
}

export function pack(releases: readonly Release[]): PackedRelease[] {
  return releases.map(({ version, galaxyVersion, buildsClusterGroup, variables }, i) => {
    const before = releases[i - 1]?.variables ?? new Map<string, Variable>();
    const changed = [...variables].filter(([name, variable]) => !sameData(variable, before.get(name)));
    const gone = [...before.keys()].filter((name) => !variables.has(name));
    return { version, galaxyVersion, buildsClusterGroup, gone, changed: Object.fromEntries(changed) };
  });
}

/** The releases in which an inventory is meant to set a name, oldest first. */
export function releasesWith(name: string): Release[] {
  return knownReleases().filter(({ variables }) => isPublic(variables.get(name)));
}

export const allKnownNames = onFirstUse(
  () => new Set(knownReleases().flatMap(({ variables }) => [...variables.keys()])),
);

/** `2.27.0`, or `2.27.0 to 2.28.1`. */
export function spanOf(releases: readonly Release[]): string {
  const [first, last] = [releases[0]!.version, releases.at(-1)!.version];
  return first === last ? first : `${first} to ${last}`;
}
