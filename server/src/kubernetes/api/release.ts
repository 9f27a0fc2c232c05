import type { Settings } from '../../project/settings';
import { knownReleases } from '../../schema/pack';
import { rememberLast } from '../../util/memo';
import { compareVersions, minorVersion } from '../../values/versions';

/** The Kubernetes release that manifests are judged for. */
export interface TargetRelease {
  /** The known release whose schemas are used. */
  readonly version: string;
  /** The user chose none, or one that we do not know. */
  readonly isAssumed: boolean;
  /** What the user chose. */
  readonly chosen: string | undefined;
}

export function targetRelease({ kubernetesVersion }: Settings): TargetRelease {
  return releaseNamed(kubernetesVersion);
}

/** What such a release may have added is at most a note. */
export function isNewerThanKnown(release: string | undefined): boolean {
  return release !== undefined && compareVersions(release, knownReleases().at(-1)!) > 0;
}

const releaseNamed = rememberLast((kubernetesVersion: string | undefined): TargetRelease => {
  const known = knownReleases();
  const chosen = kubernetesVersion === undefined ? undefined : minorVersion(kubernetesVersion);
  if (chosen !== undefined && known.includes(chosen)) return { version: chosen, isAssumed: false, chosen };
  return {
    version: chosen !== undefined && compareVersions(chosen, known[0]!) < 0 ? known[0]! : known.at(-1)!,
    isAssumed: true,
    chosen,
  };
});
