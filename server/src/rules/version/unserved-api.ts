import { builtInKind, builtInKindsNamed, knownReleases, type BuiltInKind } from '../../schema/pack';
import { compareVersions } from '../../values/versions';
import { resourceRule } from '../rule';
import { retirementOf } from './retirement';

export const unservedApi = resourceRule({
  id: 'version/unserved-api',
  severity: 'error',
  summary: 'An object uses an API version that the chosen release does not have, or has switched off.',
  why:
    'The API server does not know the kind in this version. ' +
    'Alpha versions and new beta versions are served only where `--runtime-config` asks for them.',
  prevents: ['no matches for kind'],
  example: {
    settings: { kubernetesVersion: '1.32' },
    files: {
      'range.yaml': `
        apiVersion: «networking.k8s.io/v1»
        kind: ServiceCIDR
        metadata:
          name: extra
        spec:
          cidrs: [10.112.0.0/16]`,
    },
  },
  check(context) {
    const { resource, release, report } = context;
    const known = builtInKind(resource.apiVersion ?? '', resource.kind ?? '');
    if (!known || known.servedIn.includes(release.version) || (retirementOf(context)?.stage ?? 'current') !== 'current')
      return;
    const at = resource.root.get('apiVersion')!;
    const subject = `${known.kind} of ${known.apiVersion}`;
    const served = builtInKindsNamed(known.kind).find(({ servedIn }) => servedIn.includes(release.version));
    const advice = served ? ` ${served.apiVersion} is served by default.` : '';
    if (known.optionalIn.includes(release.version)) {
      return report(at, `${subject} is served only where it is switched on with --runtime-config.${advice}`, {
        severity: 'info',
      });
    }
    const doubt = release.chosen === undefined ? ' Set kubernetesVersion if your clusters are older.' : '';
    report(at, `${subject} ${lifeOf(known, release.version)} (no matches for kind).${advice}${doubt}`, {
      uncertain: release.isAssumed,
    });
  },
});

function lifeOf({ servedIn, optionalIn }: BuiltInKind, version: string): string {
  const releases = [...servedIn, ...optionalIn].sort(compareVersions);
  if (compareVersions(version, releases[0]!) < 0)
    return `came with Kubernetes ${releases[0]}, so ${version} does not have it`;
  return `was removed in Kubernetes ${knownReleases()[knownReleases().indexOf(releases.at(-1)!) + 1]}`;
}
