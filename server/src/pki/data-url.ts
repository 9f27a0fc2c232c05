/** What a `data:` URL holds, one character for each byte; undefined for any other text. Ignition keeps certificates in these. */
export function contentOfDataUrl(url: string): string | undefined {
  const [, header, content] = /^data:([^,]*),(.*)$/s.exec(url) ?? [];
  if (header === undefined || content === undefined) return undefined;
  const unescaped = content.replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  return header.endsWith(';base64') ? Buffer.from(unescaped, 'base64').toString('latin1') : unescaped;
}
