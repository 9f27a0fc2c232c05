import type { Edit } from './edits';
import { fileRange, type FileRange, type Source } from '../source';

/** An edit placed in one version of a file. */
export interface FileEdit extends FileRange {
  readonly text: string;
  /** The file's text when the edit was made. It is never applied to any other. */
  readonly basedOn: string;
}

/** Whether an edit's positions survive the way out of decoded strings. */
export function isPlaceable({ embedding }: Source): boolean {
  return (
    !embedding || (embedding.toHost !== undefined && !embedding.isApproximate && isPlaceable(embedding.host.source))
  );
}

export function placeEdit(edit: Edit, fileText: string): FileEdit {
  let indent = '';
  for (let within = edit.source.embedding; within; within = within.host.source.embedding) indent += within.indent ?? '';
  const lineBreak = fileText[fileText.indexOf('\n') - 1] === '\r' ? '\r\n' : '\n';
  return { ...fileRange(edit), text: edit.text.replace(/\r?\n/g, lineBreak + indent), basedOn: fileText };
}

export function overlaps(a: FileRange, b: FileRange): boolean {
  return a.file === b.file && a.start <= b.end && b.start <= a.end;
}

export function applyEdits(text: string, edits: readonly FileEdit[]): string {
  const stale = edits.find(({ basedOn }) => basedOn !== text);
  if (stale) throw new Error(`${stale.file} has changed since the fix was computed`);
  const result = spliced(text, edits);
  if (result === undefined) throw new Error(`two edits of ${edits[0]!.file} overlap`);
  return result;
}

/** The text with each range replaced. Undefined if two of them overlap. */
export function spliced(text: string, edits: readonly (Edit | FileEdit)[]): string | undefined {
  let [result, done] = ['', 0];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < done) return undefined;
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}
