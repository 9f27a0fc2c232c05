import type { Finding } from '../../engine/finding';
import { fixWorkspace, type FixResult } from '../../engine/fixer';
import { obstacleToRewriting, rewriteFile } from '../../host/files/rewrite';
import { isWithin } from '../../project/paths';
import { messageOf, printable } from '../../text/wording';
import { UsageError } from '../command';
import type { Targets } from '../workspace/targets';

/** Changes only what lies within the paths given, with links resolved, and says which files it has to leave. */
export function fixInMemory(
  { operands, workspace, disk, includes, nameOf }: Targets,
  includeUnsafe: boolean,
  findings: () => readonly Finding[],
): FixResult {
  const bounds = operands.flatMap((operand) => disk.resolve(operand) ?? []);
  const obstacles = new Map<string, string | undefined>();
  const mayChange = (path: string) => {
    const real = includes(path) ? disk.resolve(path) : undefined;
    if (real === undefined || !bounds.some((bound) => isWithin(bound, real))) return false;
    if (!obstacles.has(path)) obstacles.set(path, obstacleToRewriting(real));
    return obstacles.get(path) === undefined;
  };
  const result = fixWorkspace(workspace, { includeUnsafe, mayChange, findings });
  for (const [path, reason] of [...result.protectedFiles, ...obstacles])
    if (reason !== undefined) process.stderr.write(`${printable(nameOf(path))} was not fixed: ${reason}.\n`);
  return result;
}

/** One file that cannot be written does not keep the others from being fixed. */
export function writeFixes({ workspace, disk, nameOf }: Targets, { originals }: FixResult): void {
  const failures: string[] = [];
  const written: string[] = [];
  for (const [path, original] of originals) {
    try {
      rewriteFile(disk.resolve(path) ?? path, original, workspace.textOf(path) ?? original);
      written.push(nameOf(path));
    } catch (error) {
      failures.push(`${nameOf(path)} was not fixed: ${messageOf(error)}`);
    }
  }
  const rest = written.length > 0 ? `these were fixed: ${written.join(', ')}` : 'no file was changed';
  if (failures.length > 0) throw new UsageError([...failures, rest].join('; '));
}
