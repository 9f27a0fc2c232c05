// The marks that other tools fill in before a manifest reaches kubectl.

/** Forms that are whole words, by the tools that use them. YAML reserves the first character of some. */
const WORDS = [
  /\{[A-Z][A-Z\d_]{2,60}\}/, // sed scripts
  /(?<![$/\\])\{[a-z_][a-z\d_]{1,60}\}/, // Python's format; after a slash it is a parameter of a path
  /%[A-Z][A-Z\d_]{2,60}%|##[A-Z][A-Z\d_]{2,60}##/, // sed scripts
  /@[A-Za-z][\w.]{2,60}@/, // Maven, CMake, Autoconf
  /#\{[\w.:]{1,60}\}#?/, // Azure DevOps, Octopus
];

const OTHERS = [
  // Flux, envsubst and clusterctl expand no lower-case name with a dash, such as `${my-app}`, so that is plain text.
  /\$\{(?![a-z][a-z\d]*-[a-z\d-]*\})[^}\n]|\$[A-Za-z_]/,
  /\{\{|\{%|<%/, // Go templates, Jinja, ERB
  /__[A-Z][A-Z\d_]{1,60}__|(?<![\w.])__[a-z]\w{1,60}__/, // sed scripts; CEL escapes a field's name as `self.__if__`
  /\$\(\w{1,60}\.[\w.]{1,60}\)/, // Azure Pipelines; without a dot it names a container's variable
  /\(\([\w./-]{1,60}\)\)/, // Concourse, BOSH
  /<(path|secret):|^<[A-Za-z][\w |-]*>$/, // Argo CD's plugins for Vault and SOPS, and blanks in examples
  /^ENC\[|^ref\+[a-z]+:\/\//, // SOPS, vals
];

const anyOf = (forms: readonly RegExp[]) => forms.map(({ source }) => source).join('|');

/** Terraform's `templatefile` fills in the names that other tools leave as they are. */
export const DASHED_VARIABLE = /\$\{[a-z][a-z\d]*-[a-z\d-]*\}/;

export const PLACEHOLDER = new RegExp(anyOf([...WORDS, ...OTHERS]));

/** Placeholders from their first character to their last, where they may break the syntax around them. */
const WHOLE_PLACEHOLDERS = new RegExp(anyOf([/\{\{[^\n]{0,2000}?\}\}+/, /\$\{[^}\n]{1,2000}\}/, ...WORDS]), 'g');

/** Matches any source in which a scalar may have one of the forms, be it through escapes, and is quicker to test. */
export const TRACE_OF_PLACEHOLDER = /[$<\\@]|\{[{%A-Z]|\{\w+\}|[%#][A-Z]|#\{|\(\(|__|ENC\[|ref\+/;

/** Whether Jinja, envsubst or SOPS supplies one of Ansible's values. */
export const isTemplated = (text: string): boolean => /\{[{%#]|\$\{[^}\n]+\}|^ENC\[/.test(text);

/** What a person or `sed` fills in, such as `<ip>:6443` or `POD_CIDR`. It could be meant as written, so it is not unknown. */
export const BLANK = /<[^<>\n]+>|\$\(|[A-Z]{2}[A-Z\d]*_[A-Z]{2}/;

/** The text with each placeholder turned into a word of the same length, as one may stand where YAML does not allow it. */
export function maskPlaceholders(text: string, initial = '$', filler = '_'): string {
  return text.replace(WHOLE_PLACEHOLDERS, (placeholder) => initial.padEnd(placeholder.length, filler));
}

/** A value such as `{NAME}` or `#{Name}`, which YAML would take for a mapping or a comment. */
export const BRACED_WORD = new RegExp(`[:-] (?=[{#])(${anyOf(WORDS)})`);

/** A line that starts with a template's mark, in a file that is not YAML until it is rendered. */
export const TEMPLATE_LINE = /^[ \t]*(\{%|\{\{|%\{|\$\{|<%)/m;

const LOGIC =
  /^[ \t]*(\{[{%#]|<%|(\$\{[^}\n]+\}|\$[A-Za-z_]\w*)+[ \t]*\r?$|%\{)|\{\{-? *(if|range|with|end|else)\b|\{%-? *(if|for)\b/m;
const YTT_ANNOTATION = /(^|\s)#@( [a-z("]|(overlay|data|yaml)\/)/;
const COMMENTED_LOGIC = /^[ \t]*# ?\{[{%]-? *else\b/m;
const BLOCK_SCALAR_HEADER = /[:-] +[|>][\d+-]{0,2}\s*(#.*)?$/;
const QUOTED_VALUE_OR_COMMENT = /(?<=[:-] )("([^"\\\n]|\\.)*"|'([^'\n]|'')*')(?=[ \t]*\r?$)|^[ \t]*#.*/gm;
const OPTIONAL_FIELD = /^[ \t]*\$\{[^}\n]{1,2000}: /m;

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
