// The shell's parameter expansion, as far as Flux's `postBuild` has it.

/** A variable's text; undefined if it is not set, and null if its value is out of view. */
type ValueOf = (name: string) => string | undefined | null;

export interface Expansion {
  /** An expression whose value is out of view stays as it is written. */
  readonly text: string;
  readonly isUnknown: boolean;
  readonly variables: readonly { readonly name: string; readonly isUnset: boolean; readonly hasDefault: boolean }[];
  /** The start of an expression that Flux cannot parse. */
  readonly malformed: string | undefined;
}

const OPENING = /\$\{(#?)([\p{L}\p{N}_]+)(\}|:[=\-?+]|=|:|\^\^?|,,?|##?|%%?|\/[/#%]?)/uy;
const GIVES_DEFAULT = /^(:[=\-?+]|=)$/;
const MAX_NESTING = 50;

export function expand(source: string, valueOf: ValueOf): Expansion {
  const variables: Expansion['variables'][number][] = [];
  let [position, isUnknown] = [0, false];
  let malformed: string | undefined;

  const readUntil = (ends: string, depth: number): string => {
    let text = '';
    while (position < source.length && !ends.includes(source[position]!) && malformed === undefined) {
      if (source.startsWith('${', position)) {
        text += readExpression(depth);
      } else {
        text += source[position];
        position += source.startsWith('$$', position) ? 2 : 1;
      }
    }
    return text;
  };

  const readExpression = (depth: number): string => {
    const start = (OPENING.lastIndex = position);
    const [opening, length, name = '', operator = ''] = OPENING.exec(source) ?? [];
    const refuse = () => (malformed ??= /^[^\n}]{0,60}\}?/.exec(source.slice(start))![0]);
    if (opening === undefined || depth > MAX_NESTING) return refuse();
    position += opening.length;
    const operands: string[] = [];
    if (operator !== '}') {
      const separator = operator === ':' ? ':' : operator.startsWith('/') ? '/' : '';
      operands.push(readUntil(`${separator}}`, depth + 1));
      if (source[position] === separator) {
        position++;
        operands.push(readUntil('}', depth + 1));
      }
      if (source[position++] !== '}' || (separator === '/' && operands.length < 2)) return refuse();
    }
    const value = valueOf(name);
    variables.push({ name, isUnset: value === undefined, hasDefault: GIVES_DEFAULT.test(operator) });
    if (value !== null) return length ? String((value ?? '').length) : applied(operator, value ?? '', operands);
    isUnknown = true;
    return source.slice(start, position);
  };

  const text = readUntil('', 0);
  return malformed === undefined
    ? { text, isUnknown, variables, malformed }
    : { text: source, isUnknown: true, variables: [], malformed };
}

function applied(operator: string, value: string, [first = '', second]: readonly string[]): string {
  if (GIVES_DEFAULT.test(operator)) return value || first;
  switch (operator) {
    case '^^':
      return value.toUpperCase();
    case ',,':
      return value.toLowerCase();
    case '^':
      return value.charAt(0).toUpperCase() + value.slice(1);
    case ',':
      return value.charAt(0).toLowerCase() + value.slice(1);
    case ':':
      return /^-?\d+$/.test(first) ? value.slice(Number(first)).slice(0, second ? Number(second) : undefined) : value;
    case '/':
      return value.replace(first, () => second!);
    case '//':
      return value.replaceAll(first, () => second!);
    case '/#':
      return value.startsWith(first) ? second + value.slice(first.length) : value;
    case '/%':
      return value.endsWith(first) ? value.slice(0, value.length - first.length) + second : value;
    case '}':
      return value;
    default:
      return trimmed(value, first, operator.startsWith('#'), operator.length === 2);
  }
}

function trimmed(value: string, glob: string, isAtStart: boolean, isLongest: boolean): string {
  const source = glob.replace(/\*+|[^\w\s]/g, (sign) => (sign[0] === '*' ? '.*' : sign === '?' ? '.' : `\\${sign}`));
  const pattern = new RegExp(`^${source}$`, 's');
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  const fits = (length: number) =>
    pattern.test(isAtStart ? value.slice(0, length) : value.slice(value.length - length));
  const length = (isLongest ? lengths.findLast(fits) : lengths.find(fits)) ?? 0;
  return isAtStart ? value.slice(length) : value.slice(0, value.length - length);
}
