import type { Source, Span } from '../../text/source';

export function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce(
    (value, key) => (typeof value === 'object' && value !== null ? (value as Record<string, unknown>)[key] : undefined),
    data,
  );
}

export function itemsAt(data: unknown, ...keys: string[]): unknown[] {
  const value = valueAt(data, ...keys);
  return Array.isArray(value) ? value : [];
}

/** Where a key or value is first written. */
export function placeOfString(source: Source, text: string): Span {
  const start = source.text.indexOf(`"${text}"`) + 1;
  return source.span(start, start + text.length);
}
