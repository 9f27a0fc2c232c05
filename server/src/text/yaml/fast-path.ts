// Reads everyday YAML and JSON straight into our tree. For anything unusual or broken it gives up, and the
// reference parser decides. Whatever it accepts, it must read exactly as the reference does.
import { interned } from '../../util/interning';
import { LIMITS } from '../../util/limits';
import type { Source } from '../source';
import { Node } from '../tree';
import type { YamlDocument } from './document';
import { Char, Scanner, UNUSUAL } from './scanner';

const ODD_CHARACTER = /[^\t\n\r -~\x80-\ufefe\uff00-\uffff]|\r(?!\n)/;
const LONGEST_KEY = 1000;
const LARGEST_SCANNED_MAP = 16;
const NONE: readonly never[] = [];

export function parseQuickly(source: Source): YamlDocument | undefined {
  if (ODD_CHARACTER.test(source.text)) return undefined;
  try {
    return {
      source,
      root: new FastParser(source).document(),
      problems: NONE,
      repeatedKeys: NONE,
      isEveryday: true,
      isTemplate: false,
    };
  } catch (error) {
    if (error === UNUSUAL) return undefined;
    throw error;
  }
}

class FastParser extends Scanner {
  /** The key that `scanKey` found. */
  private key = '';
  private keyEnd = 0;

  document(): Node | undefined {
    if (this.text.startsWith('---') && this.isBlankAt(3)) {
      this.position = 3;
      this.nextLine();
    } else {
      this.enterLine(0);
    }
    if (this.indent < 0) return undefined;
    const root = this.block(-1, 0);
    if (this.indent >= 0 || root.kind === 'scalar') throw UNUSUAL;
    return root;
  }

  /** A value at the start of a line or after a dash, where a collection may begin. Ends on the next line with content. */
  private block(parentIndent: number, depth: number): Node {
    if (this.atDash()) return this.list(depth);
    const start = this.position;
    const first = this.charAt(start);
    if (
      first !== Char.OpenBracket &&
      first !== Char.OpenBrace &&
      first !== Char.Bar &&
      first !== Char.Greater &&
      this.scanKey(false)
    )
      return this.map(start, depth);
    this.position = start;
    return this.inline(parentIndent, depth);
  }

  private inline(parentIndent: number, depth: number): Node {
    const start = this.position;
    const first = this.charAt(start);
    if (first === Char.Bar || first === Char.Greater) return this.blockScalar(parentIndent);
    const isFlow = first === Char.OpenBracket || first === Char.OpenBrace;
    if (!isFlow && first !== Char.Quote && first !== Char.DoubleQuote)
      return this.plain(start, this.plainEnd(false), parentIndent);
    const node = isFlow ? this.flowCollection(parentIndent, depth, true) : this.quoted(parentIndent);
    this.nextLine();
    return node;
  }

  private map(start: number, depth: number): Node {
    const indent = start - this.lineStart;
    const map = this.collection('map', 'block', start, depth);
    const fields: Node[] = [];
    for (let keyStart = start; ;) {
      const { key, keyEnd, position: afterColon } = this;
      let value: Node;
      if (this.atLineEnd()) {
        this.nextLine();
        const isBelow = this.indent > indent || (this.indent === indent && this.atDash());
        value = isBelow ? this.below(indent, depth + 1, afterColon) : this.empty(afterColon);
      } else {
        value = this.inline(indent, depth + 1);
      }
      fields.push(asField(value, map, key, keyStart, keyEnd));
      map.end = value.end;
      if (this.indent < indent) return withFields(map, fields);
      keyStart = this.position;
      if (this.indent > indent || !this.scanKey(false)) throw UNUSUAL;
    }
  }

  private list(depth: number): Node {
    const indent = this.position - this.lineStart;
    const list = this.collection('list', 'block', this.position, depth);
    const items: Node[] = [];
    do {
      const afterDash = ++this.position;
      let item: Node;
      if (this.atLineEnd()) {
        this.nextLine();
        item = this.indent > indent ? this.below(indent, depth + 1, afterDash) : this.empty(afterDash);
      } else {
        item = this.block(indent, depth + 1);
      }
      item.parent = list;
      items.push(item);
      list.end = item.end;
    } while (this.indent === indent && this.atDash());
    if (this.indent > indent) throw UNUSUAL;
    list.children = items.slice();
    return list;
  }

