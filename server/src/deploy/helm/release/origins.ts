// Leads what helm printed back to the values that the user wrote. helm keeps no trace, so equal texts under like keys stand for one.
import { Node } from '../../../text/tree';
import { isPackaged } from '../chart/contents';

const SHORTEST_TELLING_TEXT = 3;
const MAX_CANDIDATES = 200;

interface Written {
  readonly node: Node;
  readonly above: Written | undefined;
  /** The keys on the way to it. */
  readonly names: readonly string[];
}

/** The user's scalars by their text. */
export type WrittenValues = ReadonlyMap<string, readonly Written[]>;

export function writtenValuesIn(values: Node): WrittenValues {
  const byText = new Map<string, Written[]>();
  const add = (node: Node, above: Written | undefined) => {
    const names = [...(above?.names ?? []), ...(above && node.name !== undefined ? [node.name] : [])];
    const written = { node, above, names };
    for (const child of node.children) add(child, written);
    if (node.kind !== 'scalar' || node.isNull || isPackaged(node)) return;
    if (!byText.get(node.text)?.push(written)) byText.set(node.text, [written]);
  };
  add(values, undefined);
  return byText;
}

/** Changes a tree that was just parsed: each value that the user wrote takes its place from there. */
export function leadBack(root: Node, values: WrittenValues, releaseName: string | undefined): void {
  const visit = (node: Node, names: readonly string[], labels: readonly string[]): Written | undefined => {
    if (node.kind === 'scalar') return originOfScalar(node, names, labels, values, releaseName);
    const label = (node.get('name') ?? node.at('metadata', 'name'))?.text;
    const around = label === undefined ? labels : [...labels, label];
    const origins = node.children.map((child) =>
      visit(child, child.name === undefined ? names : [...names, child.name], around),
    );
    const holders = origins.map((origin, i) =>
      origin && origin.node.name === node.children[i]!.name ? origin.above : undefined,
    );
    node.children = node.children.map((child, i) => (origins[i] ? placedAt(child, origins[i].node) : child));
    const holder = holders.find((each) => each?.above && each.node.kind === node.kind);
    const isItsOwn =
      holders.every((each) => each === holder) || (node.name !== undefined && holder?.node.name === node.name);
    return isItsOwn ? holder : undefined;
  };
  visit(root, [], []);
}

function originOfScalar(
  { text, type, name }: Node,
  names: readonly string[],
  labels: readonly string[],
  values: WrittenValues,
  releaseName: string | undefined,
): Written | undefined {
  const isTelling = type === 'string' && text.length >= SHORTEST_TELLING_TEXT && text !== releaseName;
  // Charts put an image together from its repository and its tag.
  const parts = name === 'image' ? [text.replace(/^[^@]*?:(?!\d+\/)/, ''), text.replace(/[:@][^/]*$/, '')] : [];
  const candidates = [text, ...parts].map((each) => values.get(each)).find(Boolean) ?? [];
  let [best, bestScore] = [undefined as Written | undefined, isTelling ? -1 : 9];
  for (const candidate of candidates.slice(0, MAX_CANDIDATES)) {
    let shared = 0;
    while (shared < names.length && names.at(-1 - shared) === candidate.names.at(-1 - shared)) shared++;
    const own = [...candidate.names, candidate.above?.node.get('name')?.text];
    const isLikeKey = names
      .slice(-3)
      .some((each) => own.some((word) => word?.toLowerCase().includes(each.toLowerCase())));
    const nearness = own.filter((word) => word !== undefined && (labels.includes(word) || names.includes(word))).length;
    const score = 10 * shared + Math.min(8, nearness) + Number(isLikeKey);
    if (score > bestScore) [best, bestScore] = [candidate, score];
  }
  return best;
}

/** Marked as derived, since an edit to the values need not be the same edit to the object. */
function placedAt(printed: Node, written: Node): Node {
  const node = new Node(printed.kind, printed.style, written.source, written.start, written.end, printed.text);
  const { parent, name, children } = printed;
  const [keyStart, keyEnd] =
    name === written.name || printed.kind !== 'scalar' ? [written.keyStart, written.keyEnd] : [-1, -1];
  Object.assign(node, {
    parent,
    name,
    children,
    keyStart,
    keyEnd,
    traits: { tag: printed.traits?.tag, derived: true },
  });
  for (const child of children) child.parent = node;
  return node;
}
