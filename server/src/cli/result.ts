import type { Finding } from '../engine/finding';
import { maskedTextOf } from '../engine/secrecy';
import { LineMap } from '../text/lines';
import type { FileRange } from '../text/source';
import type { Targets } from './targets';

/** Counted from 1. */
export interface Point {
  readonly line: number;
  readonly column: number;
}

/** What the output formats are given. */
export class CheckResult {
  private readonly lineMaps = new Map<string, LineMap>();
  private readonly maskedLineMaps = new Map<string, LineMap>();

  constructor(
    private readonly targets: Targets,
    readonly findings: readonly Finding[],
    readonly fixesApplied: number,
  ) {}

  get fileCount(): number {
    return [...this.targets.workspace.files].filter(this.targets.includes).length;
  }

  get notChecked(): { reason: string; files: string[] }[] {
    const { workspace, includes, nameOf } = this.targets;
    return [...workspace.notChecked()].map(([reason, files]) => ({ reason, files: files.filter(includes).map(nameOf) })).filter(({ files }) => files.length > 0);
  }

  nameOf(path: string): string {
    return this.targets.nameOf(path);
  }

  rangeOf({ file, start, end }: FileRange): { start: Point; end: Point } {
    const lines = cached(this.lineMaps, file, () => this.targets.workspace.textOf(file) ?? '');
    const point = (offset: number) => {
      const { line, character } = lines.position(offset);
      return { line: line + 1, column: character + 1 };
    };
    return { start: point(start), end: point(end) };
  }

  /** A file's lines with secrets masked: the only text of it that output may show. */
  shownLines(file: string): LineMap {
    return cached(this.maskedLineMaps, file, () => maskedTextOf(this.targets.workspace.db, file));
  }
}

function cached(maps: Map<string, LineMap>, file: string, text: () => string): LineMap {
  if (!maps.has(file)) maps.set(file, new LineMap(text()));
  return maps.get(file)!;
}
