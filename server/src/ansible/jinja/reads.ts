// Finds the variables that Jinja expressions read, without evaluating anything.

export interface Use {
  readonly name: string;
  /** The expression's text on either side. */
  readonly before: string;
  readonly after: string;
}

const BLOCK = /\{\{((?:(?!\{\{)[^])*?)\}\}|\{%((?:(?!\{%)[^])*?)%\}/g;
const CONDITION = /^([ \t]*(?:- )?)(?:when|that|until|failed_when|changed_when|var):(.*)$/;
const TOKEN = /'[^'\n]*'|"[^"\n]*"|(?<![\w.])[A-Za-z_]\w*/g;
const CONTEXT = 60;

/** What stands in `{{ }}` and `{% %}`. */
export function templatesIn(text: string): string[] {
  return [...text.matchAll(BLOCK)].map((match) => match[1] ?? match[2]!);
}

/** The bare expressions of a playbook, such as those of `when`, line by line. */
export function conditionsIn(text: string): string[] {
  const found: string[] = [];
  let column = Infinity;
  for (const line of text.split('\n')) {
    const indent = line.search(/\S/);
    if (indent < 0 || line[indent] === '#') continue;
    const continues = indent > column || (indent === column && line[indent] === '-');
    const start = continues ? undefined : CONDITION.exec(line.trimEnd());
    if (!continues) column = start ? start[1]!.length : Infinity;
    const expression = continues ? line : start?.[2];
    if (expression)
      found.push(
        `if ${expression
          .trim()
          .replace(/^- +/, '')
          .replace(/^(["'])(.*)\1$/, '$2')}`,
      );
  }
  return found;
}

export function usesIn(expression: string): Use[] {
  return [...expression.matchAll(TOKEN)].flatMap(({ 0: name, index }) => {
    const before = expression.slice(Math.max(0, index - CONTEXT), index);
    const after = expression.slice(index + name.length, index + name.length + CONTEXT);
    const isOther = /^['"]/.test(name) || /(\||\bis( not)?)\s*$/.test(before) || /^(\(|=(?!=))/.test(after);
    return isOther ? [] : [{ name, before, after }];
  });
}

/** Whether a string serves as well as a boolean: it is converted, compared with a word, tested for presence or only printed. */
export function takesText(use: Use): boolean {
  const { before, after } = use;
  const rest = after.replace(/^(\s*\|\s*(d|default|lower|string|trim)\b(\([^)]*\))?)*/, '');
  const isPrinted = /^-?\s*$/.test(before) && /^\s*-?$/.test(rest);
  return isPrinted || convertsToBoolean(use) || /^\s*([=!]=\s*['"]|is (not )?(un)?defined)/.test(rest);
}

export const convertsToBoolean = ({ after }: Use): boolean =>
  /^\s*(\|\s*(d|default)\([^)]*\)\s*)?\|\s*bool\b/.test(after);
