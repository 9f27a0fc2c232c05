// Seeded YAML in all the manners that people write it, and then damaged.
import { stringify } from 'yaml';
import { dice } from './random';

const WORDS = [
  'name',
  'web',
  'a b',
  'yes',
  '0644',
  '1.10',
  '',
  ' ',
  'x: y',
  'a#b',
  'a #b',
  '-x',
  '- x',
  '--flag=1',
  'http://h:80/p',
  'k8s.io/name',
  "it's",
  'say "hi"',
  'é😀漢',
  'one\ntwo',
  'one\n\ntwo\n',
  ' lead\n  more\n',
  'tab\there',
  'back\\slash',
  '${VAR}',
  '{{ x }}',
  '[a]',
  'a,b',
  '~',
  '*',
  'a:',
  '---',
  '\u00a0x\u00a0',
  'a long sentence that is folded over several lines when the width is small enough',
];
const DAMAGE = [
  ' ',
  '  ',
  '\n',
  '\n\n',
  '\n  ',
  '\n    ',
  '\r\n',
  '\t',
  ':',
  ': ',
  '-',
  '- ',
  '\n- ',
  '#',
  ' # c',
  '\n# c\n',
  '\n   # c\n',
  '"',
  "'",
  "''",
  '\\',
  '\\n',
  '[',
  ']',
  '{',
  '}',
  ',',
  '|',
  '>',
  '|-',
  '|+',
  '>2',
  '&a ',
  '*a',
  '!t ',
  '? ',
  '%',
  '@',
  '<<: ',
  '...',
  '---',
  'x',
  'x: 1\n',
  '\r',
  '\u2028',
  '\u0085',
  '\u00a0',
];

export function sampleYaml(seed, { isDamaged = true } = {}) {
  const { below, chance, pick } = dice(seed);
  const value = (depth) => {
    if (depth > 3 || (depth > 0 && chance(0.5))) return chance(0.8) ? pick(WORDS) : pick([1, -2.5, true, null]);
    const members = Array.from({ length: below(4) }, () => value(depth + 1));
    return chance(0.4)
      ? members
      : Object.fromEntries(members.map((member, i) => [chance(0.8) ? `key${i}` : pick(WORDS), member]));
  };
  const options = {
    indent: pick([1, 2, 2, 4]),
    indentSeq: chance(0.5),
    lineWidth: pick([0, 30, 80]),
    minContentWidth: 10,
    nullStr: pick(['', 'null']),
    collectionStyle: pick(['any', 'any', 'any', 'flow']),
    defaultStringType: pick([
      'PLAIN',
      'PLAIN',
      'PLAIN',
      'QUOTE_SINGLE',
      'QUOTE_DOUBLE',
      'BLOCK_LITERAL',
      'BLOCK_FOLDED',
    ]),
    defaultKeyType: 'PLAIN',
    directives: chance(0.2),
  };
  let text = chance(0.1) ? JSON.stringify(value(0), null, pick([0, 2])) : stringify(value(0), options);
  if (chance(0.15)) text = text.replaceAll('\n', '\r\n');
  for (let damages = isDamaged ? pick([0, 1, 1, 2, 4]) : 0; damages > 0; damages--) {
    const at = chance(0.3) ? text.indexOf('\n', below(text.length)) + below(2) : below(text.length + 1);
    text = text.slice(0, at) + (chance(0.7) ? pick(DAMAGE) : '') + text.slice(at + pick([0, 0, 1, 2]));
  }
  return text;
}
