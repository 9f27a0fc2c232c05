// The variables that are left in the objects of Kustomizations with no `postBuild`.
import { isFluxKustomization } from '../../deploy/deployers';
import { isExemptFromSubstitution, variableNamesIn } from '../../deploy/flux/post-build';
import { builtInKindOf } from '../../deploy/namespaces';
import { deployerOf, substitutionsOfUnit, variablesOfUnit } from '../../deploy/units/builds';
import { unitsOfCluster } from '../../deploy/units/deployments';
import type { ClusterId, UnitId } from '../../deploy/units/ids';
import type { Database } from '../../project/database';
import { defineQuery, sameItems } from '../../project/query';
import type { Node } from '../../text/tree';
import { objectsOf } from '../deploy/units';

/** Where a shell or the application itself may read the variable. */
const READ_LATER = new Set(['command', 'args']);
const READ_BY_KUBERNETES = new Set(['name', 'namespace', 'host', 'hosts', 'hostnames', 'dnsNames', 'image', 'storage']);

const MAX_FORGOTTEN = 10;

export function unfilledIn(db: Database, cluster: ClusterId, unit: UnitId): { node: Node; name: string }[] {
  const deployer = db.get(deployerOf, unit);
  if (!deployer || !isFluxKustomization(deployer) || db.get(variablesOfUnit, unit)) return [];
  const fromParent = variableNamesIn(deployer.root);
  return objectsOf(db, unit)
    .filter(({ root }) => !isExemptFromSubstitution(root))
    .flatMap((object) =>
      valuesWithVariables(object.root, isFluxKustomization(object)).flatMap(([node, field]) => {
        const isNeverFilled =
          READ_BY_KUBERNETES.has(field) && builtInKindOf(object) && !/^(string)?data\./i.test(node.path);
        const name = variableNamesIn(node).find(
          (each) => !fromParent.includes(each) && (isNeverFilled || db.get(namesOfCluster, cluster).includes(each)),
        );
        return name === undefined ? [] : { node, name };
      }),
    );
}

const hasUnfilled = defineQuery('unit has unfilled variables', (db, both: string) => {
  const [cluster = '', unit = ''] = both.split('\0');
  return unfilledIn(db, cluster, unit).length > 0;
});

/** Where many more Kustomizations lack `postBuild` than have one, the cluster could not run unless something added it. */
export const isFilledByWebhook = defineQuery('variables are added on admission', (db, cluster: ClusterId) => {
  const units = unitsOfCluster(db, cluster);
  const lacking = units.filter((unit) => db.get(hasUnfilled, `${cluster}\0${unit}`)).length;
  return lacking > MAX_FORGOTTEN && lacking > units.filter((unit) => db.get(namesOfUnit, unit).length > 0).length;
});

/** Each with the name of its field. What a Kustomization's own fields hold may be filled in by that Kustomization. */
function valuesWithVariables(node: Node, isDeployer: boolean, field = ''): [Node, string][] {
  if (READ_LATER.has(field) || (isDeployer && node.name === 'spec')) return [];
  if (node.kind !== 'scalar')
    return node.children.flatMap((child) => valuesWithVariables(child, isDeployer, child.name ?? field));
  return node.text.includes('${') && /^[^\n]*(?<!\$)\$\{[^\n]*$/.test(node.text) ? [[node, field]] : [];
}

const namesOfUnit = defineQuery<UnitId, readonly string[]>(
  'names of the variables of a unit',
  (db, unit) => {
    const variables = db.get(variablesOfUnit, unit);
    if (!variables) return [];
    const uses = substitutionsOfUnit(db, unit).flatMap((each) => each.variables);
    const filled = uses.flatMap(({ name, isUnset }) => (isUnset ? [] : name));
    return [...new Set([...variables.definitions.keys(), ...filled])];
  },
  sameItems,
);

const namesOfCluster = defineQuery<ClusterId, readonly string[]>(
  'names of the variables of a cluster',
  (db, cluster) => [...new Set(unitsOfCluster(db, cluster).flatMap((unit) => db.get(namesOfUnit, unit)))],
  sameItems,
);
