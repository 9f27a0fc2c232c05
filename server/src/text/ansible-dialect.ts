// Scalars as Ansible types them: YAML 1.1 by PyYAML's rules, with Jinja templates left unknown.
import { UNKNOWN, type Dialect, type ScalarValue } from './dialects';
import { isTemplated } from './placeholders';
import type { Node } from './tree';

const NULL = /^(|~|null|Null|NULL)$/;
const TRUE = /^(yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const INTEGER = /^[-+]?(0b[01_]+|0[0-7_]*|[1-9][\d_]*|0x[\da-fA-F_]+)$/;
const FLOAT = /^([-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?$/;
export const BASE_60 = /^[-+]?([1-9][\d_]*(:[0-5]?\d)+|\d[\d_]*(:[0-5]?\d)+\.[\d_]*)$/;

export const ansibleDialect: Dialect = {
  name: 'ansible',
  read(scalar) {
    const { text, style, traits } = scalar;
    const tag = traits?.tag;
    if (tag === '!unsafe') return text;
    if (tag !== undefined && !/^!!(str|int|float|bool|null)$/.test(tag)) return UNKNOWN;
    if (isTemplated(text)) return isUnsafe(scalar) ? text : UNKNOWN;
    return (tag === undefined ? style === 'plain' : tag !== '!!str') ? readPlain(text) : text;
  },
  readPlain,
  isPlaceholder: () => false,
  substitutesText: false,
};

/** Jinja leaves alone all that lies within `!unsafe`. */
function isUnsafe(node: Node | undefined): boolean {
  return node !== undefined && (node.traits?.tag === '!unsafe' || isUnsafe(node.parent));
}

function readPlain(text: string): ScalarValue {
  if (NULL.test(text)) return null;
  if (TRUE.test(text)) return true;
  if (FALSE.test(text)) return false;
  if (!/^[-+.\d]/.test(text)) return text;
  const sign = text.startsWith('-') ? -1 : 1;
  const digits = text.replace(/^[-+]|_/g, '');
  if (INTEGER.test(text)) return sign * (/^0\d/.test(digits) ? parseInt(digits, 8) : Number(digits)) || 0;
  if (FLOAT.test(text)) return sign * Number(digits);
  if (BASE_60.test(text)) return sign * digits.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
  if (/^[-+]?\.(inf|Inf|INF)$/.test(text)) return sign * Infinity;
  return /^\.(nan|NaN|NAN)$/.test(text) ? NaN : text;
}
