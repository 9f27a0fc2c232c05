// A rule's manual page, made from the rule so that the two cannot drift.
import { dedent } from '../../util/dedent';
import type { RuleExample, RuleInfo } from '../rule';

const FIXES = {
  safe: 'Offers fixes; the safe ones run with `--fix` and on save.',
  unsafe: 'Offers fixes that are guesses, applied only on request.',
};
const WIDEST_EXAMPLE_LINE = 160;

export function rulePage(rule: RuleInfo, heading = '#'): string {
  const facts = [
    `Severity: ${rule.severity}.`,
    ...(rule.preset
      ? [`Off unless the preset \`${rule.preset}\` is on${rule.alsoOnWhen ? `, or ${rule.alsoOnWhen}` : ''}.`]
      : []),
    ...(rule.fixes ? [FIXES[rule.fixes]] : []),
  ];
  const prevents = rule.prevents?.length
    ? [['Errors that it prevents:', '', ...rule.prevents.map((phrase) => `- ${codeSpan(phrase)}`)].join('\n')]
    : [];
  return `${[`${heading} ${rule.id}`, rule.summary, facts.join(' '), dedent(rule.why).trim(), ...prevents, ...exampleBlocks(rule.example)].join('\n\n')}\n`;
}

export function codeSpan(text: string): string {
  return text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``;
}

function exampleBlocks({ files, settings = {}, needsHelm, certificates }: RuleExample): string[] {
  const blocks = Object.entries(files).map(
    ([name, text]) =>
      `\`${name}\`\n\n\`\`\`${name.endsWith('.ini') ? 'ini' : 'yaml'}\n${withCarets(dedent(text))}\n\`\`\``,
  );
  if (blocks.length === 0) return [];
  const given = Object.entries(settings).map(([key, value]) => `\`${key}: ${JSON.stringify(value)}\``);
  if (needsHelm) given.push('`--helm`');
  const note = certificates ? ' `<<…>>` stands for a certificate or key, in base64 or PEM.' : '';
  return [`Example${given.length > 0 ? `, with ${given.join(' and ')}` : ''}.${note}`, ...blocks];
}

/** Turns each «mark» into a comment line that points at it. */
function withCarets(text: string): string {
  return text
    .trimEnd()
    .split('\n')
    .flatMap((marked) => {
      const line = marked.replace(/[«»]/g, '');
      const shown = line.length > WIDEST_EXAMPLE_LINE ? `${line.slice(0, WIDEST_EXAMPLE_LINE)}…` : line;
      const start = marked.indexOf('«');
      if (start < 0) return [shown];
      const end = marked.includes('»', start) ? marked.indexOf('»', start) - 1 : line.length;
      return [
        shown,
        `#${' '.repeat(Math.max(0, start - 1))}${'^'.repeat(Math.max(1, Math.min(end, shown.length) - Math.max(start, 1)))}`,
      ];
    })
    .join('\n');
}
