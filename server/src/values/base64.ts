// Base64 as Go's standard encoding reads it: padded, with no spaces, but with line breaks anywhere.

const LINE_BREAKS = /[\r\n]/g;

/** The offset at which Go stops with "illegal base64 data at input byte N"; undefined if the text is sound. */
export function base64Fault(text: string): number | undefined {
  const end = text.search(/[^A-Za-z\d+/\r\n]|$/);
  const leftOver = text.slice(0, end).replace(LINE_BREAKS, '').length % 4;
  if (end === text.length) return leftOver === 0 ? undefined : end - leftOver;
  if (text[end] !== '=' || leftOver < 2) return end;
  const padding = (leftOver === 2 ? /^=[\r\n]*=[\r\n]*/ : /^=[\r\n]*/).exec(text.slice(end));
  if (!padding) return /^=[\r\n]*$/.test(text.slice(end)) ? text.length : end;
  return end + padding[0].length === text.length ? undefined : end + padding[0].length;
}

/** Undefined for what Go refuses, much of which Node's own decoder would take. */
export function decodeBase64(text: string): Buffer | undefined {
  return base64Fault(text) === undefined ? Buffer.from(text, 'base64') : undefined;
}
