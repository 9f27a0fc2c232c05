import { isDeepStrictEqual } from 'node:util';
import { deploysFiles } from '../../deploy/deployers';
import { isMadeIfServed } from '../../deploy/helm/release/rendered';
import { isNamespacedKind } from '../../deploy/namespaces';
import { isLaidOverAnother, lacksSelector } from '../../deploy/partial-objects';
import { membersOfCluster } from '../../deploy/scopes/build-scope';
import { keepChildren } from '../../deploy/trees';
import { deployerOf, resourcesOfBuild } from '../../deploy/units/builds';
import {
  buildIn,
  clusterIn,
  deploymentsAt,
  deploymentsOfUnit,
  isTentative,
  unitsDeploying,
  type DeploymentId,
} from '../../deploy/units/deployments';
import type { ClusterId, UnitId } from '../../deploy/units/ids';
import type { Resource } from '../../kubernetes/resource';
import { nameKey } from '../../kubernetes/scope/keys';
import type { Database } from '../../project/database';
import { resourceRule, type ResourceContext } from '../rule';
import { configMap, fluxKustomization } from './examples';
import { objectsOf, unitsOf } from './units';

const NOT_CONTENT = ['apiVersion', 'metadata', 'status', 'sops'];

export const deployedTwice = resourceRule({
  id: 'deploy/deployed-twice',
  severity: 'warning',
  summary: 'Two Flux Kustomizations or Applications deploy the same object to one cluster.',
  why: `Each sync overwrites the other's version, and pruning either deletes the object. The usual cause is a copy that kept its name or its \`path\`.
Namespaces, and objects that both deploy in the same words, are often shared on purpose and draw only a hint.
A unit that lies wholly within another draws a note.`,
  prevents: ['SharedResourceWarning', 'is part of applications'],
  example: {
    files: {
      'cluster/apps.yaml': `${fluxKustomization('stock', 'path: ./apps/stock')}---\n${fluxKustomization('web', 'path: ./apps/web')}`,
      'apps/stock/settings.yaml': configMap('name: «web», namespace: default', 'mode: careful'),
      'apps/web/settings.yaml': configMap('name: «web», namespace: default'),
    },
  },
  kinds: ['Kustomization', 'Application', 'ApplicationSet'],
  when: ({ resource }) => deploysFiles(resource),
  check(context) {
    for (const unit of unitsOf(context)) if (!isTentative(context.db, unit)) checkUnit(context, unit);
  },
});

interface Clash {
  readonly object: Resource;
  readonly twin: Resource;
  readonly rival: Resource;
  readonly rivalUnit: UnitId;
}

function checkUnit({ db, report }: ResourceContext, unit: UnitId): void {
  const [deployment] = deploymentsOfUnit(db, unit);
  const cluster = deployment === undefined ? undefined : clusterIn(deployment);
  if (cluster === undefined) return;
  const objects = objectsOf(db, unit).filter(isOwnedWhole);
  const clashes = objects.flatMap((object) => clashOf(db, cluster, unit, object) ?? []);
  const isOneText = ({ object, twin }: Clash) => object.root.source === twin.root.source;
  const own = db.get(deployerOf, unit)!;
  if (clashes.length > 0 && clashes.length === objects.length && clashes.every(isOneText)) {
    const { rival } = clashes[0]!;
    const at = ['spec.path', 'spec.source.path', 'spec.sources[].path'].flatMap((path) => own.root.select(path))[0];
    const related = [{ at: rival.location, message: 'The other one' }];
    // A copy that kept its path leaves something else undeployed. A part of another unit is only applied once more.
    const isPart = objectsOf(db, clashes[0]!.rivalUnit).filter(isOwnedWhole).length > objects.length;
    const message = isPart
      ? `${rival.label} deploys these objects too, among others. Pruning either deletes them.`
      : `${rival.label} deploys the same objects, so each undoes what the other applies.`;
    return report(at ?? own.location, message, { related, severity: isPart ? 'info' : undefined });
  }
  for (const clash of clashes) {
    const { object, twin, rival } = clash;
    const isHarmless =
      isDeepStrictEqual(contentOf(object), contentOf(twin)) || object.kind === 'Namespace' || isMadeIfServed(twin.root);
    const [first, second] = [own.label, rival.label].sort();
    const message = `${object.label} is deployed twice, by ${first} and by ${second}. Each undoes what the other applies.`;
    const related = [{ at: isOneText(clash) ? rival.location : twin.location, message: 'The other one' }];
    report(object.location, message, { severity: isHarmless ? 'hint' : 'warning', related });
  }
}

/** Not every kind has a `spec`: a Role has `rules`, and a Secret may have `stringData`. */
const contentOf = ({ root }: Resource) => keepChildren(root, ({ name = '' }) => !NOT_CONTENT.includes(name)).toJSON();

/** Kustomize ends a generated name in a hash of the content. */
const hasSameSuffix = (a: Resource, b: Resource) =>
  a.isHashed === b.isHashed && (!a.isHashed || isDeepStrictEqual(contentOf(a), contentOf(b)));

/** One that is applied by hand and then manages itself is reached twice, perhaps once without its namespace. */
const isSameDeployer = (a: Resource, b: Resource) =>
  a.kind === b.kind && a.name === b.name && (a.namespace ?? b.namespace) === (b.namespace ?? a.namespace);

function isOwnedWhole(object: Resource): boolean {
  const { name, namespace } = object;
  const isPlaced = namespace !== undefined || isNamespacedKind(object) === false;
  const isShared =
    isLaidOverAnother(object) || lacksSelector(object) || object.annotation('kustomize.toolkit.fluxcd.io/ssa');
  return name !== undefined && isPlaced && !isShared && !object.annotation('argocd.argoproj.io/hook');
}

function clashOf(db: Database, cluster: ClusterId, unit: UnitId, object: Resource): Clash | undefined {
  const { kind = '', name = '', group, namespace } = object;
  const isTwin = (other: Resource) =>
    other.kind === kind &&
    other.group === group &&
    (other.namespace === namespace || isNamespacedKind(object) === false) &&
    hasSameSuffix(object, other) &&
    !other.isUnreadable &&
    isOwnedWhole(other);
  for (const twin of membersOfCluster(db, cluster, nameKey(kind, name)).filter(isTwin)) {
    // Units that deploy one build share its objects.
    const holds = (id: DeploymentId) =>
      twin === object ? deploymentsOfUnit(db, unit).includes(id) : resourcesOfBuild(db, buildIn(id)).includes(twin);
    const rivals = deploymentsAt(db, twin.home)
      .filter((id) => clusterIn(id) === cluster && holds(id))
      .flatMap((id) => unitsDeploying(db, id))
      .filter((other) => other !== unit && !isTentative(db, other));
    for (const rivalUnit of rivals) {
      const rival = db.get(deployerOf, rivalUnit);
      if (rival && !isSameDeployer(rival, db.get(deployerOf, unit)!)) return { object, twin, rival, rivalUnit };
    }
  }
  return undefined;
}
