import { isFluxKustomization } from '../../deploy/deployers';
import { isExemptFromSubstitution, variableNamesIn } from '../../deploy/flux/post-build';
import { builtInKindOf } from '../../deploy/namespaces';
import { deployerOf, substitutionsOfUnit, variablesOfUnit } from '../../deploy/units/builds';
import { unitsOfCluster } from '../../deploy/units/deployments';
import type { ClusterId, UnitId } from '../../deploy/units/ids';
import type { Database } from '../../project/database';
import { defineQuery, sameItems } from '../../project/query';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { configMap, fluxKustomization } from '../deploy/examples';
import { objectsOf, unitsOf } from '../deploy/units';
import { resourceRule } from '../rule';
import { placeOfExpression } from './substitutions';

/** Where a shell or the application itself may read the variable. */
const READ_LATER = new Set(['command', 'args']);
const READ_BY_KUBERNETES = new Set(['name', 'namespace', 'host', 'hosts', 'hostnames', 'dnsNames', 'image', 'storage']);

const MAX_FORGOTTEN = 10;

export const unfilledVariable = resourceRule({
  id: 'flux/unfilled-variable',
  severity: 'warning',
  summary: 'An object uses a Flux variable, but its Kustomization fills in none.',
  why: `The text \`\${NAME}\` is applied as it stands. A child does not inherit \`postBuild\`, and with no variable at all Flux does not fill in defaults either.
It is reported for a name that other Kustomizations of the cluster fill in, or in a field such as a name or a host, and never in a script or a file's content. Where most Kustomizations lack it, an admission webhook is taken to add it, and this is a note.`,
  example: {
    files: {
      'cluster/apps.yaml': `${fluxKustomization('stock', 'path: ./apps/stock', 'postBuild: {substitute: {DOMAIN: shop.example}}')}---\n${fluxKustomization('web', 'path: ./apps/web')}`,
      'apps/stock/settings.yaml': configMap('name: stock, namespace: default', 'host: stock.${DOMAIN}'),
      'apps/web/settings.yaml': configMap('name: web, namespace: default', 'host: www.«${DOMAIN}»'),
    },
  },
  kinds: ['Kustomization'],
  check(context) {
    const { db, resource, scope, report } = context;
    for (const unit of unitsOf(context)) {
      for (const { node, name } of unfilledIn(db, scope.clusterId!, unit)) {
        const message = `Nothing fills in ${quote(name)}: ${resource.label} has no variables in "postBuild".`;
        report(placeOfExpression(node, `\${${name}`), message, {
          severity: db.get(isFilledByWebhook, scope.clusterId!) ? 'info' : undefined,
          related: [{ at: resource.location, message: 'The Kustomization that deploys it' }],
        });
      }
    }
  },
});

function unfilledIn(db: Database, cluster: ClusterId, unit: UnitId): { node: Node; name: string }[] {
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
const isFilledByWebhook = defineQuery('variables are added on admission', (db, cluster: ClusterId) => {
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
