// What Go's and Python's readers accept and YAML 1.2 does not, rewritten at the same length.
import { nodeAt, type Node } from '../tree';
import type { YamlDocument } from './document';

const TOO_LITTLE_INDENT = /^(Missing closing|Flow \w+ in block collection must be sufficiently indented)/;
const QUOTED = /"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*'/y;
const FLOW_TOKEN = /(?<=[\s[{,:])(?:"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*')|(?<=\s)#.*|[[\]{}]/g;
/** A block scalar with its lines, which is passed over, or a quoted value that ends its last line. */
const BLOCK_OR_QUOTED = new RegExp(
  String.raw`^( *)(?:- +)*(?:[^\s'"#].*?: +)?(?:[|>][-+\d]*[ \t]*\r?\n(?:\1 .*\r?\n|[ \t]*\r?\n)*|(${QUOTED.source})(?=[ \t]*(?:#.*)?\r?$))`,
  'gm',
);

/** If the first problem is a quote that is not closed, the text with every quoted value that is not indented on one line. */
export function joinUnindentedQuotes({ problems: [problem] }: YamlDocument, text: string): string | undefined {
  if (!problem?.message.startsWith('Missing closing')) return undefined;
  const joined = text.replace(BLOCK_OR_QUOTED, (whole, indent: string, quoted: string | undefined) =>
    new RegExp(`\\n {0,${indent.length}}\\S`).test(quoted ?? '') ? onOneLine(whole) : whole,
  );
  return joined === text ? undefined : joined;
}

function onOneLine(value: string): string {
  return value.replace(/\\?\r?\n/g, (lineBreak) => ' '.repeat(lineBreak.length));
}

/** If the first problem is a bracket or quote whose later lines are not indented, the text with that value on one line. */
export function joinUnindentedValue({ root, problems: [problem] }: YamlDocument, text: string): string | undefined {
  if (!root || !problem || !TOO_LITTLE_INDENT.test(problem.message)) return undefined;
  const start = unclosedValue(root, problem.at.start, text)?.start;
  const end = start === undefined ? undefined : endOfValue(text, start);
  if (end === undefined) return undefined;
  const value = text.slice(start, end);
  const withoutComments = /^["']/.test(value)
    ? value
    : value.replace(FLOW_TOKEN, (token) => (token.startsWith('#') ? ' '.repeat(token.length) : token));
  const joined = text.slice(0, start) + onOneLine(withoutComments) + text.slice(end);
  return joined === text ? undefined : joined;
}

/** If the first problem is a value that ends in a colon, as in `{scheme: http:}`, the text with such colons masked. */
export function maskFinalColons({ problems: [problem] }: YamlDocument, text: string): string | undefined {
  const masked = problem?.message.startsWith('Block collections are not allowed')
    ? text.replace(/(?<=[^\s"']):(?=[,}])/g, '_')
    : text;
  return masked === text ? undefined : masked;
}

/** The text with the final colon of each item in brackets masked. YAML 1.2 and Python read `[fd00::]` as a key, and Go as a string. */
export function maskColonsOfItems({ root, source }: YamlDocument, text: string): string | undefined {
  if (!root || source.dialect.name === 'ansible' || !/:[,\]]/.test(text)) return undefined;
  const colons = new Set<number>();
  const visit = (node: Node): void => {
    if (node.traits?.aliasOf) return;
    const [field] = node.fields;
    const isBarePair = node.parent?.style === 'flow' && node.name === undefined && field?.keyStart === node.start;
    if (isBarePair && /^[^"']:[,\]]/.test(text.slice(field.keyEnd - 1, field.keyEnd + 2))) colons.add(field.keyEnd);
    node.children.forEach(visit);
  };
  visit(root);
  return colons.size === 0 ? undefined : text.replace(/:/g, (colon, at: number) => (colons.has(at) ? '_' : colon));
}

/** Files that were joined keep their byte order marks. kubectl reads each document by itself, and so passes over them. */
export function withoutInnerMark(text: string): string {
  return text.replace(/^(---[^\r\n]*)(\r?\n)\ufeff/, '$1 $2');
}

/** The outermost bracket or quote that was open where the parser gave up. */
function unclosedValue(root: Node, offset: number, text: string): Node | undefined {
  let found: Node | undefined;
  for (let at = offset; !found && at >= 0 && offset - at < 2000; at = text.lastIndexOf('\n', at - 1)) {
    for (let node = nodeAt(root, at - 1); node; node = node.parent)
      if (node.style === 'flow' || node.style === 'single' || node.style === 'double') found = node;
    if (at === 0) break;
  }
  return found;
}

function endOfValue(text: string, start: number): number | undefined {
  QUOTED.lastIndex = FLOW_TOKEN.lastIndex = start;
  if (text[start] === '"' || text[start] === "'") return QUOTED.test(text) ? QUOTED.lastIndex : undefined;
  let depth = 0;
  for (let token = FLOW_TOKEN.exec(text); token; token = FLOW_TOKEN.exec(text)) {
    if (token[0] === '[' || token[0] === '{') depth++;
    else if ((token[0] === ']' || token[0] === '}') && --depth === 0) return FLOW_TOKEN.lastIndex;
  }
  return undefined;
}
