import type { Finding } from '../engine/finding';
import { fixWorkspace, type FixResult } from '../engine/fixer';
import { maskedOldText, maskedTextOf } from '../engine/secrecy';
import { rewriteFile } from '../host/atomic-write';
import { diffLibrary } from '../libraries';
import { isWithin } from '../project/paths';
import { messageOf, printable } from '../text/wording';
import { paint } from './colour';
import { UsageError } from './command';
import type { Targets } from './targets';

/** Changes only what lies within the paths given, with links resolved. */
export function fixInMemory(
  { workspace, disk, includes }: Targets,
  operands: readonly string[],
  includeUnsafe: boolean,
  findings: () => readonly Finding[],
): FixResult {
  const bounds = operands.flatMap((operand) => disk.resolve(operand) ?? []);
  const mayChange = (path: string) => {
    const real = includes(path) ? disk.resolve(path) : undefined;
    return real !== undefined && bounds.some((bound) => isWithin(bound, real));
  };
  return fixWorkspace(workspace, { includeUnsafe, mayChange, findings });
}

/** One file that cannot be written does not keep the others from being fixed. */
export function writeFixes({ workspace, disk, nameOf }: Targets, { originals }: FixResult): void {
  const failures: string[] = [];
  for (const [path, original] of originals) {
    try {
      rewriteFile(disk.resolve(path) ?? path, original, workspace.textOf(path) ?? original);
    } catch (error) {
      failures.push(`${nameOf(path)} was not fixed: ${messageOf(error)}`);
    }
  }
  if (failures.length > 0) throw new UsageError(failures.join('; '));
}

/** A unified diff, with secrets masked. */
export function diffOfFixes({ workspace: { db }, nameOf }: Targets, { originals }: FixResult): string {
  const lines = [...originals].flatMap(([path, original]) => {
    const name = printable(nameOf(path));
    const { hunks } = diffLibrary().structuredPatch(
      name,
      name,
      maskedOldText(db, path, original),
      maskedTextOf(db, path),
      '',
      '',
      { context: 3 },
    );
    const body = hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines: changed }) => [
      paint('cyan', `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
      ...changed.map(diffLine),
    ]);
    return [
      paint('bold', `--- a/${name}`),
      paint('bold', `+++ b/${name}`),
      ...(body.length > 0 ? body : ['(only a secret value changes)']),
    ];
  });
  return lines.map((line) => `${line}\n`).join('');
}

function diffLine(line: string): string {
  // Tabs and CRLF stay, so that the diff applies.
  const shown = line.replace(/[^\t\r]+|\r(?!$)/g, printable);
  return line.startsWith('+') ? paint('green', shown) : line.startsWith('-') ? paint('red', shown) : shown;
}
