// Reads a document with the `yaml` package, which defines what our tree must be.
import type * as Yaml from 'yaml';
import { yamlLibrary } from '../../libraries';
import { LIMITS } from '../../util/limits';
import type { Source } from '../source';
import { Node, type Field, type Style } from '../tree';
import type { RepeatedKey, SyntaxProblem, YamlDocument } from './document';

const STYLES: Record<string, Style> = {
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
  BLOCK_LITERAL: 'literal',
  BLOCK_FOLDED: 'folded',
};
// Go's and Python's readers let these pass.
const TOLERATED = /^(Comments must be separated|Could not resolve tag|Unresolved tag|Missing directives-end)/;
const TOLERATED_BY_GO = "Invalid escape sequence \\'";

class LimitExceeded extends Error {}

/** `text` stands in for the source's own where placeholders had to be masked; it has the same length. */
export function parseWithLibrary(source: Source, text = source.text): YamlDocument {
  const builder = new TreeBuilder(source, text);
  let root: Node | undefined;
  try {
    // The library's own search for repeated keys is quadratic.
    const { contents, errors } = yamlLibrary().parseDocument(text, {
      schema: 'failsafe',
      uniqueKeys: false,
      prettyErrors: false,
      logLevel: 'error',
    });
    for (const { code, pos, message } of errors) {
      if (code === 'RESOURCE_EXHAUSTION') throw new RangeError(message);
      if (TOLERATED.test(message) || (message === TOLERATED_BY_GO && source.dialect.name !== 'ansible')) continue;
      builder.problems.push({ at: source.span(Math.min(pos[0], text.length), Math.min(pos[1], text.length)), message });
    }
    root = builder.build(contents, 0, 0);
  } catch (error) {
    if (!(error instanceof RangeError || error instanceof LimitExceeded)) throw error;
    return pastLimit(
      source,
      error instanceof LimitExceeded ? error.message : `it is nested more than ${LIMITS.nesting} levels deep`,
    );
  }
  const isEmpty = root.kind === 'scalar' && root.start === root.end;
  const { problems, repeatedKeys, keysAboveMerges } = builder;
  return { source, root: isEmpty ? undefined : root, problems, repeatedKeys, keysAboveMerges, isTemplate: false };
}

export function pastLimit(source: Source, message: string): YamlDocument {
  const at = source.span(0, source.text.slice(0, 200).search(/[\r\n]|$/));
  return { source, root: undefined, problems: [{ at, message, isLimit: true }], repeatedKeys: [], isTemplate: false };
}

interface Anchor {
  readonly node: Node;
  readonly size: number;
  readonly height: number;
}

class TreeBuilder {
  readonly problems: SyntaxProblem[] = [];
  readonly repeatedKeys: RepeatedKey[] = [];
  readonly keysAboveMerges: RepeatedKey[] = [];
  private readonly yaml = yamlLibrary();
  private readonly anchors = new Map<string, Anchor>();
  private values = 0;
  private valuesFromAliases = 0;
  private deepest = 0;

  constructor(
    private readonly source: Source,
    private readonly text: string,
  ) {}

  /** A value that is left out is an empty scalar at `emptyAt`. */
  build(parsed: unknown, emptyAt: number, depth: number): Node {
    const { isAlias, isMap, isSeq, isScalar } = this.yaml;
    if (isAlias(parsed)) return this.alias(parsed, depth);
    if (!isMap(parsed) && !isSeq(parsed) && !isScalar(parsed))
      return new Node('scalar', 'plain', this.source, emptyAt, emptyAt);
    const valuesBefore = this.values++;
    const deepestBefore = this.deepest;
    this.deepest = 0;
    this.reach(depth);
    const node = isScalar(parsed)
      ? this.scalar(parsed, emptyAt)
      : isMap(parsed)
        ? this.map(parsed, depth)
        : this.list(parsed, depth);
    if (parsed.tag) node.traits = { ...node.traits, tag: parsed.tag.replace('tag:yaml.org,2002:', '!!') };
    if (parsed.anchor) {
      node.traits = { ...node.traits, anchored: true };
      this.anchors.set(parsed.anchor, { node, size: this.values - valuesBefore, height: this.deepest - depth });
    }
    this.reach(deepestBefore);
    return node;
  }

