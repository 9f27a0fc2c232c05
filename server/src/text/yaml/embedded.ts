import { Source, type Embedding } from '../source';
import type { Node } from '../tree';
import type { YamlDocument } from './document';
import { parseDocument, parseYaml } from './parse';

/**
 * Parses YAML or JSON that stands inside a string, or that was decoded from it. Within a `|` block the
 * positions are exact; otherwise everything points at the whole string.
 */
export function parseEmbedded(host: Node, text = host.text, dialect = host.source.dialect): YamlDocument[] {
  const layout = text === host.text ? literalLayout(host) : undefined;
  return parseYaml(host.source.file, text, dialect).map(({ source }) => {
    const embedding: Embedding = layout
      ? { host, indent: layout.indent, toHost: (offset) => layout.toHost(source.offset + offset) }
      : { host };
    return parseDocument(new Source(source.file, source.text, dialect, 0, embedding));
  });
}

function literalLayout(host: Node): { indent: string; toHost: (offset: number) => number } | undefined {
  if (host.style !== 'literal' || host.traits?.derived || host.traits?.aliasOf) return undefined;
  const [header = '', ...written] = host.source.text.slice(host.start, host.end).split('\n');
  const lines = host.text.split('\n');
  const starts: { inner: number; outer: number }[] = [];
  const sample = lines.findIndex((line) => line.trim() !== '');
  if (sample < 0) return undefined;
  const width = written[sample]!.search(/\S/) - lines[sample]!.search(/\S/);
  let [inner, outer] = [0, host.start + header.length + 1];
  for (const [i, line] of written.entries()) {
    starts.push({ inner, outer: outer + Math.min(width, line.length) });
    inner += (lines[i]?.length ?? 0) + 1;
    outer += line.length + 1;
  }
  const toHost = (offset: number) => {
    const line = starts.findLast((start) => start.inner <= offset)!;
    return Math.min(line.outer + offset - line.inner, host.end);
  };
  return { indent: ' '.repeat(width), toHost };
}
