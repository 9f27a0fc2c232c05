// Stricter than `closest`, since an unknown name in an inventory is usually the owner's own.
import { likenessOf, type Spelling } from '../util/similar';

const LONGEST_NAME = 100;
const VARIABLE_NAMES: Spelling = {
  separators: /[-_]/,
  shortWord: 4,
  movableWord: /^enabled?$/,
  slips: (a, b) => (a === plural(b) || b === plural(a) ? 3 : b.length >= 9 && a[0] === b[0] ? 2 : 1),
};

const plural = (word: string) => `${word.replace(/y$/, 'i')}es`;

/** The one candidate that differs only in separators, in the place of `enabled`, or by a slip within one word. */
export function nearMiss(name: string, candidates: Iterable<string>): string | undefined {
  const alike =
    name.length > LONGEST_NAME ? [] : [...candidates].filter((other) => likenessOf(name, other, VARIABLE_NAMES));
  const respelt = alike.filter((other) => likenessOf(name, other, VARIABLE_NAMES) === 'respelt');
  const found = respelt.length > 0 ? respelt : alike;
  return found.length === 1 ? found[0] : undefined;
}
