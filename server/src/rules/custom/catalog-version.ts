// What the catalog can say of an object's `apiVersion` and `kind`.
import { isBuiltInGroup } from '../../kubernetes/api/built-in-groups';
import type { CatalogSource } from '../../deploy/schemas/sources';
import { writtenResources } from '../../kubernetes/resource';
import { defineIndex, defineQuery } from '../../project/query';
import {
  allReleasesOf,
  catalogGroups,
  catalogKinds,
  newestOf,
  releaseNames,
  versionsServed,
  type CatalogKind,
} from '../../schema/catalog';
import { builtInKindsNamed } from '../../schema/pack';
import { listed, quote, show } from '../../text/wording';
import { remember } from '../../util/memo';
import { editDistance } from '../../util/similar';
import { changeTo, type ResourceContext } from '../rule';
import { releasesJudged } from './releases-judged';

/** With this many objects in an old version, and fewer in any other, a repository's clusters evidently serve it. */
const MIN_WIDESPREAD = 5;

export function checkCatalogVersion(context: ResourceContext, source: CatalogSource): void {
  const { db, resource, report, notChecked } = context;
  const { kind, pin } = source;
  const { project } = kind;
  const releases = pin?.releases ?? newestOf(allReleasesOf(project));
  const servedIn = kind.versions.get(resource.apiVersion!.split('/')[1]!) ?? 0;
  // Both are sets of releases with a bit for each, the newest highest.
  if (servedIn & releases) return;
  const at = resource.root.get('apiVersion')!;
  const choices = [kind, ...namesakesOf(kind.kind, kind.group)]
    .map((each) =>
      versionsServed(each, each.project === project ? releases : 0).map((version) => `${each.group}/${version}`),
    )
    .find(({ length }) => length > 0);
  const advice = choices ? ` Use ${listed(choices, 'or')}.` : '';
  const known = releaseNames(project, servedIn);
  const judged = releasesJudged(context, source);
  const isRetired = servedIn !== 0 && servedIn < releases;
  const last = `${project.name} ${known.at(-1)}`;
  // A kind that is gone altogether has often just moved to another repository.
  const isInDoubt = pin
    ? pin.fit === 'outside'
    : servedIn & project.current || db.get(isWidespread, resource.apiVersion!);
  if (isInDoubt || (isRetired && !choices)) {
    const history = isRetired ? `was last seen in ${last}` : `Kubeproof has not seen in ${project.name}`;
    return notChecked(`whether your clusters serve ${kind.kind} of ${resource.apiVersion}, which ${history}`);
  }
  const fault = `${project.name} ${isRetired ? 'no longer serves' : 'does not serve'} ${kind.kind} in ${show(at)} (no matches for kind).`;
  const caveat = pin || !isRetired ? judged.caveat : `If you still run ${last} or older, say so in operatorVersions.`;
  report(at, `${fault}${advice} ${caveat}`, { related: judged.related, uncertain: !judged.isCertain });
}

/** For a kind that its group does not have. Says whether it reported. */
export function reportWrongGroup({ resource: { root, group = '', kind = '' }, report }: ResourceContext): boolean {
  if (builtInKindsNamed(kind).length > 0 && isBuiltInGroup(group)) return false;
  const at = root.get('apiVersion')!;
  const isKnown = catalogGroups().has(group);
  const slip = isKnown ? undefined : groupMeant(group);
  const home = isKnown
    ? namesakesOf(kind, group)[0]
    : catalogKinds().find((each) => each.kind === kind && withoutEnding(each.group) === withoutEnding(group));
  const meant = slip ?? home?.group;
  if (meant === undefined) return false;
  const written = at.text.slice(group.length + 1);
  const version = !home || slip || home.versions.has(written) ? written : [...home.versions.keys()].at(-1)!;
  const apiVersion = `${meant}/${version}`;
  const fault = isKnown ? `${quote(group)} has no kind ${quote(kind)}` : `No known API group is called ${quote(group)}`;
  report(at, `${fault} (no matches for kind). Did you mean ${quote(apiVersion)}?`, {
    fix: changeTo(at, apiVersion),
    uncertain: true,
  });
  return true;
}

const withoutEnding = (group: string) => group.replace(/\.(io|com|org|dev|sh|net)$/, '');

const groupMeant = remember((group) =>
  [...catalogGroups().keys()].find((known) => editDistance(group.toLowerCase(), known, 1) <= 1),
);

/** The kinds of the same name in other groups of a project that has this group. */
function namesakesOf(kind: string, group: string): CatalogKind[] {
  const projects = new Set(
    catalogGroups()
      .get(group)
      ?.map(({ project }) => project),
  );
  return catalogKinds().filter((other) => other.kind === kind && other.group !== group && projects.has(other.project));
}

const versionsByGroup = defineIndex('API versions by group', (db, path) =>
  db.get(writtenResources, path).flatMap(({ group, apiVersion }) => (group ? { key: group, item: apiVersion } : [])),
);

const isWidespread = defineQuery('an API version is widespread', (db, apiVersion: string) => {
  const inGroup = db.lookUp(versionsByGroup, apiVersion.split('/')[0]!);
  const count = inGroup.filter((other) => other === apiVersion).length;
  return count >= MIN_WIDESPREAD && count >= inGroup.length / 2;
});
