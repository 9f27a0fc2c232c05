import { isNewerThanKnown } from '../../kubernetes/api/release';
import { retiredApi } from '../../kubernetes/api/history';
import {
  isBuiltInGroup,
  kindMeant,
  preferredVersion,
  resemblesBuiltInGroup,
} from '../../kubernetes/api/built-in-groups';
import { builtInKind, builtInKinds, builtInKindsNamed, knownReleases } from '../../schema/pack';
import { replaceValue } from '../../text/edit/edits';
import { show } from '../../text/wording';
import { changeTo, type ResourceContext, resourceRule, unsafeFix } from '../rule';

/** Bodies of requests and answers. They have no collection of their own, so discovery does not list them. */
const UNLISTED_KINDS = new Set(['ConversionReview', 'DeleteOptions', 'Eviction', 'Scale', 'Status', 'TokenRequest']);

export const unknownKind = resourceRule({
  id: 'schema/unknown-kind',
  severity: 'error',
  summary: 'A built-in API group has no such kind, or a built-in kind no such API version.',
  why: 'kubectl finds nowhere to send the object. Letter case matters, and the core group is written as a bare `v1`.',
  prevents: ['no matches for kind', 'resource mapping not found'],
  fixes: 'unsafe',
  example: {
    files: {
      'settings.yaml': `
        apiVersion: «core/v1»
        kind: ConfigMap
        metadata:
          name: settings`,
    },
  },
  check(context) {
    const { apiVersion, kind, group = '' } = context.resource;
    if (context.schema || !apiVersion || !kind) return;
    if (builtInKind(apiVersion, kind) || retiredApi(apiVersion, kind) || UNLISTED_KINDS.has(kind)) return;
    if (builtInKindsNamed(kind).length > 0) reportVersion(context, apiVersion, kind);
    else if (!/^([^/]+\/[^/]+|[^/.]+)$/.test(apiVersion)) reportForm(context);
    else if (isBuiltInGroup(group)) reportKind(context, apiVersion, kind);
  },
});

function reportForm({ resource, report }: ResourceContext): void {
  const at = resource.root.get('apiVersion')!;
  const demand = 'An apiVersion is a group and a version with one "/" between them';
  report(at, `${demand}, not ${show(at)} (no matches for kind).`);
}

function reportVersion({ resource, release, report }: ResourceContext, apiVersion: string, kind: string): void {
  const { group = '' } = resource;
  const isBuiltIn = isBuiltInGroup(group);
  if (!isBuiltIn && !resemblesBuiltInGroup(group)) return;
  const meant = preferredVersion(kind, release.version, group)?.apiVersion;
  const isRightGroup = !meant || meant.startsWith(`${group}/`);
  const couldBeNewer = release.isAssumed && isRightGroup && (!meant || majorOf(apiVersion) > majorOf(meant));
  // We know only the beta versions of the releases before our oldest.
  const couldBeOlder = release.isAssumed && release.version === knownReleases()[0] && apiVersion.includes('alpha');
  // Only a group with a dot can belong to a CRD.
  const couldBeCustom = !isBuiltIn && group.includes('.');
  const at = resource.root.get('apiVersion')!;
  const advice = meant ? ` Its apiVersion is ${meant}.` : '';
  report(at, `There is no ${kind} in ${show(at)} (no matches for kind).${advice}`, {
    fix: meant === undefined ? undefined : unsafeFix(`Change to ${meant}`, replaceValue(at, meant)),
    severity: isNewerThanKnown(release.chosen) && isBuiltIn && isRightGroup ? 'info' : undefined,
    uncertain: couldBeNewer || couldBeOlder || couldBeCustom,
  });
}

function reportKind(context: ResourceContext, apiVersion: string, kind: string): void {
  const { resource, release, report, notChecked } = context;
  const at = resource.root.get('kind')!;
  const kinds = builtInKinds()
    .filter((known) => known.apiVersion === apiVersion)
    .map((known) => known.kind);
  const meant = kindMeant(kind, kinds);
  const fact = `There is no kind ${show(at)} in ${show(resource.root.get('apiVersion')!)} (no matches for kind).`;
  if (meant) return report(at, `${fact} Did you mean "${meant}"?`, { fix: changeTo(at, meant) });
  // OpenShift and many tools have kinds of their own under a bare `v1`, and a CRD may add a version to a built-in group.
  if (resource.group === '' || kinds.length === 0)
    return notChecked(`${kind} of ${apiVersion}, which is no kind of Kubernetes itself`);
  const doubt = release.isAssumed
    ? ` Kubeproof knows the kinds of Kubernetes ${release.version}; set kubernetesVersion to be sure.`
    : '';
  report(at, fact + doubt, {
    severity: isNewerThanKnown(release.chosen) ? 'info' : undefined,
    uncertain: release.isAssumed,
  });
}

const majorOf = (apiVersion: string) => Number(/\/v(\d+)/.exec(apiVersion)?.[1] ?? 0);
