import { isBuiltInGroup, versionOf } from '../../kubernetes/api/built-in-groups';
import { clusterOf } from '../../kubernetes/cluster/questions';
import { definedKindOf, definitionsIn, findCrds, isLegible, isServed } from '../../deploy/schemas/definitions';
import { commentedSchema, folderSchema } from '../../deploy/schemas/json-schemas';
import type { Match } from '../../kubernetes/scope/scope';
import { baseName } from '../../project/paths';
import { catalogGroups } from '../../schema/catalog';
import { closest } from '../../util/similar';
import { didYouMean, listed, quote, show } from '../../text/wording';
import { changeTo, type ResourceContext, resourceRule } from '../rule';
import { checkCatalogVersion, reportWrongGroup } from './catalog-version';
import { poolExample } from './examples';
import { schemaSource } from './verdict';

export const unservedVersion = resourceRule({
  id: 'custom/unserved-version',
  severity: 'error',
  summary: 'The CRDs in view, or the built-in catalog, do not serve this version or this spelling of a kind or group.',
  why:
    'kubectl finds nowhere to send the object. A version that the CRD only marks as deprecated gets a note. ' +
    'By the catalog this is a warning unless the release is pinned. Kinds that nothing describes are listed as not checked.',
  prevents: ['no matches for kind'],
  fixes: 'unsafe',
  example: poolExample(['spec: {}'], [], 'apiVersion: «build.example.com/v1beta1»\nkind: Pool'),
  check(context) {
    const { db, resource, notChecked } = context;
    const { apiVersion, kind, group } = resource;
    if (!apiVersion || !kind || !group) return;
    const source = context.once(schemaSource);
    if (source?.is === 'crds') {
      if (source.match.resources.every(isLegible)) checkVersion(context, source.match);
      else notChecked(`${kind} of ${apiVersion}, whose CRD cannot be read`);
      return;
    }
    const unread = [commentedSchema(db, resource), folderSchema(db, resource)].find((file) => file && !file.root);
    if (unread)
      notChecked(`the JSON Schema ${quote(baseName(unread.path))} of ${kind}, which is missing or cannot be read`);
    // A cluster is asked by a rule of its own.
    if (source?.is === 'catalog' && !clusterOf(db)) checkCatalogVersion(context, source);
    if (source?.schema || isBuiltInGroup(group)) return;
    const isReported = !source && (reportNearMiss(context, kind) || (!clusterOf(db) && reportWrongGroup(context)));
    if (!isReported) notChecked(`${kind} of ${apiVersion}, which has no CRD in view`);
  },
});

function checkVersion({ db, resource, report }: ResourceContext, { resources: crds, isDistant }: Match): void {
  const at = resource.root.get('apiVersion')!;
  const definitions = definitionsIn(crds, resource);
  const [first] = definitions;
  if (first && definitions.every(({ version }) => version.get('deprecated')?.boolean)) {
    const warning = first.version.get('deprecationWarning');
    const related = [{ at: first.version.get('deprecated')!.key, message: 'The CRD says so here.' }];
    const advice = warning ? ` Its CRD says: ${warning.text.slice(0, 256)}` : '';
    report(at, `${resource.kind} of ${show(at)} is deprecated.${advice}`, { severity: 'info', related });
  }
  const versions = crds.flatMap(({ root }) => root.select('spec.versions[]'));
  const served = [...new Set(versions.filter(isServed).map((version) => version.get('name')?.string))];
  // A cluster is asked by a rule of its own.
  if (first || clusterOf(db)) return;
  if (served.length === 0 || served.includes(undefined) || served.includes(versionOf(at.text))) return;
  const choices = listed(served.map((name) => quote(name!)));
  report(at, `The CRD of ${resource.kind} does not serve ${show(at)} (no matches for kind). It serves ${choices}.`, {
    related: [{ at: crds[0]!.location, message: 'The CRD is here.' }],
    uncertain: isDistant,
  });
}

/** The group may have further CRDs out of view, so a near miss is never certain. */
function reportNearMiss({ db, resource, scope, report }: ResourceContext, kind: string): boolean {
  const [crd] = findCrds(db, resource, scope, (candidate) => isSlipFor(kind, definedKindOf(candidate) ?? '')).resources;
  const inCatalog = () =>
    catalogGroups()
      .get(resource.group!)
      ?.find((other) => isSlipFor(kind, other.kind))?.kind;
  const [at, meant] = [resource.root.get('kind')!, crd ? definedKindOf(crd) : inCatalog()];
  if (meant === undefined) return false;
  const fault = `No CRD in view${crd ? '' : ' or in the catalog'} has the kind ${show(at)} (no matches for kind).`;
  report(at, fault + didYouMean(meant), {
    related: crd && [{ at: crd.location, message: 'Its CRD is here.' }],
    fix: changeTo(at, meant),
    uncertain: true,
  });
  return true;
}

/** Kinds of one group often differ only in an abbreviation, as TCPRoute and TLSRoute do. */
function isSlipFor(kind: string, other: string): boolean {
  const capitals = (name: string) => name.replace(/[^A-Z\d]/g, '');
  return (
    kind.toLowerCase() === other.toLowerCase() ||
    (closest(kind, [other]) !== undefined && capitals(kind) === capitals(other))
  );
}
