import { allRules } from '../../rules';
import { unknownRuleMessage } from '../../rules/shared/rule-names';
import { rulePage } from '../../rules/shared/rule-pages';
import type { RuleInfo } from '../../rules/rule';
import { TEXT_OR_JSON, UsageError, type Command } from '../command';
import { print, printJson, printLines } from '../output/print';

export const rulesCommand: Command = {
  name: 'rules',
  summary: 'List the rules.',
  flags: { format: TEXT_OR_JSON },
  async run(args) {
    const rules = allRules.toSorted((a, b) => (a.id < b.id ? -1 : 1));
    await (args.wantsJson() ? printJson({ rules: rules.map(entryOf) }) : printLines(table(rules)));
    return 0;
  },
};

export const explainCommand: Command = {
  name: 'explain',
  operands: 'RULE',
  summary: 'Show what a rule finds, why, and an example.',
  flags: {},
  async run({ operands }) {
    const [id] = operands;
    if (id === undefined || operands.length > 1)
      throw new UsageError('"kubeproof explain" takes one rule id; "kubeproof rules" lists them');
    const rule = allRules.find((candidate) => candidate.id === id);
    if (!rule) throw new UsageError(unknownRuleMessage(id, allRules) ?? `"${id}" names more than one rule`);
    await print(rulePage(rule));
    return 0;
  },
};

function entryOf({ id, severity, summary, preset, fixes }: RuleInfo) {
  return { id, severity, summary, preset, fixes };
}

function table(rules: readonly RuleInfo[]): string[] {
  const width = Math.max(...rules.map(({ id }) => id.length));
  return rules.map(
    ({ id, severity, summary, preset }) =>
      `${id.padEnd(width)}  ${severity.padEnd(7)}  ${summary}${preset ? ` (preset ${preset})` : ''}`,
  );
}
