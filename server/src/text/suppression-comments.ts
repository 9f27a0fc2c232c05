// `# kubeproof-disable-next-line RULE, RULE -- reason` and `# kubeproof-disable-file RULE`.
import { lineEnd, lineStart, nextLineStart } from './lines';

/** One rule named in a comment. Offsets are the file's. */
export interface Suppression {
  /** Absent when the comment names none, and so covers all. */
  readonly rule: string | undefined;
  readonly start: number;
  readonly end: number;
  /** Where a finding must begin to be covered. */
  readonly covers: { readonly start: number; readonly end: number };
  /** The text that goes when this is removed. */
  readonly removal: { readonly start: number; readonly end: number };
}

export type SuppressionReach = 'next-line' | 'file';

const DIRECTIVE = /(?<=^|[ \t])[#;][ \t]*(kubeproof-disable-(next-line|file))(?=\s|$)(.*)/gm;
const BLANK_OR_COMMENT = /[ \t]*([#;].*)?\r?\n/y;

export function suppressionsIn(text: string): Suppression[] {
  if (!text.includes('kubeproof-disable-')) return [];
  return [...text.matchAll(DIRECTIVE)].flatMap((match): Suppression[] => {
    const [whole, directive = '', reach, rest = ''] = match;
    const restStart = match.index + whole.length - rest.length;
    const covers = reach === 'file' ? { start: 0, end: text.length } : nextLineOfContent(text, match.index);
    const before = text.slice(lineStart(text, match.index), match.index);
    const comment =
      before.trim() === ''
        ? { start: match.index - before.length, end: nextLineStart(text, match.index) }
        : { start: match.index - before.length + before.trimEnd().length, end: match.index + whole.length };
    const names = [...rest.replace(/\s--(\s.*)?$/, '').matchAll(/[^\s,]+/g)].map((name) => ({
      rule: name[0],
      start: restStart + name.index,
      end: restStart + name.index + name[0].length,
    }));
    if (names.length === 0)
      return [{ rule: undefined, start: restStart - directive.length, end: restStart, covers, removal: comment }];
    return names.map((name, i) => {
      const removal =
        names.length === 1
          ? comment
          : i === 0
            ? { start: name.start, end: names[1]!.start }
            : { start: names[i - 1]!.end, end: name.end };
      return { ...name, covers, removal };
    });
  });
}

/** Where to insert what, to suppress a rule for the finding that begins at an offset. */
export function suppressionComment(
  text: string,
  offset: number,
  rule: string,
  reach: SuppressionReach,
): { at: number; text: string } {
  // A shebang or a YAML directive stays first.
  const at = reach === 'next-line' ? lineStart(text, offset) : /^(#!|%YAML)/.test(text) ? nextLineStart(text, 0) : 0;
  const indent = reach === 'next-line' ? /^[ \t]*/.exec(text.slice(at, offset))![0] : '';
  return { at, text: `${indent}# kubeproof-disable-${reach} ${rule}\n` };
}

function nextLineOfContent(text: string, offset: number): { start: number; end: number } {
  let start = nextLineStart(text, offset);
  for (BLANK_OR_COMMENT.lastIndex = start; BLANK_OR_COMMENT.test(text);) start = BLANK_OR_COMMENT.lastIndex;
  return { start, end: lineEnd(text, start) };
}
