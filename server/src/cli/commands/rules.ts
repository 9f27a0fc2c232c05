import { allRules } from '../../rules';
import { unknownRuleMessage } from '../../rules/shared/rule-names';
import { rulePage } from '../../rules/shared/rule-pages';
import type { RuleInfo } from '../../rules/rule';
import { UsageError, type Command } from '../command';
import { print } from '../output/print';

export const rulesCommand: Command = {
  name: 'rules',
  summary: 'List the rules.',
  flags: { format: { value: 'NAME', help: 'text, json' } },
  async run(args) {
    const rules = allRules.toSorted((a, b) => (a.id < b.id ? -1 : 1));
    const format = args.choice('format', ['text', 'json']) === 'json' ? asJson : asTable;
    await print(`${format(rules)}\n`);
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

function asJson(rules: readonly RuleInfo[]): string {
  return JSON.stringify({
    rules: rules.map(({ id, severity, summary, preset, fixes }) => ({ id, severity, summary, preset, fixes })),
  });
}

function asTable(rules: readonly RuleInfo[]): string {
  const width = Math.max(...rules.map(({ id }) => id.length));
  const row = ({ id, severity, summary, preset }: RuleInfo) =>
    `${id.padEnd(width)}  ${severity.padEnd(7)}  ${summary}${preset ? ` (preset ${preset})` : ''}`;
  return rules.map(row).join('\n');
}
