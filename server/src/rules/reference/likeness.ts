// When two names are so alike that one was probably meant as the other.
import { remember } from '../../util/memo';
import { closest, likenessOf, type Spelling } from '../../util/similar';

const OBJECT_NAMES: Spelling = {
  separators: /[-_./:]/,
  shortWord: 3,
  slips: (a, b) => (Math.max(a.length, b.length) >= 10 ? 2 : 1),
};

export function isTypoOf(written: string, meant: string): boolean {
  return sharesAnEnd(written, meant) && likenessOf(written, meant, OBJECT_NAMES) !== undefined;
}

/** Nearly all pairs of names end here: slips seldom hit both ends at once. */
function sharesAnEnd(a: string, b: string): boolean {
  return a[0]?.toLowerCase() === b[0]?.toLowerCase() || a.at(-1)?.toLowerCase() === b.at(-1)?.toLowerCase();
}

/** One name is the other behind a release's name, as Helm and Kustomize put it: `shop-web` and `web`. */
export function differsByPrefix(a: string, b: string): boolean {
  return a.endsWith(`-${b}`) || b.endsWith(`-${a}`);
}

/** One word is added to the other name, or one of three or more is replaced; the rest keep their order. Numbers and short words tell siblings apart. */
export function differsByWord(a: string, b: string): boolean {
  const [ours, theirs] = [a.split(OBJECT_NAMES.separators), b.split(OBJECT_NAMES.separators)];
  if (Math.abs(ours.length - theirs.length) > 1) return false;
  const [added, dropped] = [
    ours.filter((word) => !theirs.includes(word)),
    theirs.filter((word) => !ours.includes(word)),
  ];
  const differing = [...added, ...dropped];
  const isOneWord = differing.length === 1 || (added.length === 1 && dropped.length === 1 && ours.length >= 3);
  const [ourShared, theirShared] = [ours, theirs].map((words) =>
    words.filter((word) => !differing.includes(word)).join(),
  );
  return (
    isOneWord &&
    ourShared === theirShared &&
    differing.every((word) => word.length >= OBJECT_NAMES.shortWord && !/\d/.test(word))
  );
}

/** `web`, for a Service named `web`, `web-svc` or `web-service`: people end a name in its kind, or in some of its letters. */
export function withoutKindWord(name: string, kind: string): string {
  return name.replace(kindWordOf(kind), '');
}

/** Two or more of a kind's letters in their order, from the start of one of its words on. */
const kindWordOf = remember((kind) => {
  const words = kind.replace(/\W/g, '').split(/(?=[A-Z])/);
  const endings = words.map((_, start) =>
    words
      .slice(start)
      .join('')
      .toLowerCase()
      .replace(/(?<=.)./g, '(?:-?$&)?'),
  );
  return new RegExp(`(?<=.)-(?=..)(?:${endings.join('|')})s?$`);
});

/** A misspelling, or else the one name that differs only in its extension, such as `app.yaml` for `app.conf`. */
export function closestFileName(name: string, known: readonly string[]): string | undefined {
  const stemOf = (file: string) => file.replace(/(?<=.)\.\w+$/, '');
  const alike = known.filter((other) => stemOf(other) === stemOf(name));
  return closest(name, known) ?? (alike.length === 1 ? alike[0] : undefined);
}
