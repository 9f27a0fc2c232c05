// When two names are so alike that one was probably meant as the other.
import { closest, editDistance } from '../../util/similar';

const SEPARATORS = /[-_./:]/;
const LOWER_CASE_BIT = 32;
const SHORT_WORD = 3;
const LONG_WORD = 10;

/**
 * Names differ in letter case and separators, or by a slip within one word.
 * Numbers and short words tell siblings apart (`db-1` and `db-2`, `db-ro` and `db-rw`), so a change in them is no typo.
 */
export function isTypoOf(written: string, meant: string): boolean {
  if (written === meant || Math.abs(written.length - meant.length) > 3 || !sharesAnEnd(written, meant)) return false;
  const [ours, theirs] = [written.toLowerCase().split(SEPARATORS), meant.toLowerCase().split(SEPARATORS)];
  if (ours.map(digitsOf).filter(Boolean).join() !== theirs.map(digitsOf).filter(Boolean).join()) return false;
  if (ours.join('') === theirs.join('')) return true;
  if (ours.length !== theirs.length) return false;
  const differing = ours.flatMap((word, index) => (word === theirs[index] ? [] : [[word, theirs[index]!] as const]));
  return differing.length === 1 && isSlip(...differing[0]!);
}

/** Nearly all pairs of names end here: slips seldom hit both ends at once. */
function sharesAnEnd(a: string, b: string): boolean {
  const isAlike = (ours: number, theirs: number) =>
    (a.charCodeAt(ours) | LOWER_CASE_BIT) === (b.charCodeAt(theirs) | LOWER_CASE_BIT);
  return isAlike(0, 0) || isAlike(a.length - 1, b.length - 1);
}

function digitsOf(word: string): string {
  return word.replace(/\D/g, '');
}

function isSlip(a: string, b: string): boolean {
  const longer = Math.max(a.length, b.length);
  if (longer < SHORT_WORD) return false;
  const limit = longer >= LONG_WORD ? 2 : 1;
  if (editDistance(a, b, limit) > limit) return false;
  const isSwap = a.split('').sort().join() === b.split('').sort().join();
  return longer > SHORT_WORD || a.length !== b.length || isSwap;
}

/** One name is the other behind a release's name, as Helm and Kustomize put it: `shop-web` and `web`. */
export function differsByPrefix(a: string, b: string): boolean {
  return a.endsWith(`-${b}`) || b.endsWith(`-${a}`);
}

const WORKLOAD_WORD = /-(deployment|deploy|statefulset|sts|daemonset)$/;

/** The words by which people end a name to say what kind of object it is. */
const KIND_WORDS = new Map([
  ['Service', /-(service|svc)$/],
  ['ConfigMap', /-(config-?map|config|cm)$/],
  ['Secret', /-secrets?$/],
  ['ServiceAccount', /-(service-?account|sa)$/],
  ['PersistentVolumeClaim', /-((pv-|volume-)?claim|pvc)$/],
  ['Role', /-role$/],
  ['ClusterRole', /-(cluster-?)?role$/],
  ...['Deployment', 'StatefulSet', 'DaemonSet'].map((kind) => [kind, WORKLOAD_WORD] as const),
]);

/** `web`, for a Service named `web`, `web-svc` or `web-service`. */
export function withoutKindWord(name: string, kind: string): string {
  const word = KIND_WORDS.get(kind);
  return word ? name.replace(word, '') : name;
}

/** A misspelling, or else the one name that differs only in its extension, such as `app.yaml` for `app.conf`. */
export function closestFileName(name: string, known: readonly string[]): string | undefined {
  const stemOf = (file: string) => file.replace(/(?<=.)\.\w+$/, '');
  const alike = known.filter((other) => stemOf(other) === stemOf(name));
  return closest(name, known) ?? (alike.length === 1 ? alike[0] : undefined);
}
