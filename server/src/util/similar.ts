/** The one candidate that `word` is most likely a misspelling of, if any is close enough and none ties. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const wanted = simplified(word);
  let best: string | undefined;
  let bestDistance = wanted.length <= 2 ? 0 : wanted.length <= 7 ? 1 : 2;
  let isTie = false;
  for (const candidate of candidates) {
    if (candidate === word || candidate === best) continue;
    const distance = editDistance(wanted, simplified(candidate), bestDistance);
    if (distance > bestDistance) continue;
    isTie = best !== undefined && distance === bestDistance;
    [best, bestDistance] = [candidate, distance];
  }
  return isTie ? undefined : best;
}

/** How one sort of name is made of words. */
export interface Spelling {
  readonly separators: RegExp;
  /** Up to this length, another letter makes another word, as in `csi` and `cni`. */
  readonly shortWord: number;
  /** It may stand anywhere in a name. */
  readonly movableWord?: RegExp;
  /** The edit distance that is still a slip. */
  readonly slips: (typed: string, meant: string) => number;
}

/** Names differ only in letter case and separators, or by a slip within one word. Other digits tell siblings apart. */
export function likenessOf(typed: string, meant: string, spelling: Spelling): 'respelt' | 'slip' | undefined {
  if (typed === meant || Math.abs(typed.length - meant.length) > 3) return undefined;
  const [ours, theirs] = [typed, meant].map((name) => name.toLowerCase().split(spelling.separators)) as [
    string[],
    string[],
  ];
  const digitsOf = (words: string[]) => words.flatMap((word) => word.replace(/\D/g, '') || []).join();
  const lettersOf = (words: string[]) => {
    const fixed = words.filter((word) => !spelling.movableWord?.test(word));
    return fixed.join('') + ' '.repeat(words.length - fixed.length);
  };
  if (digitsOf(ours) !== digitsOf(theirs)) return undefined;
  if (ours.join('') === theirs.join('') || lettersOf(ours) === lettersOf(theirs)) return 'respelt';
  const at = ours.findIndex((word, i) => word !== theirs[i]);
  if (ours.length !== theirs.length || ours.some((word, i) => i > at && word !== theirs[i])) return undefined;
  const [a, b] = [ours[at]!, theirs[at]!];
  const [longer, limit] = [Math.max(a.length, b.length), spelling.slips(a, b)];
  if (longer < (ours.length > 2 ? 3 : spelling.shortWord) || editDistance(a, b, limit) > limit) return undefined;
  const isSwap = a.split('').sort().join() === b.split('').sort().join();
  return longer > spelling.shortWord || a.length !== b.length || isSwap ? 'slip' : undefined;
}

function simplified(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, '');
}

/** Insertions, deletions, substitutions and swaps of neighbours; anything above `limit` may come back as `limit + 1`. */
export function editDistance(a: string, b: string, limit = Infinity): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let twoAbove: number[] = [];
  let above: number[] = [];
  for (let j = 0; j <= b.length; j++) above.push(j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    let least = i;
    for (let j = 1; j <= b.length; j++) {
      let cost = Math.min(above[j]! + 1, row[j - 1]! + 1, above[j - 1]! + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) cost = Math.min(cost, twoAbove[j - 2]! + 1);
      row.push(cost);
      least = Math.min(least, cost);
    }
    if (least > limit) return limit + 1;
    twoAbove = above;
    above = row;
  }
  return above[b.length]!;
}
