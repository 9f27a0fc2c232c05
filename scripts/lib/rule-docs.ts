// Pages made from the rules: one for each rule to ship, and the reference under docs/rules.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { allRules } from '../../server/src/rules';
import { codeSpan, rulePage } from '../../server/src/rules/shared/rule-pages';
import type { RuleInfo } from '../../server/src/rules/rule';

const NOTICE = '<!-- Generated from the rules by "npm run generate:docs". -->\n\n';
const sorted = allRules.toSorted((a, b) => (a.id < b.id ? -1 : 1));
const familyOf = ({ id }: RuleInfo) => id.slice(0, id.indexOf('/'));
const linkTo = (rule: RuleInfo) => `[${rule.id}](${familyOf(rule)}.md#${rule.id.replace('/', '')})`;
const row = (...cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;

export function writeRulePages(folder: string): void {
  writePages(folder, Object.fromEntries(allRules.map((rule) => [`${rule.id}.md`, rulePage(rule)])));
}

/** Text by file name. */
export function ruleReference(): Record<string, string> {
  const familyPage = (family: string) =>
    [
      `# Rules: ${family}\n`,
      ...sorted.filter((rule) => familyOf(rule) === family).map((rule) => rulePage(rule, '##')),
    ].join('\n');
  const pages = {
    'README.md': overview(),
    'by-error.md': byError(),
    ...Object.fromEntries(sorted.map(familyOf).map((family) => [`${family}.md`, familyPage(family)])),
  };
  return Object.fromEntries(Object.entries(pages).map(([name, text]) => [name, NOTICE + text]));
}

export function writePages(folder: string, pages: Record<string, string>): void {
  for (const [name, text] of Object.entries(pages)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

function overview(): string {
  const rows = sorted.map((rule) =>
    row(
      linkTo(rule),
      rule.preset ? `${rule.severity}, with \`${rule.preset}\`` : rule.severity,
      rule.fixes ?? '',
      rule.summary,
    ),
  );
  const intro =
    '`kubeproof explain RULE` shows a page in the terminal. To start from an error that you have met, see [errors and their rules](by-error.md).';
  return `# Rules\n\n${intro}\n\n${row('rule', 'severity', 'fixes', 'finds')}${row('---', '---', '---', '---')}${rows.join('')}`;
}

function byError(): string {
  const phrases = [...new Set(sorted.flatMap(({ prevents }) => prevents ?? []))].sort((a, b) =>
    a.toLowerCase() < b.toLowerCase() ? -1 : 1,
  );
  const rows = phrases.map((phrase) =>
    row(
      codeSpan(phrase),
      sorted
        .filter(({ prevents }) => prevents?.includes(phrase))
        .map(linkTo)
        .join(', '),
    ),
  );
  const intro =
    'Search this page for a few words of the error. The rule says what causes it, and `kubeproof check` shows where.';
  return `# Errors and their rules\n\n${intro}\n\n${row('the error says', 'rule')}${row('---', '---')}${rows.join('')}`;
}
