// Stricter than `closest`, since an unknown name in an inventory is usually the project's own.
import { append } from '../util/grouping';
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

/** For many names against many candidates: only those that share all words but one, or all their letters, are compared. */
export function nearMissAmong(candidates: readonly string[]): (name: string) => string | undefined {
  const keysOf = (name: string) => {
    const words = name.toLowerCase().split(VARIABLE_NAMES.separators);
    const letters = words.filter((word) => !VARIABLE_NAMES.movableWord!.test(word)).join('');
    return [letters, words.join(''), ...words.map((_, index) => words.with(index, '*').join(' '))];
  };
  const byKey = new Map<string, string[]>();
  for (const candidate of candidates) for (const key of keysOf(candidate)) append(byKey, key, candidate);
  return (name) => nearMiss(name, new Set(keysOf(name).flatMap((key) => byKey.get(key) ?? [])));
}
