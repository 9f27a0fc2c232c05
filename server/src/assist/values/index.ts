// Completion and hover in Helm values, from the chart that reads them.
import type { ChartContents } from '../../deploy/helm/chart/contents';
import { keyAt, keysOfChart } from '../../deploy/helm/values/keys';
import { propertiesOf, schemasAt } from '../../deploy/helm/values/schema';
import { fileRange } from '../../text/source';
import type { Node } from '../../text/tree';
import { escapeMarkdown } from '../../text/wording';
import type { Assistant, Completion, Cursor, Hover } from '../assistant';
import { completionsOf } from '../manifest/complete';
import { covers } from '../manifest/cursor';
import { draftAt } from '../manifest/draft';
import type { Suggestion } from '../manifest/suggestion';
import { aboutValue } from './descriptions';
import { pathOf, placeOfDraft, valuesWrittenIn, withValuesUnquoted } from './places';

export const valuesAssistant: Assistant = { complete, hover };

function complete(cursor: Cursor): Completion[] {
  const draft = draftAt(cursor, withValuesUnquoted);
  const place = draft && placeOfDraft(cursor, draft);
  if (!place) return [];
  const { chart, path } = place;
  const offers = draft.isKey ? keysAt(chart, path.slice(0, -1), draft.node.parent!) : choicesAt(chart, path);
  return completionsOf(offers, draft);
}

function keysAt(chart: ChartContents, path: readonly string[], written: Node): Suggestion[] {
  const declared = keyAt(keysOfChart(chart), path)?.children.keys() ?? [];
  const names = new Set([...propertiesOf(schemasAt(chart, path)), ...declared]);
  return [...names]
    .filter((name) => !written.field(name))
    .map((name) => {
      const { type, markdown } = aboutValue(chart, [...path, name]);
      const schema = type === 'object' || type === 'array' ? ({ type } as const) : undefined;
      return { value: name, kind: 'field', detail: type, markdown, schema };
    });
}

function choicesAt(chart: ChartContents, path: readonly string[]): Suggestion[] {
  const { type, choices } = aboutValue(chart, path);
  const values = choices.length === 0 && type === 'boolean' ? [true, false] : choices;
  return values.map((value) => ({ value, kind: 'value' }));
}

function hover(cursor: Cursor): Hover | undefined {
  const pathTo = (node: Node): Node[] | undefined => {
    for (const child of node.children) {
      const below = child.keyStart >= 0 && covers(child.key, cursor) ? [] : pathTo(child);
      if (below) return [child, ...below];
    }
    return undefined;
  };
  for (const { chart, values } of valuesWrittenIn(cursor)) {
    const trail = pathTo(values);
    if (!trail) continue;
    const { type, markdown } = aboutValue(chart, pathOf(trail));
    const field = trail.at(-1)!;
    if (type === undefined && markdown === '') continue;
    const origin = escapeMarkdown(`${type ?? 'a value'} of the chart ${chart.name} ${chart.version}`);
    return { at: fileRange(field.key), markdown: `**${escapeMarkdown(field.name!)}**: ${origin}\n\n${markdown}` };
  }
  return undefined;
}
