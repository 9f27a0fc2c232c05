import { quote } from '../../text/wording';
import { configMap, fluxKustomization } from '../deploy/examples';
import { unitsOf } from '../deploy/units';
import { resourceRule } from '../rule';
import { placeOfExpression } from './substitutions';
import { isFilledByWebhook, unfilledIn } from './unfilled';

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
