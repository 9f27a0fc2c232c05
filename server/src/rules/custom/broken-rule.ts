import { placeOf } from '../../kubernetes/custom/defaults';
import { nameOf } from '../../schema/walk';
import { resourceRule } from '../rule';
import { poolExample } from './examples';
import { reportObjections } from './verdict';

const ABOUT_UPDATES = ' An update of an existing object may pass.';

export const brokenRule = resourceRule({
  id: 'custom/broken-rule',
  severity: 'error',
  summary: 'A custom resource breaks a CEL rule of its CRD.',
  why:
    'The API server runs the rules in `x-kubernetes-validations` after filling in defaults, and refuses the object with the message shown. ' +
    'Rules that compare with `oldSelf` apply only to updates and are not run, unless they have `optionalOldSelf`.',
  prevents: ['failed rule', 'evaluating rule'],
  example: poolExample(
    ['«spec»:', '  idle: 12'],
    ['  - rule: self.idle <= self.ceiling', '    message: idle runners must not exceed the ceiling'],
  ),
  check: (context) =>
    reportObjections(context, ({ ruleResults }) =>
      ruleResults
        .filter(({ isEvaluated }) => isEvaluated)
        .map(({ site, node, rule, message, mayPassUpdate }) => ({
          at: placeOf(node),
          message: `Invalid value in ${nameOf(site)}: ${message.replace(/\.?$/, '.')}${mayPassUpdate ? ABOUT_UPDATES : ''}`,
          related: [{ at: rule.get('rule') ?? rule, message: 'The rule is here.' }],
        })),
    ),
});
