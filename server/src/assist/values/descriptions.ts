// What a chart says of one of its values, in its schema or in the comments of its values.yaml.
import type { ChartContents } from '../../deploy/helm/chart/contents';
import { keyAt, keysOfChart } from '../../deploy/helm/values/keys';
import { schemasAt } from '../../deploy/helm/values/schema';
import { lineStart } from '../../text/lines';
import type { Node } from '../../text/tree';
import { escapeMarkdown, show } from '../../text/wording';

const TYPES = { map: 'object', list: 'array', null: undefined, unknown: undefined } as const;

interface Description {
  /** As JSON Schema calls it. */
  readonly type: string | undefined;
  readonly choices: (string | number | boolean)[];
  readonly markdown: string;
}

export function aboutValue(chart: ChartContents, path: readonly string[]): Description {
  const schemas = schemasAt(chart, path);
  const defaults = keyAt(keysOfChart(chart), path)?.defaults ?? [];
  const [usual] = defaults;
  const types = new Set(schemas.flatMap(({ type = [] }) => type).filter((type) => type !== 'null'));
  const stated = schemas.flatMap((schema): unknown[] => schema.enum ?? ('const' in schema ? [schema.const] : []));
  const choices = [...new Set(stated)].filter((value) => typeof value !== 'object') as Description['choices'];
  const described = schemas.map(({ description }): unknown => description).find((text) => typeof text === 'string');
  const paragraphs = [
    described ?? defaults.map(commentAbove).find(Boolean) ?? '',
    choices.length > 0 ? `One of: ${choices.join(', ')}` : '',
    usual?.kind === 'scalar' && !usual.isNull ? `Default: ${show(usual)}` : '',
  ];
  return {
    type: [...types].join(' or ') || (usual && typeOf(usual)),
    choices,
    markdown: paragraphs
      .filter(Boolean)
      .map((text) => escapeMarkdown(text.replace(/\s+/g, ' ')))
      .join('\n\n'),
  };
}

function typeOf({ type }: Node): string | undefined {
  return type in TYPES ? TYPES[type as keyof typeof TYPES] : type;
}

/** Without the marks of helm-docs and its like. What stands before `# --` belongs to the key above. */
function commentAbove({ source: { text }, keyStart }: Node): string {
  const lines = text.slice(0, lineStart(text, keyStart)).split('\n').slice(-30, -1);
  const comment = lines.slice(lines.findLastIndex((line) => !/^\s*#/.test(line)) + 1);
  const mark = comment.findLastIndex((line) => /^\s*#+ (-- |@param )/.test(line));
  return comment
    .slice(Math.max(0, mark))
    .map((line) => line.replace(/^\s*#+\s*(-- |@param \S+ )?/, '').trim())
    .filter((line) => !line.startsWith('@'))
    .join(' ')
    .trim();
}