  /** A value on the lines below its key or dash. */
  private below(parentIndent: number, depth: number, from: number): Node {
    const node = this.block(parentIndent, depth);
    // The reference parser lets a comment before such a value change how far it reaches.
    if (node.style !== 'block' && this.text.slice(from, node.start).includes('#')) throw UNUSUAL;
    return node;
  }

  private flowCollection(parentIndent: number, depth: number, isOutermost: boolean): Node {
    const isMap = this.charAt(this.position) === Char.OpenBrace;
    const close = isMap ? Char.CloseBrace : Char.CloseBracket;
    const collection = this.collection(isMap ? 'map' : 'list', 'flow', this.position++, depth);
    const members: Node[] = [];
    const lenientClose = isOutermost ? close : undefined;
    while (this.skipFlowSpace(parentIndent, lenientClose) !== close) {
      const keyStart = this.position;
      if (isMap && !this.scanKey(true)) throw UNUSUAL;
      const { key, keyEnd } = this;
      const value = this.flowValue(parentIndent, depth + 1);
      value.parent = collection;
      members.push(isMap ? asField(value, collection, key, keyStart, keyEnd) : value);
      const next = this.skipFlowSpace(parentIndent, lenientClose);
      if (next === Char.Comma) this.position++;
      else if (next !== close) throw UNUSUAL;
    }
    collection.end = ++this.position;
    if (isMap) return withFields(collection, members);
    collection.children = members.slice();
    return collection;
  }

  private flowValue(parentIndent: number, depth: number): Node {
    const first = this.skipFlowSpace(parentIndent, undefined);
    if (first === Char.OpenBracket || first === Char.OpenBrace) return this.flowCollection(parentIndent, depth, false);
    if (first === Char.Quote || first === Char.DoubleQuote) return this.quoted(parentIndent);
    const start = this.position;
    const end = this.plainEnd(true);
    return new Node('scalar', 'plain', this.source, start, end, this.text.slice(start, end));
  }

  /** Gives the next character. Lines must be indented beyond the parent, except one that starts with `lenientClose`. */
  private skipFlowSpace(parentIndent: number, lenientClose: number | undefined): number {
    const char = this.skipSpaces();
    if (char !== Char.LineFeed && char !== Char.Return) return char;
    const from = this.position;
    this.nextLine();
    const next = this.charAt(this.position);
    const least = next === lenientClose ? parentIndent : parentIndent + 1;
    if (this.indent < Math.max(least, 0) || this.text.slice(from, this.position).includes('#')) throw UNUSUAL;
    return next;
  }

  /** Reads `key:` if it stands here. */
  private scanKey(inFlow: boolean): boolean {
    const start = this.position;
    const first = this.charAt(start);
    if (first === Char.Quote || first === Char.DoubleQuote) {
      const { text, end } = this.quoted(-1);
      if (this.charAt(end) !== Char.Colon || !(inFlow || this.isBlankAt(end + 1))) return false;
      if (this.text.slice(start, end).includes('\n')) throw UNUSUAL;
      this.key = text;
      this.keyEnd = end;
    } else {
      this.keyEnd = this.plainEnd(inFlow);
      if (!this.atColon) return false;
      this.key = interned(this.text, start, this.keyEnd);
    }
    if (this.key === '<<' || this.keyEnd !== this.position++ || this.keyEnd - start > LONGEST_KEY) throw UNUSUAL;
    return true;
  }

  private atDash(): boolean {
    return this.charAt(this.position) === Char.Dash && this.isBlankAt(this.position + 1);
  }

  private collection(kind: 'map' | 'list', style: 'block' | 'flow', start: number, depth: number): Node {
    if (depth >= LIMITS.nesting) throw UNUSUAL;
    return new Node(kind, style, this.source, start, start);
  }

  private empty(at: number): Node {
    return new Node('scalar', 'plain', this.source, at, at);
  }
}

function asField(value: Node, map: Node, name: string, keyStart: number, keyEnd: number): Node {
  value.parent = map;
  value.name = name;
  value.keyStart = keyStart;
  value.keyEnd = keyEnd;
  return value;
}

function withFields(map: Node, fields: Node[]): Node {
  if (fields.length > LARGEST_SCANNED_MAP) {
    if (new Set(fields.map(({ name }) => name)).size < fields.length) throw UNUSUAL;
  } else {
    for (let i = 1; i < fields.length; i++)
      for (let j = 0; j < i; j++) if (fields[i]!.name === fields[j]!.name) throw UNUSUAL;
  }
  // An array that grew by pushing keeps spare room; its copy does not.
  map.children = fields.slice();
  return map;
}
