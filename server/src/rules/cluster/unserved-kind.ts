import { isBuiltInGroup } from '../../kubernetes/built-in-groups';
import { FilesOverCluster } from '../../kubernetes/cluster/cluster-scope';
import { isServed, versionNamesOf } from '../../kubernetes/cluster/crd-versions';
import type { Resource } from '../../kubernetes/resource';
import { definitionKey } from '../../kubernetes/scope-keys';
import { builtInKind, builtInKindsNamed } from '../../schema/pack';
import { listed, show } from '../../text/wording';
import { resourceRule, type ResourceContext } from '../rule';
import { retirementOf } from '../version/retirement';
import { fileScopesOf, installerIn } from './later-makers';

export const unservedKind = resourceRule({
  id: 'cluster/unserved-kind',
  severity: 'error',
  summary: 'The cluster does not serve the kind, or the API version, of an object.',
  why: 'kubectl finds nowhere to send the object. Install the CRD or operator first, or use a version that the cluster serves. A CRD among the files counts as installed.',
  prevents: ['no matches for kind', 'ensure CRDs are installed first'],
  needsIndex: true,
  example: { files: {} },
  check(context) {
    const { resource, scope, report } = context;
    const { apiVersion, kind, group = '', root } = resource;
    if (!(scope instanceof FilesOverCluster) || !apiVersion || !kind) return;
    const { api } = scope.live.cluster;
    if (api.exactly(apiVersion, kind) || api.brokenVersions.includes(apiVersion) || isReportedOffline(context, apiVersion, kind)) return;
    const scopes = fileScopesOf(context, scope);
    const version = apiVersion.slice(apiVersion.indexOf('/') + 1);
    const isDefined = scopes.some((files) => files.nearest(definitionKey(group), (crd) => defines(crd, version, kind)).resources.length > 0);
    const isAggregated = scopes.some((files) => files.ofKind('APIService', ({ name }) => name === `${version}.${group}`).resources.length > 0);
    if (isDefined || isAggregated) return;

    const others = api.named(kind).map((served) => served.apiVersion);
    const isGroupServed = api.kinds.some((served) => served.group === group);
    const lack = isGroupServed ? 'It has that group, but not this kind.' : 'Install its CRD first.';
    const advice = others.length > 0 ? `It serves ${kind} in ${listed(others, 'and', 4)}.` : lack;
    const at = root.get(api.kinds.some((served) => served.apiVersion === apiVersion) ? 'kind' : 'apiVersion')!;
    report(at, `The cluster does not serve ${show(root.get('kind')!)} in ${show(root.get('apiVersion')!)} ("no matches for kind"). ${advice}`, {
      uncertain: !isBuiltInGroup(group) && installerIn(scopes, resource) !== undefined,
    });
  },
});

/** The rules that need no cluster already say so, and offer the fix. */
function isReportedOffline(context: ResourceContext, apiVersion: string, kind: string): boolean {
  const retirement = retirementOf(context);
  if (retirement) return retirement.stage === 'removed';
  return isBuiltInGroup(context.resource.group ?? '') && builtInKindsNamed(kind).length > 0 && !builtInKind(apiVersion, kind);
}

function defines(crd: Resource, version: string, kind: string): boolean {
  const defined = crd.root.at('spec', 'names', 'kind');
  if (defined?.isUnknown !== true && defined?.string !== kind) return false;
  return crd.isUnreadable || versionNamesOf(crd).some((name) => (name.isUnknown || name.text === version) && isServed(name));
}
