// When two names are so alike that one was probably meant as the other.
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
