import { allRules } from '../rules';
import { unknownRuleMessage } from '../rules/names';
import { rulePage } from '../rules/pages';
import { UsageError, type Command } from './command';

export const rulesCommand: Command = {
  name: 'rules',
  summary: 'List the rules.',
  flags: { format: { value: 'NAME', help: 'text, json' } },
  run(args) {
    const rules = allRules.toSorted((a, b) => (a.id < b.id ? -1 : 1)).map(({ id, severity, summary, preset, fixes }) => ({ id, severity, summary, preset, fixes }));
    const width = Math.max(...rules.map(({ id }) => id.length));
    const rows = rules.map(({ id, severity, summary, preset }) => `${id.padEnd(width)}  ${severity.padEnd(7)}  ${summary}${preset ? ` (preset ${preset})` : ''}`);
    process.stdout.write(`${args.choice('format', ['text', 'json']) === 'json' ? JSON.stringify({ rules }) : rows.join('\n')}\n`);
    return 0;
  },
};

export const explainCommand: Command = {
  name: 'explain',
  operands: 'RULE',
  summary: 'Show what a rule finds, why, and an example.',
  flags: {},
  run({ operands }) {
    const [id] = operands;
    if (id === undefined || operands.length > 1) throw new UsageError('"kubeproof explain" takes one rule id; "kubeproof rules" lists them');
    const rule = allRules.find((candidate) => candidate.id === id);
    if (!rule) throw new UsageError(unknownRuleMessage(id, allRules) ?? `"${id}" names more than one rule`);
    process.stdout.write(rulePage(rule));
    return 0;
  },
};
