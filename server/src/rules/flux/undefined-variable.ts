import type { Field } from '../../text/tree';
import { didYouMean, quote } from '../../text/wording';
import { closest } from '../../util/similar';
import { configMap, fluxKustomization } from '../deploy/examples';
import { resourceRule, type ResourceContext } from '../rule';
import { placeOfExpression, postBuildsOf, type PostBuild } from './substitutions';
import { isFilledByWebhook } from './unfilled';

export const undefinedVariable = resourceRule({
  id: 'flux/undefined-variable',
  severity: 'warning',
  summary: 'An object uses a variable that its `postBuild` does not define.',
  why: `Flux puts empty text in its place or, in strict mode, fails the whole Kustomization. Write \`$\${NAME}\` for text that a script or a dashboard is to get as it stands.
A variable with a default is reported only if \`substitute\` sets a similar one that nothing uses. Nothing is reported while an object of \`substituteFrom\` is out of view.
Where most Kustomizations use variables without a \`postBuild\`, an admission webhook is taken to add them, and this is a note.`,
  prevents: ['variable not set (strict mode)'],
  example: {
    files: {
      'cluster/apps.yaml': fluxKustomization(
        'web',
        'path: ./apps/web',
        'postBuild: {substitute: {DOMAIN: shop.example}}',
      ),
      'apps/web/settings.yaml': configMap('name: web, namespace: default', 'host: www.«${DOMIAN}»'),
    },
  },
  kinds: ['Kustomization'],
  check(context) {
    for (const postBuild of context.once(postBuildsOf)) {
      checkUses(postBuild, context);
      checkDefaults(postBuild, context);
    }
  },
});

function checkUses({ variables: { definitions }, substitutions }: PostBuild, context: ResourceContext) {
  const { db, resource, scope, report } = context;
  for (const { at, variables } of substitutions) {
    for (const name of new Set(variables.flatMap((each) => (each.isUnset && !each.hasDefault ? each.name : [])))) {
      const advice =
        didYouMean(closest(name, definitions.keys())) || ` If it is not meant for Flux, write "$\${${name}}".`;
      const message = `No "postBuild" defines ${quote(name)}, so Flux empties it or fails (variable not set).${advice}`;
      report(placeOfExpression(at, `\${${name}`), message, {
        // Other people's CRDs have such text in their descriptions.
        severity: at.name === 'description' || db.get(isFilledByWebhook, scope.clusterId!) ? 'info' : undefined,
        related: [{ at: resource.root.at('spec', 'postBuild')!, message: 'The variables' }],
      });
    }
  }
}

/** After a variable is renamed, its old name is still set, and the default takes over without a word. */
function checkDefaults({ substitutions, isIncomplete }: PostBuild, { resource, report }: ResourceContext): void {
  const uses = substitutions.flatMap(({ at, variables }) => variables.map((variable) => ({ at, ...variable })));
  const defaulted = uses.filter(({ isUnset, hasDefault }) => isUnset && hasDefault);
  const isUnused = ({ name }: Field) => uses.every((use) => use.name !== name);
  if (isIncomplete || defaulted.length === 0) return;
  const names = defaulted.map(({ name }) => name);
  const withoutPrefix = (name: string) => name.split('_').slice(1).join('_');
  for (const field of resource.root.at('spec', 'postBuild', 'substitute')?.fields.filter(isUnused) ?? []) {
    const [meant, rest] = [closest(field.name, names), withoutPrefix(field.name)];
    const use = defaulted.find(({ name }) => name === meant || (rest !== '' && withoutPrefix(name) === rest));
    // One that is handed down to many Kustomizations is used by some.
    if (!use || field.source !== resource.root.source) continue;
    const message = `Nothing uses ${quote(field.name)}, while ${quote(use.name)} is not set and takes its default. Did you mean that?`;
    const related = [{ at: placeOfExpression(use.at, `\${${use.name}`), message: 'The default' }];
    report(field.key, message, { related });
  }
}
