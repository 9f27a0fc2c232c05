import { identityOf, type ObjectIdentity } from '../../kubernetes/cluster/live-paths';
import { liveResource } from '../../kubernetes/cluster/questions';
import { LineMap } from '../../text/lines';
import { fileRange, type FileRange, type Span } from '../../text/source';
import { nodeAt } from '../../text/tree';
import { remember } from '../../util/memo';
import type { Targets } from '../workspace/targets';

/** Counted from 1. */
interface Point {
  readonly line: number;
  readonly column: number;
}

/** Turns offsets into the places that output shows. It remembers the texts, so make a new one after a fix. */
export class Places {
  private readonly linesOf = remember((file) => new LineMap(this.targets.workspace.textOf(file) ?? ''));

  constructor(readonly targets: Targets) {}

  rangeOf({ file, start, end }: FileRange): { start: Point; end: Point } {
    const point = (offset: number) => {
      const { line, character } = this.linesOf(file).position(offset);
      return { line: line + 1, column: character + 1 };
    };
    return { start: point(start), end: point(end) };
  }

  lineOf(span: Span): { file: string; line: number } {
    const range = fileRange(span);
    return { file: this.targets.nameOf(range.file), line: this.rangeOf(range).start.line };
  }

  /** For a place in a live object: which object, and which field, as its lines mean nothing to the reader. */
  livePlaceOf({ file, start }: FileRange): { resource: ObjectIdentity; field: string } | undefined {
    const resource = identityOf(file);
    const root = resource && this.targets.workspace.db.get(liveResource, file)?.root;
    return resource && { resource, field: (root && nodeAt(root, start)?.path) ?? '' };
  }

  /** Such as `deploy/web.yaml:3:7`, or `Secret shop/tls, data.tls.crt`. */
  placeOf(range: FileRange): string {
    const { line, column } = this.rangeOf(range).start;
    const live = this.livePlaceOf(range);
    return `${this.targets.nameOf(range.file)}${live ? `, ${live.field}` : `:${line}:${column}`}`;
  }
}
