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
    if (
      context.schema ||
      !apiVersion ||
      !kind ||
      builtInKind(apiVersion, kind) ||
      retiredApi(apiVersion, kind) ||
      UNLISTED_KINDS.has(kind)
    )
      return;
    if (builtInKindsNamed(kind).length > 0) reportVersion(context, apiVersion, kind, group);
    else if (!/^([^/]+\/[^/]+|[^/.]+)$/.test(apiVersion)) reportForm(context);
    else if (isBuiltInGroup(group)) reportKind(context, apiVersion, kind);
  },
});

function reportForm({ resource, report }: ResourceContext): void {
  const at = resource.root.get('apiVersion')!;
  report(
    at,
    `An apiVersion is a group and a version with one "/" between them, not ${show(at)} (no matches for kind).`,
  );
}

function reportVersion(
  { resource, release, report }: ResourceContext,
  apiVersion: string,
  kind: string,
  group: string,
): void {
  const isOurs = isBuiltInGroup(group);
  if (!isOurs && !resemblesBuiltInGroup(group)) return;
  const meant = preferredVersion(kind, release.version, group)?.apiVersion;
  const couldBeNewer =
    release.isAssumed &&
    (meant === undefined || (meant.startsWith(`${group}/`) && majorOf(apiVersion) > majorOf(meant)));
  // We know only the beta versions of the releases before our oldest.
  const couldBeOlder = release.isAssumed && release.version === knownReleases()[0] && apiVersion.includes('alpha');
  // Only a group with a dot can belong to a CRD.
  const couldBeCustom = !isOurs && group.includes('.');
  const at = resource.root.get('apiVersion')!;
  report(
    at,
    `There is no ${kind} in ${show(at)} (no matches for kind).${meant ? ` Its apiVersion is ${meant}.` : ''}`,
    {
      fix: meant === undefined ? undefined : unsafeFix(`Change to ${meant}`, replaceValue(at, meant)),
      severity:
        isNewerThanKnown(release.chosen) && isOurs && (!meant || meant.startsWith(`${group}/`)) ? 'info' : undefined,
      uncertain: couldBeNewer || couldBeOlder || couldBeCustom,
    },
  );
}

function reportKind(
  { resource, release, report, notChecked }: ResourceContext,
  apiVersion: string,
  kind: string,
): void {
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
