// The errors that `helm template` prints.

export const LACKS_VALUE = /nil pointer|of untyped nil|got interface \{\}/;
const PLACES = /^executing "[^"]*" | at \([^()\s]*\)| on \S+(?=: error)|line \d+: | started at \S+/g;
const MAX_LENGTH = 400;

/** The innermost reason, without the places, which the finding shows itself. */
export function reasonIn(error: string): string {
  const calls = error.replace(/\s*Use --debug flag[^]*/, '').split(/(?=executing ")/);
  const text = (calls.at(-1) ?? '').replace(PLACES, '').replace(/\s+/g, ' ').trim().replace(/\.$/, '');
  return text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
}
