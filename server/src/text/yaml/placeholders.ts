// Placeholders are filled in before a manifest is parsed, so they may stand where YAML does not allow them.
import { WHOLE_PLACEHOLDERS } from '../placeholder-forms';

const BRACED_WORD = /[:-] (\{[A-Z][A-Z\d_]{2,}\}|\{[a-z_][a-z\d_]+\}|#\{[\w.:]+\}|##[A-Z\d_]+##)/;
const YTT_ANNOTATION = /(^|\s)#@( [a-z("]|(overlay|data|yaml)\/)/;
const COMMENTED_LOGIC = /^[ \t]*# ?\{[{%]-? *else\b/m;
const OPTIONAL_FIELD = /^[ \t]*\$\{[^}\n]{1,2000}: /m;
const LOGIC =
  /^[ \t]*(\{[{%#]|<%|(\$\{[^}\n]+\}|\$[A-Za-z_]\w*)+[ \t]*\r?$|%\{)|\{\{-? *(if|range|with|end|else)\b|\{%-? *(if|for)\b/m;
const BLOCK_SCALAR_HEADER = /[:-] +[|>][\d+-]{0,2}\s*(#.*)?$/;
const QUOTED_VALUE_OR_COMMENT = /(?<=[:-] )("([^"\\\n]|\\.)*"|'([^'\n]|'')*')(?=[ \t]*\r?$)|^[ \t]*#.*/gm;

/** The text with each placeholder turned into a word of the same length. */
export function maskPlaceholders(text: string): string {
  return text.replace(WHOLE_PLACEHOLDERS, (placeholder) => '$'.padEnd(placeholder.length, '_'));
}

/** Whether a value such as `{NAME}` or `#{Name}` is there, which YAML would take for a mapping or a comment. */
export function hasBracedWord(text: string): boolean {
  return BRACED_WORD.test(text);
}

/** Whether a template adds or drops whole lines. */
export function hasTemplateLogic(text: string): boolean {
  return LOGIC.test(text) && LOGIC.test(withoutBlockScalars(text).replace(QUOTED_VALUE_OR_COMMENT, ''));
}

/** Whether a template decides which lines exist although its text is well-formed YAML. */
export function hasWellFormedLogic(text: string): boolean {
  const hasLogic = (part: string) =>
    (part.includes('${') && OPTIONAL_FIELD.test(part)) ||
    (part.includes('#') && (YTT_ANNOTATION.test(part) || COMMENTED_LOGIC.test(part)));
  return hasLogic(text) && hasLogic(withoutBlockScalars(text));
}

/** A template within a string, such as Vault's or Alertmanager's, is for the program that reads the string. */
function withoutBlockScalars(text: string): string {
  let keyColumn = Infinity;
  const isOutside = (line: string) => {
    const column = line.search(/\S/);
    if (column < 0 || column > keyColumn) return false;
    keyColumn = BLOCK_SCALAR_HEADER.test(line) ? /^(\s*- (?=.*: ))*\s*/.exec(line)![0].length : Infinity;
    return true;
  };
  return text.split('\n').filter(isOutside).join('\n');
}
