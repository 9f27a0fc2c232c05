// A parsed template, and where its parts are written: in a string of a YAML or INI file, or in a file of its own.
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { defineQuery } from '../../project/query';
import { literalDialect } from '../../text/dialects';
import { Source, type Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { rememberEach } from '../../util/memo';
import { parseJinja } from './parse';
import { JinjaError, type Body, type Expression } from './syntax';

const OPENING = /\{[{%#]/;
/** A first line that gives the template other delimiters. */
const OWN_DELIMITERS = /^#jinja2:.*_(string|prefix)/;

export class Template {
  /** Absent if the template is broken or has delimiters of its own. */
  readonly body: Body | undefined;
  readonly error: JinjaError | undefined;
  /** If the template is one `{{ expression }}` and nothing else, which keeps its type. */
  readonly expression: Expression | undefined;

  /** `lead` counts the characters of `text` that are not written, as around a bare condition. */
  constructor(
    readonly text: string,
    readonly written: Span,
    private readonly lead = 0,
  ) {
    const parsed = OWN_DELIMITERS.test(text) ? undefined : parseJinja(text);
    if (parsed instanceof JinjaError) this.error = parsed;
    else this.body = parsed;
    if (this.body?.length === 1 && this.body[0]?.kind === 'print') this.expression = this.body[0].value;
  }

  get file(): string {
    return this.written.source.file;
  }

  /** Quotes, escapes and folding shift the offsets, so a part is found again by counting its repeats. */
  spanOf({ start, end }: { start: number; end: number }): Span {
    const { source, start: from, end: to } = this.written;
    if (to - from === this.text.length) return source.span(from + start, from + end);
    const part = this.text.slice(start, end);
    // The first line of a block scalar may hold a comment.
    let found = /^[|>]/.test(source.text[from] ?? '') ? source.text.indexOf('\n', from) : from - 1;
    for (let at = this.lead - 1; at < start && part !== '';) {
      at = this.text.indexOf(part, at + 1);
      found = source.text.indexOf(part, found + 1);
      if (at < 0 || found < 0 || found + part.length > to) break;
      if (at === start) return source.span(found, found + part.length);
    }
    return this.written;
  }
}

/** The template in a string, if Ansible would see one there. */
export function templateIn(node: Node): Template | undefined {
  return node.isUnknown && !node.traits?.tag && OPENING.test(node.text) ? parsedString(node) : undefined;
}

/** A condition, such as that of `when`, which needs no braces. */
export function conditionIn(node: Node): Template | undefined {
  return node.string ? parsedCondition(node) : templateIn(node);
}

const parsedString = rememberEach((node: Node) => new Template(node.text, node.traits?.aliasOf ?? node));
const parsedCondition = rememberEach(
  (node: Node) => new Template(`{{ ${node.text} }}`, node.traits?.aliasOf ?? node, '{{ '.length),
);

export function templateOf(path: string, text: string): Template {
  return new Template(text, new Source(path, text, literalDialect).span(0, text.length));
}

export const templateFile = defineQuery('template file', (db: Database, path: string): Template | undefined => {
  const text = textOf(db, path);
  return text === undefined ? undefined : templateOf(path, text);
});
