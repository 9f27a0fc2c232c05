// Placeholders are filled in before a manifest is parsed, so they may stand where YAML does not allow them.

const PLACEHOLDERS = /\{\{[^\n]{0,2000}?\}\}+|\$\{[^}\n]{1,2000}\}/g;
const YTT_ANNOTATION = /(^|\s)#@( [a-z("]|(overlay|data|yaml)\/)/;
const COMMENTED_LOGIC = /^[ \t]*# ?\{[{%]-? *else\b/m;
const LOGIC = /^[ \t]*(\{[{%#]|<%|(\$\{[^}\n]+\}|\$[A-Za-z_]\w*)+[ \t]*\r?$|%\{)|\{\{-? *(if|range|with|end|else)\b|\{%-? *(if|for)\b/m;

/** The text with each placeholder turned into a word of the same length. */
export function maskPlaceholders(text: string): string {
  return text.replace(PLACEHOLDERS, (placeholder) => '$'.padEnd(placeholder.length, '_'));
}

/** Whether a template adds or drops whole lines. */
export function hasTemplateLogic(text: string): boolean {
  return LOGIC.test(text);
}

/** Whether a template keeps its logic in comments, where it leaves the YAML well-formed. */
export function hasLogicInComments(text: string): boolean {
  return text.includes('#') && (YTT_ANNOTATION.test(text) || COMMENTED_LOGIC.test(text));
}
