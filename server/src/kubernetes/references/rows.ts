// The shape of the reference table, whose rows are in table/.
//
// A list is one string with spaces between its entries. A kind is written `group/Kind`, in the core group `Kind`, and
// in any group `*/Kind`. A path is one for `Node.select`, and in any list `{a,b}` stands for each of `a` and `b`.
import type { Node } from '../../text/tree';
import { groupBy } from '../../util/grouping';
import { remember } from '../../util/memo';
import type { Resource } from '../resource';

/** As `from`: any workload, custom ones too. The row's paths then start at the pod's `spec`. */
export const PODS = 'pods';

/** The rows of one subject, such as an operator. */
export interface Subject {
  readonly references?: readonly ReferenceRow[];
  readonly outputs?: readonly OutputRow[];
  readonly innerReferences?: readonly InnerRow[];
  readonly selectors?: readonly SelectorRow[];
  /** The custom kinds from which no controller makes more than `outputs` says; `group/*` for all of a group. */
  readonly passive?: string;
  /** The kinds among its targets and creators that have no namespace, without their groups. */
  readonly clusterWide?: string;
}

/** A field that names another object. Every `…At` but `at` starts at the map that holds the name. */
export interface ReferenceRow {
  /** The kinds that have the field. */
  readonly from: string;
  /** The paths to the map that holds the name. Left out, the object itself. */
  readonly at?: string;
  /** The fields with a name, or with a list of names. Left out, `name`. */
  readonly nameAt?: string;
  /** The kinds that it may name; `*` for any. More than one needs `kindAt`. */
  readonly to: string;
  readonly kindAt?: string;
  /** The kind, without its group, where `kindAt` is not written. */
  readonly defaultKind?: string;
  /** The fields that may hold the group, or an `apiVersion`. With another group than in `to`, it is no reference. */
  readonly groupAt?: string;
  readonly namespaceAt?: string;
  /** Where no namespace is written: the referrer's own, unless this says that the files cannot tell. */
  readonly defaultNamespace?: 'any';
  /** For a name that is written with more in one string, such as `namespace/name`. */
  readonly parse?: (text: string) => readonly { readonly name: string; readonly namespace?: string }[];
  /** Whether the referrer works without its target: always, or as the boolean field of this name says. */
  readonly optional?: true | string;
  /** The paths to the keys that it reads from a ConfigMap or Secret. */
  readonly keysAt?: string;
  /** The paths to the number or name of a Service's port. */
  readonly portAt?: string;
  readonly defaultPort?: number;
  /** The API server itself calls this Service. The map above holds `caBundle`, and may have `url` in its place. */
  readonly isCalledOverTls?: true;
  /** Leaves out the places where the field means something else. */
  readonly when?: (holder: Node, referrer: Resource) => boolean;

  /** What follows when it finds nothing, as a clause. Without one, the row serves only the editor and Kustomize. */
  readonly effect?: string;
  /** The rule that judges it, in place of those of the `reference` family. */
  readonly rule?: `${string}/${string}`;
  /** A cluster has few such targets, for all its applications, so a look-alike counts wherever it lies. */
  readonly isShared?: true;
  /** For the rules that treat one purpose differently from another. */
  readonly use?: Use;
  /**
   * What it means if a cluster lacks the target. `harmless`: a note. `add-on`: a note while the cluster has none of the
   * kind. `ignored`: nothing, or another rule says it. Left out, a warning.
   */
  readonly ifAbsent?: 'harmless' | 'add-on' | 'ignored';
  /** Kustomize updates the field when it renames the target. It may know other kinds than `from` and `to`. */
  readonly kustomize?: true | { readonly from?: string; readonly to?: string; readonly withNamespace?: true };
}

/** `bootstrap`: what fetches the other Secrets cannot fetch its own, so people apply that by hand. */
type Use =
  | 'bootstrap'
  | 'env'
  | 'volume'
  | 'pull'
  | 'account'
  | 'backend'
  | 'tls'
  | 'webhook'
  | 'subject'
  | 'scale'
  | 'dns';

