// What an edit declares that it does to a tree, and whether another tree is the result of just that.
import type { ScalarValue } from '../dialects';
import { fileRange } from '../source';
import { Node, type Field } from '../tree';
import type { RepeatedKey } from '../yaml/document';
import { groupBy } from '../../util/grouping';
import { entriesOf, isList, type Data } from './render';

/** A name or value that an edit of its raw text leaves open. */
export const ANY = Symbol('any');

export type Change =
  | { readonly is: 'replace'; readonly node: Node; readonly value: Data | typeof ANY }
  | { readonly is: 'rename'; readonly node: Node; readonly name: string | typeof ANY }
  | { readonly is: 'remove'; readonly node: Node }
  /** `members` is a map of new fields, or a list of items for the end. */
  | { readonly is: 'add'; readonly node: Node; readonly members: Data };

export interface Tree {
  readonly root: Node | undefined;
  /** Of a tree as it is written. A built one has none, and its nodes have other trees' parents. */
  readonly repeatedKeys?: readonly RepeatedKey[];
}

/** A tree's meaning, without its places and styles. */
type Shape = ScalarValue | typeof ANY | Collection;

interface Collection {
  readonly isList: boolean;
  readonly members: readonly Member[];
}

interface Member {
  readonly name: string | undefined | typeof ANY;
  readonly shape: Shape;
  /** The change gave it this name. */
  readonly isNew?: boolean;
}

/** With `reachesAliases`, a change within an anchor is expected wherever the anchor is used; without, nowhere else. */
export function isResultOf(changes: readonly Change[], before: Tree, after: Tree, reachesAliases: boolean): boolean {
  return fits(new Shaper(before, changes, reachesAliases).ofRoot(), new Shaper(after, [], false).ofRoot());
}

/** A tree's nodes as they are written: the first of two equal keys too, and nothing through an alias. */
export function writtenNodes({ root, repeatedKeys = [] }: Tree): Set<Node> {
  const nodes = new Set([...(root ? [root] : []), ...repeatedKeys.map(({ earlier }) => earlier)]);
  for (const node of nodes) if (!node.traits?.aliasOf) for (const child of node.children) nodes.add(child);
  return nodes;
}

/** Rules see copies of a node, made by builds and by other parses of its text, so its place identifies it. */
function placeOf(node: Node): string {
  const { file, start } = fileRange(node);
  return `${file} ${start} ${node.start} ${node.kind}`;
}

class Shaper {
  private readonly changes: Map<string, Change[]>;
  private readonly starts: ReadonlySet<number>;
  private readonly shadowed: Map<Node | undefined, Field[]>;
  private nodesByPlace: Map<string, Node> | undefined;

  constructor(
    private readonly tree: Tree,
    changes: readonly Change[],
    private readonly reachesAliases: boolean,
  ) {
    this.changes = groupBy(new Set(changes), ({ node }) => placeOf(node));
    this.starts = new Set(changes.map(({ node }) => node.start));
    this.shadowed = groupBy(tree.repeatedKeys?.map(({ earlier }) => earlier) ?? [], ({ parent }) => parent);
  }

  ofRoot(): Shape {
    const shape = this.tree.root ? this.ofNode(this.tree.root, this.changes.size > 0) : null;
    return isCollection(shape) && shape.members.length === 0 ? null : shape;
  }

  private ofNode(node: Node, isChanged: boolean): Shape {
    const changes = isChanged ? this.changesOf(node) : [];
    const replacement = changes.find((change) => change.is === 'replace');
    // A build computes some values from the one that changes, such as an image from its tag.
    if (replacement) return replacement.value === ANY || node.traits?.derived ? ANY : this.ofData(replacement.value);
    const { aliasOf, tag } = node.traits ?? {};
    if (aliasOf && this.tree.repeatedKeys) return this.ofNode(aliasOf, isChanged && this.reachesAliases);
    const added = changes.flatMap((change) => (change.is === 'add' ? (this.ofData(change.members) as Collection) : []));
    if (node.kind === 'scalar' && added.length === 0) {
      const value = node.isUnknown ? node.text : node.value!;
      return tag === undefined || tag.startsWith('!!') ? value : `${tag} ${value}`;
    }
    const shadowed = this.shadowed.get(node);
    const own = [
      ...(shadowed ? [...new Set([...shadowed, ...node.children])] : node.children).flatMap((child) =>
        this.isMergedInto(node, child) ? [] : this.memberOf(child, isChanged),
      ),
      ...added.flatMap(({ members }) => members.map((member) => ({ ...member, isNew: true }))),
    ];
    const merged = node.children
      .filter((child) => this.isMergedInto(node, child) && !own.some(({ name }) => name === child.name))
      .flatMap((child) => this.memberOf(child, isChanged && this.reachesAliases));
    return { isList: added[0]?.isList ?? node.kind === 'list', members: [...own, ...merged] };
  }

  private isMergedInto(map: Node, field: Node): boolean {
    return this.tree.repeatedKeys !== undefined && map.kind === 'map' && field.parent !== map;
  }

  private memberOf(node: Node, isChanged: boolean): Member[] {
    const changes = isChanged ? this.changesOf(node) : [];
    if (changes.some(({ is }) => is === 'remove')) return [];
    const name = changes.find((change) => change.is === 'rename')?.name ?? node.name;
    return [{ name, shape: this.ofNode(node, isChanged), isNew: name !== node.name }];
  }

  private changesOf(node: Node): readonly Change[] {
    return (this.starts.has(node.start) && this.changes.get(placeOf(node))) || [];
  }

  private ofData(data: Data): Shape {
    if (data instanceof Node) return this.ofNode(this.own(data), false);
    if (typeof data !== 'object' || data === null) return data;
    const members: Member[] = isList(data)
      ? data.map((item) => ({ name: undefined, shape: this.ofData(item) }))
      : entriesOf(data).map(([name, value]) => ({ name, shape: this.ofData(value) }));
    return { isList: isList(data), members };
  }

  /** A node that is copied, as this tree has it. */
  private own(node: Node): Node {
    if (node.traits?.derived) return node;
    this.nodesByPlace ??= new Map([...writtenNodes(this.tree)].map((each) => [placeOf(each), each]));
    return this.nodesByPlace.get(placeOf(node)) ?? node;
  }
}

function isCollection(shape: Shape): shape is Collection {
  return typeof shape === 'object' && shape !== null;
}

function fits(expected: Shape, actual: Shape): boolean {
  if (expected === ANY) return true;
  if (!isCollection(expected) || !isCollection(actual)) return Object.is(expected, actual);
  if (expected.isList !== actual.isList || expected.members.length !== actual.members.length) return false;
  const partners = expected.isList ? actual.members : partnersByName(expected.members, actual.members);
  return expected.members.every(({ name, shape }, index) => {
    const partner = partners[index];
    return partner !== undefined && (name === ANY || name === partner.name) && fits(shape, partner.shape);
  });
}

/** A new name that is taken finds no partner, as one of the two values would be lost. */
function partnersByName(expected: readonly Member[], actual: readonly Member[]): (Member | undefined)[] {
  const namesakes = groupBy(actual, ({ name }) => name);
  const repeated = new Set(actual.filter(({ name }) => namesakes.get(name)!.length > 1));
  const named = expected.map(({ name }) => namesakes.get(name)?.shift());
  const taken = new Set(named);
  const left = actual.filter((member) => !taken.has(member));
  return expected.map(({ name, isNew }, index) => {
    const partner = name === ANY ? left.shift() : named[index];
    return isNew && partner && repeated.has(partner) ? undefined : partner;
  });
}
