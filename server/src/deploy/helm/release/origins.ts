// Leads what helm printed back to the values that the user wrote. helm keeps no trace, so equal texts under like keys stand for one.
import { Node } from '../../../text/tree';
import { append } from '../../../util/grouping';
import { isPackaged } from '../chart/contents';

/** A shorter text may be equal by chance, so its key must be equal too. */
const MIN_DISTINCTIVE_LENGTH = 3;
const MAX_CANDIDATES = 200;
const SAME_KEY = 10;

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
    if (node.kind === 'scalar' && !node.isNull && !isPackaged(node)) append(byText, node.text, written);
  };
  add(values, undefined);
  return byText;
}

/** Changes a tree that was just parsed: each value that the user wrote takes its place from there. */
export function pointAtValues(root: Node, values: WrittenValues, releaseName: string | undefined): void {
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
  const isDistinctive = type === 'string' && text.length >= MIN_DISTINCTIVE_LENGTH && text !== releaseName;
  // Charts put an image together from its repository and its tag.
  const parts = name === 'image' ? [text.replace(/^[^@]*?:(?!\d+\/)/, ''), text.replace(/[:@][^/]*$/, '')] : [];
  const candidates = [text, ...parts].map((each) => values.get(each)).find(Boolean) ?? [];
  const scored = candidates
    .slice(0, MAX_CANDIDATES)
    .map((written) => ({ written, score: likenessOf(written, names, labels) }));
  const [best] = scored.sort((a, b) => b.score - a.score);
  return best && (isDistinctive || best.score >= SAME_KEY) ? best.written : undefined;
}

/** Each key that both paths end in outweighs all other signs: shared keys and names further up, and a similar key. */
function likenessOf(written: Written, names: readonly string[], labels: readonly string[]): number {
  let shared = 0;
  while (shared < names.length && names.at(-1 - shared) === written.names.at(-1 - shared)) shared++;
  const words = [...written.names, written.above?.node.get('name')?.text].filter((word) => word !== undefined);
  const isSimilar = (name: string) => words.some((word) => word.toLowerCase().includes(name.toLowerCase()));
  const nearness = words.filter((word) => labels.includes(word) || names.includes(word)).length;
  return SAME_KEY * shared + Math.min(SAME_KEY - 2, nearness) + Number(names.slice(-3).some(isSimilar));
}

/** Marked as derived, since an edit to the values need not be the same edit to the object. */
function placedAt(printed: Node, written: Node): Node {
  const node = new Node(printed.kind, printed.style, written.source, written.start, written.end, printed.text);
  const { parent, name, children } = printed;
  Object.assign(node, { parent, name, children, traits: { tag: printed.traits?.tag, derived: true } });
  if (name === written.name || printed.kind !== 'scalar')
    [node.keyStart, node.keyEnd] = [written.keyStart, written.keyEnd];
  for (const child of children) child.parent = node;
  return node;
}
