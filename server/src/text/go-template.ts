// The `{{ actions }}` of a Go template, read without running it.

export interface TemplateAction {
  /** Of the opening braces. */
  readonly start: number;
  /** After the closing braces, or the end of the text if there are none. */
  readonly end: number;
  /** What stands between the braces. */
  readonly code: string;
  readonly isClosed: boolean;
  /** Such as `if` or `end`; `/*` for a comment. */
  readonly keyword: string | undefined;
}

/** Braces within a comment or a string close nothing. */
const ACTION = /\{\{(-? *\/\*[^]*?\*\/ *-?|(?:"(?:[^"\\\n]|\\.)*"|`[^`]*`|[^])*?)(\}\}|$)/g;
const KEYWORD = /^-?\s*(\/\*|(?:if|else|end|range|with|define|block|break|continue)\b)/;

export function actionsIn(text: string): TemplateAction[] {
  return [...text.matchAll(ACTION)].map(({ 0: whole, 1: code = '', 2: closer, index }) => ({
    start: index,
    end: index + whole.length,
    code,
    isClosed: closer !== '',
    keyword: KEYWORD.exec(code)?.[1],
  }));
}

/** The text with each action filled with one character. */
export function withActionsAs(text: string, filler: (action: TemplateAction) => string): string {
  return text.replace(ACTION, (whole) => filler(actionsIn(whole)[0]!).repeat(whole.length));
}

export function printsNothing({ keyword, code }: TemplateAction): boolean {
  return keyword ? keyword !== 'block' : /^-?\s*(fail\b|\$\w*\s*:?=)/.test(code);
}

export function opensBlock({ keyword = '' }: TemplateAction): boolean {
  return /^(if|range|with|define|block)$/.test(keyword);
}

/** Blanks out string literals and keeps every offset. */
export function withoutStrings(code: string): string {
  return code.replace(/"(?:[^"\\]|\\.)*"|`[^`]*`/g, (text) => ' '.repeat(text.length));
}
