import { DASHED_VARIABLE, PLACEHOLDER, TRACE_OF_PLACEHOLDER } from './placeholders';
import type { Node } from './tree';

export type ScalarValue = string | number | boolean | null;

/** Stands for a value that something else fills in later. */
export const UNKNOWN = Symbol('unknown');

/** How one program reads scalars. */
export interface Dialect {
  readonly name: string;
  read(scalar: Node): ScalarValue | typeof UNKNOWN;
  /** What the text means when written without quotes. */
  readPlain(text: string): ScalarValue;
  isPlaceholder(text: string): boolean;
  /** False for a source that surely holds no placeholder, which spares testing each of its keys and values. */
  mayHoldPlaceholder?(sourceText: string): boolean;
  /** Whether placeholders are filled in before the YAML is parsed, so that they may break its syntax. */
  readonly substitutesText: boolean;
}

const WORDS = new Map<string, ScalarValue>([
  ...['', '~', 'null', 'Null', 'NULL'].map((word) => [word, null] as const),
  ...['y', 'Y', 'yes', 'Yes', 'YES', 'on', 'On', 'ON', 'true', 'True', 'TRUE'].map((word) => [word, true] as const),
  ...['n', 'N', 'no', 'No', 'NO', 'off', 'Off', 'OFF', 'false', 'False', 'FALSE'].map((word) => [word, false] as const),
  ...['.inf', '.Inf', '.INF', '+.inf', '+.Inf', '+.INF'].map((word) => [word, Infinity] as const),
  ...['-.inf', '-.Inf', '-.INF'].map((word) => [word, -Infinity] as const),
  ...['.nan', '.NaN', '.NAN'].map((word) => [word, NaN] as const),
]);
const LONGEST_WORD = 5;
const DECIMAL = /^(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const PREFIXED = /^0(x[\da-f]+|o[0-7]+|b[01]+)$/i;

/** YAML 1.1 as Go reads it: no dates and no base-60 numbers, but `y`, `n`, `0o644` and `1e3`. */
function readGoPlain(text: string): ScalarValue {
  const word = text.length <= LONGEST_WORD ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  const first = text.charCodeAt(0);
  if (first > 57 || first < 43) return text;
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  const sign = text.startsWith('-') ? -1 : 1;
  const digits = text.replace(/^[-+]|_/g, '');
  if (/^0[0-7]+$/.test(digits)) return sign * parseInt(digits, 8);
  if (PREFIXED.test(digits)) return Number(digits) < 2 ** 64 ? sign * Number(digits) : text;
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? sign * Number(digits) : text;
}

function readGoScalar({ text, style, traits }: Node): ScalarValue | typeof UNKNOWN {
  const tag = traits?.tag;
  if (tag === undefined) return style === 'plain' ? readGoPlain(text) : text;
  if (tag === '!!str') return text;
  return /^!!(int|float|bool|null)$/.test(tag) ? readGoPlain(text) : UNKNOWN;
}

/** kubectl, behind whatever fills in `${VAR}`, `$VAR`, `{{ }}`, SOPS and Vault values first. */
export const kubectlDialect: Dialect = {
  name: 'kubectl',
  read: (scalar) =>
    (scalar.source.mayHoldPlaceholder || scalar.traits) && PLACEHOLDER.test(scalar.text)
      ? UNKNOWN
      : readGoScalar(scalar),
  readPlain: readGoPlain,
  isPlaceholder: (text) => PLACEHOLDER.test(text),
  mayHoldPlaceholder: (text) => TRACE_OF_PLACEHOLDER.test(text),
  substitutesText: true,
};

/** kubectl, behind Terraform. */
export const terraformDialect: Dialect = {
  ...kubectlDialect,
  read: (scalar) => (DASHED_VARIABLE.test(scalar.text) ? UNKNOWN : kubectlDialect.read(scalar)),
  isPlaceholder: (text) => DASHED_VARIABLE.test(text) || PLACEHOLDER.test(text),
};

/** kubectl's typing for text that nothing will substitute, such as a live object. */
export const literalDialect: Dialect = {
  name: 'literal',
  read: readGoScalar,
  readPlain: readGoPlain,
  isPlaceholder: () => false,
  substitutesText: false,
};
