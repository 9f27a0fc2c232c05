import { Source, type Embedding } from '../source';
import type { Node } from '../tree';
import type { YamlDocument } from './document';
import { documentStarts, parseDocument, parseYaml } from './parse';

/** Parses YAML or JSON that stands inside a string, or that was decoded from it. */
export function parseEmbedded(host: Node, text = host.text, dialect = host.source.dialect): YamlDocument[] {
  const layout = text === host.text ? literalLayout(host) : undefined;
  return parseWithin(new Source(host.source.file, text, dialect, 0, { host, ...layout }));
}

/** The text of a string. Within a `|` block its positions are exact, and elsewhere as near as folds and escapes allow. */
export function sourceInside(host: Node): Source {
  const layout = literalLayout(host) ?? {
    toHost: (offset: number) => alignedOffset(host, offset),
    isApproximate: true,
  };
  return new Source(host.source.file, host.text, host.source.dialect, 0, { host, ...layout });
}

/** The documents of a source that is a whole file or string. */
export function parseWithin({ file, text, dialect, embedding }: Source): YamlDocument[] {
  if (!embedding) return parseYaml(file, text, dialect);
  const { toHost } = embedding;
  return documentStarts(text).map((start, i, starts) => {
    const moved: Embedding = { ...embedding, toHost: toHost && ((offset) => toHost(start + offset)) };
    return parseDocument(new Source(file, text.slice(start, starts[i + 1]), dialect, 0, moved));
  });
}

/** Finds the characters before an offset, blanks aside, one after the other in the string as it is written. */
function alignedOffset({ source, start, end, style, text, traits }: Node, offset: number): number {
  if (traits?.derived || traits?.aliasOf) return offset === 0 ? start : end;
  const written = source.text.slice(start, end);
  let at = style === 'plain' ? 0 : style === 'single' || style === 'double' ? 1 : written.indexOf('\n');
  for (const character of text.slice(0, offset).replace(/\s/g, ''))
    at = written.indexOf(character, at) + character.length || at;
  // An offset after a blank is the start of a word.
  if (/\S/.test(text[offset] ?? '') && /\s/.test(text[offset - 1] ?? ' '))
    at = Math.max(at, written.indexOf(text[offset]!, at));
  return start + at;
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
