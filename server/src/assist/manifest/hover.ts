import { resourcesOf } from '../../kubernetes/resource';
import { fieldSchema } from '../../schema/schema';
import { fileRange, type Span } from '../../text/source';
import { nodeAt } from '../../text/tree';
import { escapeMarkdown } from '../../text/wording';
import type { Cursor, Hover } from '../assistant';
import { covers, documentAt, ownerOf, siteOf } from './cursor';
import { describeField, documentationOf } from './descriptions';

/** On a field's key, or on the value of `kind`. It shows no value of the user's, so no secret either. */
export function hover(cursor: Cursor): Hover | undefined {
  const document = documentAt(cursor);
  const node = document?.root && nodeAt(document.root, cursor.offset - document.source.offset);
  const resource = document && ownerOf(node, resourcesOf(document));
  const site = resource && siteOf(cursor, resource, node);
  const owner = site?.parent;
  if (!node?.name || !resource || !site || !owner) return undefined;
  if (node.name === 'kind' && !owner.parent && covers(node, cursor)) {
    const title = `**${escapeMarkdown(node.text)}**`;
    return described(node, title, `(${resource.apiVersion})`, documentationOf(owner.schema));
  }
  if (!covers(node.key, cursor) || !fieldSchema(owner.schema, node.name)) return undefined;
  const { detail, markdown } = describeField(owner.schema, node.name, site.schema);
  return described(node.key, `**${escapeMarkdown(node.name)}**:`, detail, markdown);
}

function described(at: Span, title: string, detail: string, documentation: string): Hover {
  return { at: fileRange(at), markdown: `${title} ${escapeMarkdown(detail)}\n\n${documentation}` };
}
