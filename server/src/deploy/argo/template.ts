// An ApplicationSet's parameters, filled into its template. What cannot be worked out stays a placeholder.
import { posix } from 'node:path';
import { derive } from '../../text/derive';
import { actionsIn } from '../../text/go-template';
import type { Node } from '../../text/tree';
import { changeScalars } from '../trees';

/** By dotted name, such as `path.basename`. */
export type Parameters = ReadonlyMap<string, string>;

const WORD = /"(?:[^"\\]|\\.)*"|[^\s"]+/g;

/** The piped value comes last, as in Go. */
const FUNCTIONS = new Map<string, (...words: string[]) => string>([
  ['lower', (text) => text.toLowerCase()],
  ['upper', (text) => text.toUpperCase()],
  ['trim', (text) => text.trim()],
  ['toString', (text) => text],
  ['quote', (text) => JSON.stringify(text)],
  ['base', (path) => posix.basename(path)],
  ['dir', (path) => posix.dirname(path)],
  ['normalize', normalName],
  ['default', (fallback, text) => text || fallback],
  ['replace', (old, fresh, text) => text.replaceAll(old, () => fresh)],
  ['trimPrefix', (prefix, text) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)],
  ['trimSuffix', (suffix, text) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)],
]);

export function normalName(text: string): string {
  return text
    .toLowerCase()
    .replace(/[^a-z\d.-]/g, '-')
    .replace(/^[-.]+|[-.]+$/g, '');
}

export function renderText(text: string, parameters: Parameters, isGoTemplate: boolean): string {
  return actionsIn(text).reduceRight((result, { start, end, code, isClosed }) => {
    const body = code.replace(/^-|-$/g, '').trim();
    const value = isGoTemplate ? evaluate(body, parameters) : parameters.get(body);
    return isClosed && value !== undefined ? result.slice(0, start) + value + result.slice(end) : result;
  }, text);
}

export function renderTree(root: Node, parameters: Parameters, isGoTemplate: boolean): Node {
  return changeScalars(root, (node) => {
    const text = node.text.includes('{{') ? renderText(node.text, parameters, isGoTemplate) : node.text;
    return text === node.text ? node : Object.assign(derive(text, node), { name: node.name, parent: node.parent });
  });
}

function evaluate(pipeline: string, parameters: Parameters): string | undefined {
  const operand = (word: string) => {
    if (word.startsWith('.')) return parameters.get(word.slice(1));
    return /^("[^\\]*"|\d+)$/.test(word) ? word.replaceAll('"', '') : undefined;
  };
  let piped: (string | undefined)[] = [];
  for (const command of pipeline.split('|')) {
    const [first = '', ...rest] = command.match(WORD) ?? [];
    const words = [...rest.map(operand), ...piped];
    const call = FUNCTIONS.get(first);
    if (first === 'index') piped = [operand(`${rest[0] === '.' ? '' : rest[0]}.${words.slice(1).join('.')}`)];
    else if (!call) piped = [words.length === 0 ? operand(first) : undefined];
    else if (words.length !== call.length || words.some((word) => word?.includes('{{') ?? true)) return undefined;
    else piped = [call(...(words as string[]))];
  }
  return piped[0];
}

/** The scalars of a tree, by dotted name. */
export function parametersIn(node: Node | undefined, name = ''): [string, string][] {
  if (!node || node.kind === 'scalar') return node ? [[name, node.text]] : [];
  return node.children.flatMap((child, index) => parametersIn(child, `${name}${name && '.'}${child.name ?? index}`));
}
