import { byGroupAndKind, referringKinds, selectAll } from '../../kubernetes/references/rows';
import { actionsIn, opensBlock, withoutStrings, type TemplateAction } from '../../text/go-template';
import type { Node } from '../../text/tree';
import { sourceInside } from '../../text/yaml/embedded';
import { resourceRule } from '../rule';
import { ALERTING_RULES } from './promql';

interface Templates {
  readonly from: string;
  readonly at: string;
  /** The variables that the program defines. */
  readonly variables?: readonly string[];
  /** The paths to the keys that it offers as fields. */
  readonly fieldsAt?: string;
}

const ofSecret = (kind: string, spec: string): Templates => ({
  from: `external-secrets.io/${kind}`,
  at: `${spec}.target.template.data.*`,
  fieldsAt: `${spec}.data[].secretKey`,
});

const TEMPLATES: readonly Templates[] = [
  ofSecret('ExternalSecret', 'spec'),
  ofSecret('ClusterExternalSecret', 'spec.externalSecretSpec'),
  {
    from: ALERTING_RULES.from,
    at: `${ALERTING_RULES.at}.{annotations,labels}.*`,
    variables: ['labels', 'value', 'externalLabels', 'externalURL'],
  },
];
const templatesOf = byGroupAndKind(TEMPLATES);
/** VictoriaMetrics defines these for an alert too. */
const FURTHER_VARIABLES = ['expr', 'activeAt', 'for', 'alertID', 'groupID', 'type'];

export const goTemplate = resourceRule({
  id: 'embedded/go-template',
  severity: 'warning',
  summary: 'The Go template of an ExternalSecret or an alert cannot be parsed.',
  why: `External Secrets then makes no Secret, and Prometheus refuses the rules. A key is read as \`{{ .key }}\`, with a dot,
and an alert's labels as \`{{ $labels.name }}\`.`,
  prevents: ['function "…" not defined', 'undefined variable', 'unclosed action'],
  kinds: referringKinds(TEMPLATES),
  acceptsFragments: true,
  example: {
    files: {
      'secret.yaml': `
        apiVersion: external-secrets.io/v1
        kind: ExternalSecret
        metadata:
          name: shop
        spec:
          secretStoreRef:
            name: vault
          target:
            template:
              data:
                url: "«{{ host }}»:5432"
          data:
            - secretKey: host
              remoteRef:
                key: shop`,
    },
  },
  check({ resource, report }) {
    const { at, variables = [], fieldsAt } = templatesOf(resource)[0] ?? {};
    const nodes = selectAll(resource.root, at).filter(({ text }) => text.includes('{{'));
    const fields = selectAll(resource.root, fieldsAt).map(({ text }) => text);
    // Other actions may be Jinja's, which is filled in before the object is applied.
    const isGo = nodes.some(({ text }) => /\{\{-? *[.$]\w/.test(text));
    for (const node of nodes) {
      const [action, reason] = faultIn(node, variables, fields, isGo) ?? [];
      if (action)
        report(sourceInside(node).span(action.start, action.end), `This template cannot be parsed: ${reason}.`);
    }
  },
});

function faultIn(
  { text }: Node,
  variables: readonly string[],
  fields: readonly string[],
  isGo: boolean,
): [TemplateAction, string] | undefined {
  const open: TemplateAction[] = [];
  const defined = new Set(variables.length > 0 ? [...variables, ...FURTHER_VARIABLES] : []);
  for (const action of actionsIn(text)) {
    const code = withoutStrings(action.code);
    if (action.keyword === '/*') continue;
    if (!action.isClosed || code.includes('{{')) return [action, 'an action lacks its "}}" ("unclosed action")'];
    if (opensBlock(action)) open.push(action);
    if (action.keyword === 'end' && !open.pop()) return [action, 'this "end" closes nothing'];
    const word = /^-?\s*([A-Za-z]\w*)(?=\.|\s*(\||-?$))/.exec(code)?.[1] ?? '';
    if (variables.includes(word)) return [action, `write $${word}, with a dollar sign ("function not defined")`];
    // No function has such a name.
    if (fields.includes(word) || (isGo && /^[A-Z]|_/.test(word) && !word.includes('date_')))
      return [action, 'a key needs a dot before it ("function not defined")'];
    for (const [, name] of code.matchAll(/\$(\w+)(?=\s*(,\s*\$\w+\s*)?:=)/g)) defined.add(name!);
    // One in capitals is filled in beforehand.
    const unknown = [...code.matchAll(/\$([a-z]\w*)/g)].find(([, name]) => !defined.has(name!));
    if (unknown) return [action, `${unknown[0]} is not defined ("undefined variable")`];
  }
  return open[0] && [open[0], `this "${open[0].keyword}" has no "end" ("unexpected EOF")`];
}
