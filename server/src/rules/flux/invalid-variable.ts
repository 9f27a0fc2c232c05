import { VARIABLE_NAME } from '../../deploy/flux/post-build';
import { isSecret } from '../../text/redactor';
import { quote } from '../../text/wording';
import { configMap, fluxKustomization } from '../deploy/examples';
import { resourceRule } from '../rule';
import { placeOfExpression, postBuildsOf } from './substitutions';

export const invalidVariable = resourceRule({
  id: 'flux/invalid-variable',
  severity: 'error',
  summary: 'An expression or a name is not one that `postBuild` can read.',
  why: `The whole Kustomization fails. Names have only letters, digits and \`_\`, and every key of a \`substituteFrom\` object is a name.
For a script or a dashboard, write \`$\${…}\`, or annotate the object with \`kustomize.toolkit.fluxcd.io/substitute: disabled\`.`,
  prevents: ['missing closing brace', 'unable to parse variable name', 'var name is invalid'],
  example: {
    files: {
      'cluster/apps.yaml': fluxKustomization(
        'web',
        'path: ./apps/web',
        'postBuild: {substitute: {DOMAIN: shop.example}}',
      ),
      'apps/web/settings.yaml': configMap('name: web, namespace: default', 'start: echo «${HOSTS[0]}»'),
    },
  },
  kinds: ['Kustomization'],
  check(context) {
    for (const { variables, substitutions } of context.once(postBuildsOf)) {
      for (const [name, definition] of variables.definitions) {
        if (VARIABLE_NAME.test(name) || definition.name !== name || definition.hasUnknownName) continue;
        const message = `${quote(name)} is no name for a variable: use letters, digits and "_" (var name is invalid).`;
        context.report(definition.key, message);
      }
      for (const { at, malformed } of substitutions) {
        if (malformed === undefined) continue;
        const shown = isSecret(at) ? 'this expression' : quote(malformed);
        const message = `Flux cannot read ${shown} (missing closing brace). If it is not meant for Flux, begin it with "$\${".`;
        context.report(placeOfExpression(at, malformed), message, { uncertain: variables.definitions.size === 0 });
      }
    }
  },
});
