import { parseCel } from '../../kubernetes/cel/syntax';
import {
  CostEstimator,
  missingBound,
  MAX_RULE_COST,
  MAX_SCHEMA_COST,
  maxOccurrences,
} from '../../kubernetes/custom/rule-cost';
import type { CustomSchema } from '../../kubernetes/custom/schema';
import type { Node } from '../../text/tree';
import { compareVersions } from '../../values/versions';
import { poolFiles } from '../custom/examples';
import { resourceRule, type ResourceContext } from '../rule';
import { ruledSchemas, type RuledSchema } from './crd-rules';

/** The newest release whose estimate of a converted number was seen. */
const LAST_SEEN = '1.34';

export const ruleCost = resourceRule({
  id: 'cel/rule-cost',
  severity: 'error',
  summary: 'A CEL rule of a CRD could cost more than the API server allows.',
  why:
    'The API server estimates the worst case of each rule when the CRD is created, ' +
    'and takes a list, map or string without a maximum to fill a whole request. ' +
    'Add `maxItems`, `maxProperties` or `maxLength`. Kubeproof computes a lower bound of that estimate, so it misses some costly rules.',
  prevents: ['estimated rule cost exceeds budget', 'estimated messageExpression cost exceeds budget'],
  kinds: ['CustomResourceDefinition'],
  example: {
    get files() {
      const labels = ['properties:', '  labels: {type: array, items: {type: string}}'];
      return poolFiles(
        [...labels, 'x-kubernetes-validations:', "  - rule: «self.labels.all(label, label.matches('^[a-z]+$'))»"],
        [],
      );
    },
  },
  check(context) {
    for (const schemas of context.once(ruledSchemas)) {
      const costs = schemas.flatMap((ruled) =>
        ruled.schema.rules.flatMap((rule) =>
          [rule.get('rule'), rule.get('messageExpression')].map((text) => checkCost(context, text, ruled)),
        ),
      );
      // A rule that is too costly by itself has its own finding.
      const total = costs.reduce((sum, cost) => sum + cost, 0);
      if (total > MAX_SCHEMA_COST && costs.every((cost) => cost <= MAX_RULE_COST)) {
        const root = schemas[0]!.above[0] ?? schemas[0]!.schema;
        const advice = 'Lower maxItems, maxProperties and maxLength where rules apply.';
        context.report(root.node, `The estimated rule cost total for this schema exceeds the budget. ${advice}`);
      }
    }
  },
});

function checkCost(context: ResourceContext, text: Node | undefined, { schema, above }: RuledSchema): number {
  const parsed = text?.string ? parseCel(text.string) : undefined;
  if (!text || !parsed || !('tree' in parsed)) return 0;
  const estimator = new CostEstimator();
  const holders =
    text.name === 'rule' ? above.filter((holder) => holder.type === 'array' || holder.additionalProperties) : [];
  const open = holders.filter(missingBound);
  const occurrences =
    open.length > 0 ? maxOccurrences(schema) : holders.reduce((product, holder) => product * boundOf(holder), 1);
  const cost = estimator.costOf(parsed.tree, schema) * occurrences;
  if (!(cost > MAX_RULE_COST)) return cost || 0;

  const unbounded = [...open, ...estimator.unbounded];
  const aboutBounds = `${unbounded.length > 0 ? 'Add' : 'Lower'} maxItems, maxProperties or maxLength.`;
  const advice = cost === Infinity ? "A number made a string has no bound; use '%d'.format([…])." : aboutBounds;
  const factor =
    cost > 100 * MAX_RULE_COST ? 'more than 100' : `at least ${Math.floor((10 * cost) / MAX_RULE_COST) / 10}`;
  context.report(text, `The estimated ${text.name} cost exceeds the budget by a factor of ${factor}. ${advice}`, {
    related: unbounded.map((each) => ({ at: each.node, message: `This has no ${missingBound(each)}.` })),
    uncertain: cost === Infinity && compareVersions(context.release.version, LAST_SEEN) > 0,
  });
  return cost;
}

const boundOf = ({ node, type }: CustomSchema) =>
  Math.max(0, node.get(type === 'array' ? 'maxItems' : 'maxProperties')?.number ?? 0);
