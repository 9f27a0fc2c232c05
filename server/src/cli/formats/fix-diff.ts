import type { FixResult } from '../../engine/fixer';
import { maskedFileOf, maskedOldFile } from '../../engine/secrecy';
import { diffLibrary } from '../../libraries';
import type { MaskedFile } from '../../text/redactor';
import { printable } from '../../text/wording';
import { paint } from '../output/colour';
import type { Targets } from '../workspace/targets';

/** A unified diff, with secrets masked. */
export function diffOfFixes({ workspace, nameOf }: Targets, { originals }: FixResult): string {
  const lines = [...originals].flatMap(([path, original]) => {
    const name = printable(nameOf(path));
    const before = maskedOldFile(workspace.db, path, original);
    const after = maskedFileOf(workspace.db, path);
    return [paint('bold', `--- a/${name}`), paint('bold', `+++ b/${name}`), ...shownHunks(before, after).map(diffLine)];
  });
  return lines.map((line) => `${line}\n`).join('');
}

/** Where less context leaves every mask out, the diff has less, so that it still applies. */
function shownHunks(before: MaskedFile, after: MaskedFile): string[] {
  const [oldLines, newLines] = [linesOf(before, after), linesOf(after, before)];
  const withContext = (context: number) => {
    const { hunks } = diffLibrary().structuredPatch('', '', before.text, after.text, '', '', { context });
    return hunks.flatMap((hunk) => {
      let [old, fresh] = [hunk.oldStart - 1, hunk.newStart - 1];
      const head = `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`;
      return [head, ...hunk.lines].map((line) => {
        let shown = line;
        if (line.startsWith('-')) shown = `-${oldLines[old++]}`;
        else if (line.startsWith('+')) shown = `+${newLines[fresh++]}`;
        else if (line.startsWith(' ')) shown = ` ${maskedInEither(oldLines[old++]!, newLines[fresh++]!)}`;
        return { shown, isMasked: shown !== line };
      });
    });
  };
  const usual = withContext(3);
  const isClear = (lines: typeof usual) => !lines.some(({ isMasked }) => isMasked);
  return ((!isClear(usual) && [2, 1].map(withContext).find(isClear)) || usual).map(({ shown }) => shown);
}

/** A fix may move a value to where it looks harmless, or from there, so what either version hides is hidden in both. */
function linesOf({ masked }: MaskedFile, other: MaskedFile): string[] {
  return other.values
    .filter((value) => !other.masked.includes(value))
    .reduce((text, value) => text.replaceAll(value, '*'.repeat(value.length)), masked)
    .split('\n');
}

function maskedInEither(a: string, b: string): string {
  return a.replace(/[^*]/g, (character, at: number) => (b[at] === '*' ? '*' : character));
}

function diffLine(line: string): string {
  // Tabs and CRLF stay, so that the diff applies.
  const shown = line.replace(/[^\t\r]+|\r(?!$)/g, printable);
  const colour = ({ '+': 'green', '-': 'red', '@': 'cyan' } as const)[line[0]!];
  return colour ? paint(colour, shown) : shown;
}