  private reach(depth: number): void {
    if (depth > LIMITS.nesting) throw new RangeError('too deep');
    this.deepest = Math.max(this.deepest, depth);
  }

  private scalar(parsed: Yaml.Scalar, emptyAt: number): Node {
    const style = STYLES[parsed.type ?? ''] ?? 'plain';
    let [start, end] = parsed.range!;
    if (style === 'literal' || style === 'folded') while (end > start && ' \t\r\n'.includes(this.text[end - 1]!)) end--;
    if (start === end && !parsed.tag && !parsed.anchor) start = end = emptyAt;
    const written = this.source.text.slice(start, end);
    const isMasked = this.text !== this.source.text && written !== this.text.slice(start, end);
    const node = new Node(
      'scalar',
      style,
      this.source,
      start,
      end,
      isMasked && style === 'plain' ? written : (parsed.source ?? ''),
    );
    if (isMasked) node.traits = { unknown: true };
    return node;
  }

  private list(parsed: Yaml.YAMLSeq, depth: number): Node {
    const node = this.collection('list', parsed);
    node.children = parsed.items.map((item) => {
      const start = (item as Yaml.Node | null)?.range?.[0] ?? node.end;
      return adopt(node, this.build(item, parsed.flow ? start : this.text.lastIndexOf('-', start - 1) + 1, depth + 1));
    });
    return node;
  }

  private map(parsed: Yaml.YAMLMap, depth: number): Node {
    const node = this.collection('map', parsed);
    const fields = new Map<string, Field>();
    const merged: Field[] = [];
    for (const pair of parsed.items) {
      const key = this.build(pair.key, node.start, depth + 1);
      const colon = /^[ \t]*:/.exec(this.text.slice(key.end, key.end + 80));
      const field = adopt(node, this.build(pair.value, key.end + (colon?.[0].length ?? 0), depth + 1));
      field.name = key.kind === 'scalar' ? key.text : this.source.text.slice(key.start, key.end);
      field.keyStart = key.start;
      field.keyEnd = key.end;
      if (key.kind !== 'scalar') this.problems.push({ at: key, message: `A key must be a scalar, not a ${key.kind}` });
      if (field.name === '<<' && key.style === 'plain') {
        for (const inherited of (field.kind === 'list' ? field.items : [field]).flatMap((other) => other.fields)) {
          merged.push(inherited);
          const written = fields.get(inherited.name);
          if (written) this.keysAboveMerges.push({ earlier: written, later: inherited });
        }
        continue;
      }
      const earlier = fields.get(field.name);
      if (earlier) this.repeatedKeys.push({ earlier, later: field as Field });
      fields.set(field.name, field as Field);
    }
    for (const field of merged) if (!fields.has(field.name)) fields.set(field.name, field);
    node.children = [...fields.values()];
    return node;
  }

  private collection(kind: 'map' | 'list', { flow, range }: Yaml.YAMLMap | Yaml.YAMLSeq): Node {
    const [start, end] = range!;
    return new Node(kind, flow ? 'flow' : 'block', this.source, start, flow ? end : start);
  }

  private alias(parsed: Yaml.Alias, depth: number): Node {
    const [start, end] = parsed.range!;
    const anchor = this.anchors.get(parsed.source);
    if (!anchor) {
      this.problems.push({
        at: this.source.span(start, end),
        message: 'No anchor of this name stands before the alias',
      });
      return new Node('scalar', 'plain', this.source, start, end);
    }
    this.reach(depth + anchor.height);
    this.values += anchor.size;
    this.valuesFromAliases += anchor.size;
    if (this.valuesFromAliases > LIMITS.valuesFromAliases)
      throw new LimitExceeded(`its aliases expand to more than ${LIMITS.valuesFromAliases} values`);
    const target = anchor.node;
    const node = new Node(target.kind, target.style, this.source, start, end, target.text);
    node.children = target.children;
    node.traits = { ...target.traits, anchored: false, aliasOf: target };
    return node;
  }
}

/** A block collection ends with its last member, not with the comments after it. */
function adopt(parent: Node, child: Node): Node {
  child.parent = parent;
  if (parent.style === 'block') parent.end = Math.max(parent.end, child.end);
  return child;
}
