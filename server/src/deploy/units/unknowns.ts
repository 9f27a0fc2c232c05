// What a unit deploys that the files do not show, and what follows from that for its cluster.
import type { Reference } from '../../kubernetes/references/references';
import { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { defineQuery, sameItems } from '../../project/query';
import type { Node } from '../../text/tree';
import type { Unknown } from '../content';
import { builtInKindOf } from '../namespaces';
import { BOOTSTRAP_SOURCE } from '../sources/locate';
import { textAt } from '../trees';
import {
  buildsOf,
  contentOf,
  kustomizeBuildOf,
  outputOfBuild,
  partOf,
  resourcesOfBuild,
  resourcesOfUnit,
} from './builds';
import { closureOf, unitsOfCluster } from './deployments';
import type { BuildId, ClusterId, UnitId } from './ids';

const A_CHART = 'the objects of a Helm chart';
/** Other people's charts, installers and operators make no object of these groups. */
const DEPLOYER_GROUP = /(^|\.)(toolkit\.fluxcd\.io|argoproj\.io)$/;
const DEPLOYER_API = /(fluxcd|argoproj)\.io\/v\d/;
/** The charts whose purpose is to make them. */
const DEPLOYER_CHART = /^(flux2-sync|argocd-apps)$/;
/** What the address of a remote base or the path in another repository shows it to be. */
const CRDS = /crds?\b/i;
const INSTALLER = /\/releases\/|install|flux-manifests|\.ya?ml$/i;

/** What a unit may add is a list of kinds, each perhaps with a name, and of these two. */
const ANYTHING = '*';
const ALL_BUT_DEPLOYERS = '';

/** For a root's entry, pass the `builds` that no unit below it deploys. */
export function unknownsOf(db: Database, unit: UnitId, builds = db.get(buildsOf, unit)): Unknown[] {
  const { unknowns, missingPaths } = db.get(contentOf, unit);
  return [
    ...unknowns,
    ...missingPaths.map(({ at }) => ({ at, what: 'a path that does not exist' })),
    ...builds.flatMap((id) => unknownsOfBuild(db, id)),
  ];
}

function unknownsOfBuild(db: Database, id: BuildId): Unknown[] {
  const chart = partOf(db, id)?.chart;
  if (chart) return db.get(outputOfBuild, id).isIncomplete ? [{ at: chart.source, what: A_CHART }] : [];
  const entries = db.get(kustomizeBuildOf, id)?.unfollowed ?? [];
  const sets = resourcesOfBuild(db, id).filter(({ kind }) => kind === 'ResourceSet');
  return [
    ...entries.map((at) => ({
      at,
      what: at.kind === 'map' ? A_CHART : 'an entry of a kustomization that is not built',
    })),
    ...sets.map(({ root }) => ({ at: root, what: 'the objects of a ResourceSet' })),
  ];
}

/** The kinds of Flux and Argo CD that are spelt out in a chart's values or a ResourceSet, with the name if that is too. */
function deployerKindsIn(node: Node): string[] {
  if (DEPLOYER_CHART.test(node.text)) return [ANYTHING];
  if (DEPLOYER_API.test(node.get('apiVersion')?.text ?? '')) {
    const [kind = ANYTHING, name = ''] = [node.get('kind')?.text, node.at('metadata', 'name')?.text];
    return [/^[a-z\d.-]+$/.test(name) ? `${kind} ${name}` : kind];
  }
  const inText = DEPLOYER_API.test(node.text) ? [...node.text.matchAll(/^kind: *(\w+)/gm)] : [];
  return [...inText.map(([, kind]) => kind!), ...node.children.flatMap(deployerKindsIn)];
}

function kindsAddedBy({ at, what }: Unknown): string[] {
  if (what === A_CHART || at.get('kind')) return [ALL_BUT_DEPLOYERS, ...deployerKindsIn(at)];
  const source = at.parent?.at('sourceRef', 'name') ?? at.at('sourceRef', 'name') ?? at.parent?.get('repoURL');
  const address = `${textAt(source)} ${at.text}`;
  if (CRDS.test(address)) return [ALL_BUT_DEPLOYERS];
  return INSTALLER.test(address) ? [ALL_BUT_DEPLOYERS, 'Namespace'] : [ANYTHING];
}

const needsOperator = (resource: Resource) => !builtInKindOf(resource) && !DEPLOYER_GROUP.test(resource.group ?? '');

/** The kinds that a unit may add to the objects in view. */
export const additionsOfUnit = defineQuery<UnitId, readonly string[]>(
  'additions of a unit',
  (db, unit) => {
    const kinds = unknownsOf(db, unit).flatMap(kindsAddedBy);
    const resources = resourcesOfUnit(db, unit);
    const isIncomplete = db.get(buildsOf, unit).some((id) => db.get(outputOfBuild, id).isIncomplete);
    if (isIncomplete || resources.some(needsOperator)) kinds.push(ALL_BUT_DEPLOYERS);
    // A template of a chart in this repository may make any number of its kind.
    for (const { kind = '', group } of resources) if (group === undefined) kinds.push(kind);
    return [...new Set(kinds)].sort();
  },
  sameItems,
);

const additionsOfCluster = defineQuery<ClusterId, readonly string[]>(
  'additions of a cluster',
  (db, cluster) =>
    closureOf(db, cluster)
      ? [...new Set(unitsOfCluster(db, cluster).flatMap((unit) => db.get(additionsOfUnit, unit)))].sort()
      : [ANYTHING],
  sameItems,
);

export function provesAbsence(db: Database, cluster: ClusterId, { kind, name, group = '' }: Reference): boolean {
  // People and Terraform put these into a cluster before its first commit is applied.
  if (kind === 'Secret' || name === BOOTSTRAP_SOURCE || name === 'default') return false;
  const additions = db.get(additionsOfCluster, cluster);
  if (!DEPLOYER_GROUP.test(group)) return additions.length === 0;
  return ![ANYTHING, kind, `${kind} ${name}`].some((each) => additions.includes(each));
}

/** An installer brings its own namespace, whereas a chart is installed into one. */
export function showsAllNamespaces(db: Database, cluster: ClusterId): boolean {
  const additions = db.get(additionsOfCluster, cluster);
  return !additions.includes(ANYTHING) && !additions.includes('Namespace');
}
