export interface RequestUri {
  readonly scheme: string;
  /** With its port. */
  readonly host: string;
  readonly path: string;
  readonly query: string;
}

const BAD_ESCAPE = /%(?![\da-f]{2})/i;
const HOST = /^(\[[^\]]*\]|[\w.~!$&'()*+,;=:<>"%[\]\u0080-\uffff-]*?)(:\d*)?$/;

/** An absolute URL or an absolute path, as Go's `url.ParseRequestURI` reads it; undefined for what it refuses. */
export function parseRequestUri(text: string): RequestUri | undefined {
  if (text === '' || /\p{Cc}/u.test(text.replace(/[\u0080-\u009f]/g, ''))) return undefined;
  const [, written = '', rest = '', query = ''] = /^(?:([a-z][a-z\d+.-]*):)?([^?]*)\??(.*)$/is.exec(text)!;
  const scheme = written.toLowerCase();
  if (!rest.startsWith('/')) return scheme !== '' || text === '*' ? { scheme, host: '', path: '', query } : undefined;
  const [, authority = '', path = rest] = (scheme === '' ? undefined : /^\/\/([^/]*)(.*)$/s.exec(rest)) ?? [];
  const host = authority.slice(authority.lastIndexOf('@') + 1);
  const hasBadPort = /:[^:\]]*[^\d:\]][^:\]]*$/.test(host);
  return HOST.test(host) && !hasBadPort && !BAD_ESCAPE.test(authority + path)
    ? { scheme, host, path, query }
    : undefined;
}
