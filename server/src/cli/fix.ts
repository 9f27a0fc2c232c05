import type { Finding } from '../engine/finding';
import { fixWorkspace, type FixResult } from '../engine/fixer';
import { rewriteFile } from '../host/atomic-write';
import { isWithin } from '../project/paths';
import { messageOf } from '../text/wording';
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
