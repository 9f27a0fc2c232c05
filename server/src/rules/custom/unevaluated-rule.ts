import { placeOf } from '../../kubernetes/custom/defaults';
import { nameOf } from '../../schema/walk';
import { resourceRule } from '../rule';
import { poolExample } from './examples';
import { reportObjections } from './verdict';

export const unevaluatedRule = resourceRule({
  id: 'custom/unevaluated-rule',
  severity: 'hint',
  summary: 'Kubeproof could not evaluate a CEL rule of a CRD.',
  why:
    'The rule uses something that Kubeproof lacks, or takes more steps than its limit allows. ' +
    'The API server may still refuse the object; `kubectl apply --dry-run=server` tells.',
  example: poolExample(['«spec»:', '  idle: 2'], ['  - rule: self.idle.isPrime()']),
  check: (context) =>
    reportObjections(context, ({ ruleResults }) =>
      ruleResults
        .filter(({ isEvaluated }) => !isEvaluated)
        .map(({ site, rule, message }) => ({
          at: placeOf(site.node),
          message: `A rule of the CRD on ${nameOf(site)} was not evaluated: ${message}.`,
          related: [{ at: rule.get('rule') ?? rule, message: 'The rule is here.' }],
        })),
    ),
});
