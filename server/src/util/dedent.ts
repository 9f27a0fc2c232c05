/** Drops the indentation that a template literal has from the code around it, if it starts with a line break. */
export function dedent(text: string): string {
  if (!text.startsWith('\n')) return text;
  const lines = text.slice(1).trimEnd().split('\n');
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return `${lines.map((line) => line.slice(indent)).join('\n')}\n`;
}
