// What a unit deploys that the files do not show, and what follows from that for its cluster.
import type { Reference } from '../../kubernetes/scope/scope';
import type { Database } from '../../project/database';
import { defineQuery } from '../../project/query';
import type { Node } from '../../text/tree';
import type { Unknown } from '../content';
import { isNamespacedKind } from '../namespaces';
import { BOOTSTRAP_SOURCE } from '../sources/locate';
import { buildsOf, contentOf, kustomizeBuildOf, outputOfBuild, partOf, resourcesOfBuild } from './builds';
import type { BuildId, ClusterId, UnitId } from './ids';
import { isClosedCluster, unitsOfCluster } from './placed';

const A_CHART = 'the objects of a Helm chart';
/** The groups of the objects that say what is deployed. Other people's charts, installers and operators make none of them. */
const WIRING_GROUP = /(^|\.)(toolkit\.fluxcd\.io|argoproj\.io)$/;
const MAKES_WIRING = /(fluxcd|argoproj)\.io\/v\d|^(flux2-sync|argocd-apps)$/;
/** By its address, an installer or a set of CRDs. */
const INSTALLER = /crds?\b|\/releases\/|install|\.ya?ml$/i;

export function unknownsOf(db: Database, unit: UnitId): Unknown[] {
  const { unknowns, missingPaths } = db.get(contentOf, unit);
  return [
    ...unknowns,
    ...missingPaths.map(({ at }) => ({ at, what: 'a path that does not exist' })),
    ...db.get(buildsOf, unit).flatMap((id) => unknownsOfBuild(db, id)),
  ];
}

function unknownsOfBuild(db: Database, id: BuildId): Unknown[] {
  const chart = partOf(db, id)?.chart;
  if (chart) return db.get(outputOfBuild, id).isIncomplete ? [{ at: chart.source, what: A_CHART }] : [];
  const entries = db.get(kustomizeBuildOf, id)?.unfollowed ?? [];
  const sets = resourcesOfBuild(db, id).filter(({ kind }) => kind === 'ResourceSet');
  return [
    ...entries.map((at) => ({ at, what: at.kind === 'map' ? A_CHART : 'an entry of a kustomization that is not built' })),
    ...sets.map(({ root }) => ({ at: root, what: 'the objects of a ResourceSet' })),
  ];
}

/** What may be added to the objects in view: nothing, objects other than Flux's and Argo CD's own, or anything. */
type Additions = 'none' | 'workloads' | 'any';

const additionsOfUnit = defineQuery('additions of a unit', (db, unit: UnitId): Additions => {
  const mentionsWiring = (node: Node): boolean => MAKES_WIRING.test(node.text) || node.children.some(mentionsWiring);
  const unknowns = unknownsOf(db, unit);
  if (unknowns.some(({ at, what }) => (what === A_CHART ? mentionsWiring(at) : !INSTALLER.test(at.text)))) return 'any';
  const outputs = db.get(buildsOf, unit).map((id) => db.get(outputOfBuild, id));
  const hasOperator = outputs.some(({ members }) => [...members.values()].some(({ resource }) => isNamespacedKind(resource) === undefined));
  return unknowns.length > 0 || hasOperator || outputs.some(({ isIncomplete }) => isIncomplete) ? 'workloads' : 'none';
});

const additionsOfCluster = defineQuery('additions of a cluster', (db, cluster: ClusterId): Additions => {
  if (!isClosedCluster(db, cluster)) return 'any';
  const all = new Set(unitsOfCluster(db, cluster).map((unit) => db.get(additionsOfUnit, unit)));
  return all.has('any') ? 'any' : all.has('workloads') ? 'workloads' : 'none';
});

export function provesAbsence(db: Database, cluster: ClusterId, { kind, name, group = '' }: Reference): boolean {
  // These are what people and Terraform put into a cluster before its first commit is applied.
  if (kind === 'Secret' || name === BOOTSTRAP_SOURCE || name === 'default') return false;
  const additions = db.get(additionsOfCluster, cluster);
  return additions === 'none' || (additions === 'workloads' && WIRING_GROUP.test(group));
}