/** An object that a controller makes from another. */
export interface OutputRow {
  readonly from: string;
  /** The kinds that it makes, without their groups. A function reads them from around the name. */
  readonly makes: string | ((name: Node) => string | undefined);
  /** The paths to the name. The first that holds any decides. */
  readonly nameAt: string;
  /** The names that are made of that one, which `*` stands for. `${…}` is a part that the files cannot tell. */
  readonly names?: string | ((creator: Resource) => string);
  readonly when?: (creator: Resource) => boolean;
  /** All the keys that the Secret or ConfigMap gets; undefined where the files do not show them all. */
  readonly keys?: (creator: Resource) => readonly string[] | undefined;
  /** Whether its controller keeps the object to itself, and fights with or yields to any other that writes it. */
  readonly owns?: (creator: Resource) => boolean;
}

/** A field that names another part of the same object. */
interface InnerRow {
  readonly from: string;
  /** The paths to the names. */
  readonly at: string;
  /** The paths to the names that it may pick. */
  readonly among: string;
  readonly effect: string;
  readonly when?: (referrer: Resource) => boolean;
}

/** A map of labels that picks pods, or Services, in the object's own namespace. */
export interface SelectorRow {
  readonly from: string;
  readonly at: string;
  readonly selects: 'pods' | 'Service';
  /** It picks those that the object lets in or reaches, not those that it is for. */
  readonly isPeer?: true;
  /** The paths, from the object's top, to the ports that it expects of what it picks. */
  readonly portsAt?: string;
  /** Leaves out the selectors that reach into other namespaces. */
  readonly when?: (labels: Node, referrer: Resource) => boolean;
  /** What follows when it picks nothing. Left out, the kind has rules of its own. */
  readonly effect?: string;
}

export interface GroupKind {
  /** Undefined for any. */
  readonly group: string | undefined;
  readonly kind: string;
}

export const kindsIn = remember((list): readonly GroupKind[] =>
  entriesOf(list).map((written) => {
    const [kind = '', group = kind === '*' ? '*' : ''] = written.split('/').reverse();
    return { kind, group: group === '*' ? undefined : group };
  }),
);

/** The entries of a list, with braces expanded. */
export const entriesOf = (list: string | undefined): readonly string[] => (list === undefined ? NONE : expanded(list));

const NONE: readonly never[] = [];

const expanded = remember((list): readonly string[] => [
  ...new Set(
    list.split(' ').flatMap((entry) => {
      const [, before, choices, after] = /^(.*?)(?<!\$)\{([^{}]*)\}(.*)$/.exec(entry) ?? [];
      return choices?.split(',').flatMap((choice) => entriesOf(`${before}${choice}${after}`)) ?? entry;
    }),
  ),
]);

/** The kinds that some rows are about, without their groups. */
export function referringKinds(rows: readonly { readonly from: string }[]): string[] {
  return [...new Set(rows.flatMap(({ from }) => kindsIn(from).map(({ kind }) => kind)))];
}

/** Files rows under their kinds, and gives those that apply to an object. */
export function byKind<Row extends { readonly from: string }>(rows: readonly Row[]): (of: Resource) => readonly Row[] {
  const entries = rows.flatMap((row) => kindsIn(row.from).map((from) => ({ ...from, row })));
  const inGroup = (own: typeof entries) =>
    remember((group) => own.filter((entry) => group === '*' || (entry.group ?? group) === group).map(({ row }) => row));
  const table = new Map([...groupBy(entries, ({ kind }) => kind)].map(([kind, own]) => [kind, inGroup(own)]));
  return ({ kind = '', group = '*' }) => table.get(kind)?.(group) ?? NONE;
}

/** As `byKind`, but an object whose group is unknown has no rows. */
export function byGroupAndKind<Row extends { readonly from: string }>(
  rows: readonly Row[],
): (of: Resource) => readonly Row[] {
  const rowsOf = byKind(rows);
  return (resource) => (resource.group === undefined ? NONE : rowsOf(resource));
}

/** As `parse`, for `name` or `namespace/name`. */
export function namespaceAndName(text: string): { name: string; namespace?: string }[] {
  const slash = text.indexOf('/');
  return [{ name: text.slice(slash + 1), namespace: slash > 0 ? text.slice(0, slash) : undefined }];
}

/** Everything at a list of paths. */
export function selectAll(start: Node, paths: string | undefined): Node[] {
  const found: Node[] = [];
  for (const path of entriesOf(paths)) found.push(...start.select(path));
  return found;
}
