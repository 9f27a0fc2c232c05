import { isBuiltInGroup, kindMeant, versionOf } from '../../kubernetes/api/built-in-groups';
import { FilesOverCluster } from '../../kubernetes/cluster/cluster-scope';
import { isServed, versionNamesOf } from '../../kubernetes/cluster/crd-versions';
import type { ServedApi } from '../../kubernetes/cluster/served-api';
import type { Resource } from '../../kubernetes/resource';
import { definitionKey } from '../../kubernetes/scope/keys';
import type { Scope } from '../../kubernetes/scope/scope';
import { builtInKind, builtInKinds, builtInKindsNamed } from '../../schema/pack';
import { listed, quote, show } from '../../text/wording';
import { changeTo, type ResourceContext, resourceRule } from '../rule';
import { retirementOf } from '../version/retirement';
import { fileScopesOf, installerIn } from './pending-outputs';

export const unservedKind = resourceRule({
  id: 'cluster/unserved-kind',
  severity: 'error',
  summary: 'The cluster does not serve the kind, or the API version, of an object.',
  why: `kubectl finds nowhere to send the object. Install the CRD or operator first, or use a version that the cluster serves.
A CRD among the files counts as installed.`,
  prevents: ['no matches for kind', 'ensure CRDs are installed first'],
  fixes: 'unsafe',
  example: { files: {} },
  check(context) {
    const { resource, scope, report } = context;
    const { apiVersion, kind, group = '', root } = resource;
    if (!(scope instanceof FilesOverCluster) || !apiVersion || !kind) return;
    const { api } = scope.live.cluster;
    if (api.exactly(apiVersion, kind) || api.brokenVersions.includes(apiVersion)) return;
    if (isReportedOffline(context, apiVersion, kind)) return;
    const scopes = fileScopesOf(context, scope);
    if (scopes.some((files) => addsKind(files, group, versionOf(apiVersion), kind))) return;

    const [kindNode, versionNode] = [root.get('kind')!, root.get('apiVersion')!];
    const siblings = api.kinds.filter((served) => served.apiVersion === apiVersion).map((served) => served.kind);
    const meant = api.named(kind).length === 0 ? kindMeant(kind, siblings) : undefined;
    const advice = meant === undefined ? adviceOn(kind, group, api) : `Did you mean ${quote(meant)}?`;
    const message = `The cluster does not serve ${show(kindNode)} in ${show(versionNode)} ("no matches for kind"). ${advice}`;
    report(siblings.length > 0 ? kindNode : versionNode, message, {
      uncertain: !isBuiltInGroup(group) && installerIn(scopes, resource) !== undefined,
      fix: changeTo(kindNode, meant),
    });
  },
});

function adviceOn(kind: string, group: string, api: ServedApi): string {
  const others = api.named(kind).map(({ apiVersion }) => apiVersion);
  if (others.length > 0) return `It serves ${kind} in ${listed(others, 'and', 4)}.`;
  return api.kinds.some((served) => served.group === group)
    ? 'It has that group, but not this kind.'
    : 'Install its CRD first.';
}

/** The rules that need no cluster already say so, and offer the fix. */
function isReportedOffline(context: ResourceContext, apiVersion: string, kind: string): boolean {
  const retirement = retirementOf(context);
  if (retirement) return retirement.stage === 'removed';
  if (!isBuiltInGroup(context.resource.group ?? '') || builtInKind(apiVersion, kind)) return false;
  const siblings = builtInKinds()
    .filter((known) => known.apiVersion === apiVersion)
    .map((known) => known.kind);
  return builtInKindsNamed(kind).length > 0 || kindMeant(kind, siblings) !== undefined;
}

/** By a CRD or an APIService. */
function addsKind(files: Scope, group: string, version: string, kind: string): boolean {
  return (
    files.nearest(definitionKey(group), (crd) => defines(crd, version, kind)).is === 'found' ||
    files.ofKind('APIService', ({ name }) => name === `${version}.${group}`).is === 'found'
  );
}

function defines(crd: Resource, version: string, kind: string): boolean {
  const defined = crd.root.at('spec', 'names', 'kind');
  if (defined?.isUnknown !== true && defined?.string !== kind) return false;
  return (
    crd.isUnreadable || versionNamesOf(crd).some((name) => (name.isUnknown || name.text === version) && isServed(name))
  );
}
