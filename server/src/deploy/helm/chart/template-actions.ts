// The `{{ actions }}` of a Helm chart's templates and the blocks around them, read without rendering.
import type { Database } from '../../../project/database';
import { filesBelow, plainSourceOf } from '../../../project/folders';
import { defineQuery } from '../../../project/query';
import { actionsIn, opensBlock } from '../../../text/go-template';
import type { Source } from '../../../text/source';

export interface Action {
  readonly source: Source;
  /** Of `code`. */
  readonly start: number;
  /** What stands between the braces. */
  readonly code: string;
  /** The named template that holds it. */
  readonly define: string | undefined;
  /** The `if` and `with` blocks around it, outermost first, each with the number of `else`s that it lies behind. */
  readonly branches: readonly Branch[];
}

interface Branch {
  readonly opener: number;
  readonly arm: number;
  /** The conditions so far, this arm's included. */
  readonly condition: string;
}

const MAX_BLOCK_DEPTH = 200;

/** The actions of every template of a chart. */
export const chartActions = defineQuery('actions of a chart', (db, chart: string) =>
  templatesOf(db, chart).flatMap((path) => db.get(templateActions, path)),
);

/** The texts of a chart's templates, also of those without an action. */
export function templateSources(db: Database, chart: string): Source[] {
  return templatesOf(db, chart).map((path) => plainSourceOf(db, path));
}

function templatesOf(db: Database, chart: string): string[] {
  return filesBelow(db, `${chart}/templates`, () => true).filter((path) => /\.(ya?ml|tpl)$/.test(path));
}

export const templateActions = defineQuery('actions of a template', (db, path: string): readonly Action[] => {
  const source = plainSourceOf(db, path);
  const actions: Action[] = [];
  const open: { define?: string | undefined; branch?: Branch }[] = [];
  for (const action of actionsIn(source.text)) {
    const { code, keyword } = action;
    if (!action.isClosed || open.length >= MAX_BLOCK_DEPTH) break;
    if (keyword === '/*') continue;
    const start = action.start + '{{'.length;
    const innermost = open.at(-1);
    if (keyword === 'end') open.pop();
    if (keyword === 'else' && innermost?.branch) {
      const { opener, arm, condition } = innermost.branch;
      innermost.branch = { opener, arm: arm + 1, condition: condition + code };
    }
    const define = open.find((block) => block.define !== undefined)?.define;
    actions.push({ source, start, code, define, branches: open.flatMap(({ branch }) => branch ?? []) });
    if (keyword === 'if' || keyword === 'with') open.push({ branch: { opener: start, arm: 0, condition: code } });
    else if (opensBlock(action)) open.push({ define: keyword === 'define' ? /"([^"]*)"/.exec(code)?.[1] : undefined });
  }
  return actions;
});

/** Whether only one of the two can run in one rendering. */
export function excludeEachOther(a: Action, b: Action): boolean {
  return (
    a.source.file === b.source.file &&
    a.branches.some(({ opener, arm }) => b.branches.some((other) => other.opener === opener && other.arm !== arm))
  );
}

/** The names of the templates that an action calls. */
export function includedBy({ code }: Action): string[] {
  return [...code.matchAll(/\b(?:include|template)\s+"([^"]+)"/g)].map((match) => match[1]!);
}

/** These actions, and those of every named template that they include, however indirectly. */
export function withIncluded(actions: readonly Action[], all: readonly Action[]): Action[] {
  const names = new Set(actions.flatMap(includedBy));
  for (const name of names)
    for (const inner of all.filter(({ define }) => define === name).flatMap(includedBy)) names.add(inner);
  return [...actions, ...all.filter(({ define }) => define !== undefined && names.has(define))];
}

export function isSameTemplate(a: Action, b: Action): boolean {
  return a.source.file === b.source.file && a.define === b.define;
}
