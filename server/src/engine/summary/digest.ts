// Digests by which a later run tells whether a result is the same.
import { Resource } from '../../kubernetes/resource';
import { nodeCrypto } from '../../libraries';
import type { Source } from '../../text/source';
import { Node } from '../../text/tree';
import { rememberEach } from '../../util/memo';

export const digestOfText = (text: string): number => Number.parseInt(nodeCrypto().hash('sha1', text).slice(0, 13), 16);

/** NaN, which equals nothing, for anything but trees, objects of Kubernetes and plain data made of them. */
export function digestOf(value: unknown): number {
  if (typeof value === 'string') return digestOfText(value);
  if (value instanceof Resource) return digestOfResource(value);
  if (value instanceof Node) return digestOfText(spelled(value));
  if (!isPlainData(value)) return Number.NaN;
  let isKnown = true;
  const json = JSON.stringify([value], function (this: Record<string, unknown>, key) {
    if (isPlainData(this[key])) return this[key];
    const digest = digestOf(this[key]);
    isKnown &&= !Number.isNaN(digest);
    return digest;
  });
  return isKnown ? digestOfText(`\0${json}`) : Number.NaN;
}

function isPlainData(value: unknown): boolean {
  if (typeof value !== 'object') return typeof value !== 'function';
  return value === null || Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

const digestOfResource = rememberEach(({ root, isUnreadable, isBuilt, home, writtenName }: Resource) =>
  digestOfText(`${isUnreadable} ${isBuilt} ${home} ${writtenName}\0${spelled(root)}`),
);

const digestOfSource = rememberEach(({ file, text }: Source) => digestOfText(`${file}\0${text}`));

/** A rule may read the text around a value, so a tree's sources count in full. */
function spelled(node: Node, parent?: Node): string {
  const { source, start, name = '', text, type, children } = node;
  let spelling = `${source === parent?.source ? '' : digestOfSource(source)} ${start} ${type} ${name}\0${text}\0`;
  for (const child of children) spelling += spelled(child, node);
  return `${spelling}\x01`;
}
