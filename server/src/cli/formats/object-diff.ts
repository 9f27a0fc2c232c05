// What `kubeproof diff` prints.
import type { FieldChange } from '../../changes/fields';
import { diffLibrary } from '../../libraries';
import { counted, printable } from '../../text/wording';
import { paint } from '../output/colour';
import { withoutRunnerCommands } from '../output/print';
import { codeBlock, codeSpan, withinCommentLimit } from './markdown-text';

const LONGEST_BLOCK = 80;
const WIDEST_LINE = 300;
const SIGNS = { added: '+', removed: '-', changed: '~' };

export interface DestinationDiff {
  /** Of a cluster, an overlay or a loose file. */
  readonly name: string;
  readonly objects: readonly ObjectDiff[];
}

export interface ObjectDiff {
  readonly change: keyof typeof SIGNS;
  readonly resource: Readonly<Record<'apiVersion' | 'kind' | 'namespace' | 'name', string | undefined>>;
  readonly unit: string | undefined;
  /** If it moves between units. */
  readonly earlierUnit: string | undefined;
  readonly fields: readonly FieldChange[];
}

export const DIFF_FORMATS = {
  text: asText,
  markdown: asMarkdown,
  json: (destinations) => `${JSON.stringify({ destinations })}\n`,
} satisfies Record<string, (destinations: readonly DestinationDiff[]) => string>;

function asText(destinations: readonly DestinationDiff[]): string {
  const coloured = (line: string) =>
    line.startsWith('+') ? paint('green', line) : line.startsWith('-') ? paint('red', line) : line;
  const lines = destinations.flatMap(({ name, objects }) => [
    paint('bold', `In ${printable(name)}:`),
    ...objects.flatMap((object) => [
      `  ${coloured(printable(`${SIGNS[object.change]} ${titleOf(object)}`))}`,
      ...linesOf(object).map((line) => `      ${coloured(printable(line.replaceAll('\t', ' ')))}`),
    ]),
    '',
  ]);
  return withoutRunnerCommands([...lines, summaryOf(destinations), ''].join('\n'));
}

function asMarkdown(destinations: readonly DestinationDiff[]): string {
  const blocks = destinations.flatMap(({ name, objects }) =>
    objects.map((object, index) => {
      const lines = shortened(linesOf(object));
      const title = `${codeSpan(titleOf(object))} is **${object.change}**.`;
      return [index === 0 && `#### In ${codeSpan(name)}`, title, lines.length > 0 && codeBlock(lines, 'diff')]
        .filter(Boolean)
        .join('\n\n');
    }),
  );
  return withinCommentLimit(
    `### Changed objects\n\n${summaryOf(destinations)}`,
    blocks,
    (count) => `${counted(count, 'more object')} did not fit here.`,
  );
}

function shortened(all: readonly string[]): string[] {
  const lines = all
    .slice(0, LONGEST_BLOCK)
    .map((line) => (line.length > WIDEST_LINE ? `${line.slice(0, WIDEST_LINE)}…` : line));
  return all.length > LONGEST_BLOCK ? [...lines, `  … ${all.length - LONGEST_BLOCK} more lines`] : lines;
}

function titleOf({ resource: { kind, namespace, name } }: ObjectDiff): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

function linesOf({ unit, earlierUnit, fields }: ObjectDiff): string[] {
  const move = earlierUnit === undefined ? [] : [`  moves from ${earlierUnit} to ${unit ?? 'no unit'}`];
  return [...move, ...fields.flatMap(linesOfField)];
}

function linesOfField(field: FieldChange): string[] {
  const { path, before = '', after = '' } = field;
  if (
    typeof before === 'string' &&
    typeof after === 'string' &&
    before !== after &&
    [before, after].some(hasSeveralLines)
  )
    return [`  ${path}:`, ...changedLines(before, after)];
  return [
    ...('before' in field ? [`- ${path}: ${JSON.stringify(field.before)}`] : []),
    ...('after' in field ? [`+ ${path}: ${JSON.stringify(field.after)}`] : []),
  ];
}

const hasSeveralLines = (text: string) => /\n./.test(text);

function changedLines(before: string, after: string): string[] {
  const runs = diffLibrary().diffLines(before, after);
  return runs.flatMap(({ added, removed, value }) => {
    const lines = added || removed ? value.replace(/\r?\n$/, '').split(/\r?\n/) : [];
    return lines.map((line) => `${added ? '+' : '-'}   ${line}`);
  });
}

function summaryOf(destinations: readonly DestinationDiff[]): string {
  const objects = destinations.flatMap((destination) => destination.objects);
  const count = (change: ObjectDiff['change']) => objects.filter((object) => object.change === change).length;
  return objects.length === 0
    ? 'No object changes.'
    : `${counted(count('changed'), 'object')} changed, ${count('added')} added, ${count('removed')} removed.`;
}
