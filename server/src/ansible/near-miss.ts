// Stricter than `closest`, since an unknown name in an inventory is usually the owner's own.
import { editDistance } from '../util/similar';

const LONGEST_NAME = 100;

/** The one candidate that differs only in separators, in the order of its words, or by a slip within one word. */
export function nearMiss(name: string, candidates: Iterable<string>): string | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const words = wordsOf(name);
  const close = [...candidates].filter(
    (candidate) => candidate !== name && Math.abs(candidate.length - name.length) <= 3,
  );
  const respelt = close.filter((candidate) => isRespelling(words, wordsOf(candidate)));
  const found = respelt.length > 0 ? respelt : close.filter((candidate) => hasOneSlip(words, wordsOf(candidate)));
  return found.length === 1 ? found[0] : undefined;
}

function wordsOf(name: string): string[] {
  return name.toLowerCase().split(/[-_]/);
}

function isRespelling(a: readonly string[], b: readonly string[]): boolean {
  const switchOf = (words: readonly string[]) => words.filter((word) => !/^enabled?$/.test(word)).join('');
  return (
    a.join('') === b.join('') ||
    (switchOf(a) !== a.join('') && switchOf(b) !== b.join('') && switchOf(a) === switchOf(b))
  );
}

function hasOneSlip(a: readonly string[], b: readonly string[]): boolean {
  if (a.length !== b.length) return false;
  const differing = a.flatMap((word, i) => (word === b[i] ? [] : [[word, b[i]!] as const]));
  return differing.length === 1 && isSlip(...differing[0]!, a.length > 2);
}

/** Other digits, or another letter in a short word (csi, cni), make another word. */
function isSlip(typed: string, meant: string, hasContext: boolean): boolean {
  if (
    typed.replace(/\D/g, '') !== meant.replace(/\D/g, '') ||
    Math.max(typed.length, meant.length) < (hasContext ? 3 : 4)
  )
    return false;
  if (isPluralOf(typed, meant) || isPluralOf(meant, typed)) return true;
  const isSwap = typed.split('').sort().join('') === meant.split('').sort().join('');
  const most = meant.length >= 9 && typed[0] === meant[0] ? 2 : 1;
  return editDistance(typed, meant, most) <= most && (meant.length > 4 || typed.length !== meant.length || isSwap);
}

function isPluralOf(word: string, singular: string): boolean {
  return word === `${singular.replace(/y$/, 'i')}es`;
}
