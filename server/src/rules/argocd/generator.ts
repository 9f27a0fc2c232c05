import { generatorIn } from '../../deploy/argo/generators';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { type ReportFn, resourceRule } from '../rule';

const GO_PARAMETER = /\{\{-?\s*\.\w[\w.]*\s*-?\}\}/;
const PLAIN_PARAMETER =
  /\{\{\s*(?!(?:end|else|break|continue|now|nil|true|false|uuidv4)\b)[a-z][\w.]*(\[\d+\])?\s*\}\}/;
/** The fields that no later template reads, as Helm values and notifications do. */
const FILLED_FIELDS = [
  'metadata.name',
  'spec.project',
  'spec.source.path',
  'spec.sources[].path',
  'spec.destination.*',
];

export const generator = resourceRule({
  id: 'argocd/generator',
  severity: 'error',
  summary:
    'An ApplicationSet combines the wrong number of generators, or writes a parameter in the other template syntax.',
  why: 'No Application is made. A `matrix` takes exactly two generators, and a `merge` two or more and its `mergeKeys`. A parameter is `{{name}}` without `goTemplate`, and `{{.name}}` with it.',
  prevents: [
    'found less than two generators',
    'found more than two generators',
    'no merge keys were specified',
    'function "…" not defined',
  ],
  example: {
    files: {
      'set.yaml': `
        apiVersion: argoproj.io/v1alpha1
        kind: ApplicationSet
        metadata: {name: web, namespace: argocd}
        spec:
          generators:
            - «matrix»:
                generators:
                  - clusters: {}
          template:
            metadata: {name: 'web-{{name}}'}
            spec:
              project: default
              source: {repoURL: 'https://git.example/shop.git', path: apps/web}
              destination: {server: '{{server}}', namespace: shop}`,
    },
  },
  kinds: ['ApplicationSet'],
  check({ resource: { root }, report }) {
    for (const entry of root.select('spec.generators[]')) checkCount(generatorIn(entry), report);
    const goTemplate = root.at('spec', 'goTemplate');
    if (goTemplate?.isUnknown) return;
    for (const field of FILLED_FIELDS.flatMap((path) => root.select(`spec.template.${path}`))) {
      const [written] = (goTemplate?.boolean ? PLAIN_PARAMETER : GO_PARAMETER).exec(field.text) ?? [];
      if (written === undefined) continue;
      const advice = goTemplate?.boolean
        ? 'With "goTemplate", a parameter begins with a dot (function not defined).'
        : 'A parameter with a dot in front needs "goTemplate: true".';
      report(field, `${quote(written)} is not filled in. ${advice}`);
    }
  },
});

function checkCount(combination: Node | undefined, report: ReportFn): void {
  const inner = combination?.get('generators');
  if (!combination || inner?.kind !== 'list') return;
  const [{ name }, count] = [combination, inner.items.length];
  if (count < 2)
    report(combination, `A ${name} combines generators, but has ${count} (found less than two generators).`);
  else if (name === 'matrix' && count > 2)
    report(combination, 'A matrix takes two generators; nest another for more (found more than two generators).');
  else if (name === 'merge' && !combination.get('mergeKeys'))
    report(combination, 'A merge needs "mergeKeys" (no merge keys were specified).');
  for (const entry of inner.items) checkCount(generatorIn(entry), report);
}
