// The generators of an ApplicationSet.
import { meetsRequirement } from '../../kubernetes/api/label-selectors';
import type { Database } from '../../project/database';
import { firstRootIn } from '../../project/folders';
import { baseName, folderOf, joinPath, relativePath } from '../../project/paths';
import type { Node } from '../../text/tree';
import type { Unknown } from '../content';
import { committedBelow } from '../sources/files';
import { argoPath, topOf } from '../sources/locate';
import { itemsAt, textAt } from '../trees';
import { globMatcher } from './globs';
import { normalName, parametersIn, renderText, renderTree, type Parameters } from './template';

/** A matrix of long lists would otherwise have no end. */
const MAX_APPLICATIONS = 5_000;

/** The parameters of one Application. */
export interface Row {
  readonly parameters: Parameters;
  /** It stands for whatever a cluster or another repository gives, which may be nothing. */
  readonly isTentative: boolean;
}

export class Generators {
  readonly unknowns = new Map<Node, Unknown>();

  constructor(
    private readonly db: Database,
    private readonly isGoTemplate: boolean,
  ) {}

  rowsOf(entry: Node): Row[] {
    const generator = generatorIn(entry);
    const rows = generator ? this.generate(generator).map((row) => this.withValues(row, generator)) : [];
    return rows.filter((row) => row.isTentative || isSelected(row.parameters, entry.get('selector')));
  }

  private generate(generator: Node): Row[] {
    const [first, ...others] = itemsAt(generator, 'generators');
    const elements = generator.get('elements');
    if (generator.name === 'list' && elements?.kind === 'list' && !generator.get('elementsYaml'))
      return elements.items.map((element) => ({ parameters: new Map(parametersIn(element)), isTentative: false }));
    if (generator.name === 'git') return this.git(generator);
    if (generator.name === 'matrix' && first && others[0]) return this.matrix(first, others[0]);
    if (generator.name === 'merge' && first) return this.merge(generator, first, others);
    return this.unknown(generator, `what its ${generator.name} generator finds`);
  }

  private unknown(at: Node, what: string): Row[] {
    this.unknowns.set(at, { at, what });
    return [{ parameters: new Map(), isTentative: true }];
  }

  private withValues(row: Row, generator: Node): Row {
    const values = parametersIn(generator.get('values'), 'values').map(
      ([name, text]) => [name, renderText(text, row.parameters, this.isGoTemplate)] as const,
    );
    return { ...row, parameters: new Map([...row.parameters, ...values]) };
  }

  private matrix(first: Node, second: Node): Row[] {
    const rows: Row[] = [];
    for (const outer of this.rowsOf(first)) {
      if (rows.length > MAX_APPLICATIONS) return [...rows, ...this.unknown(second, 'further Applications')];
      const inner = this.rowsOf(renderTree(second, outer.parameters, this.isGoTemplate));
      rows.push(...inner.map((row) => joined(row, outer)));
    }
    return rows;
  }

  private merge(generator: Node, first: Node, others: readonly Node[]): Row[] {
    const keys = itemsAt(generator, 'mergeKeys').map(({ text }) => text);
    const keyOf = ({ parameters }: Row) =>
      keys.every((key) => parameters.has(key)) ? keys.map((key) => parameters.get(key)).join('\0') : undefined;
    return others.reduce((rows, other) => {
      const overrides = new Map(this.rowsOf(other).map((row) => [keyOf(row), row]));
      const known = new Set(rows.map(keyOf));
      return rows.flatMap((row) => {
        const key = keyOf(row);
        const match = key === undefined ? undefined : overrides.get(key);
        if (match) return [joined(row, match)];
        // Where the keys of either are out of view, the two may meet or not.
        const possible = [...overrides].filter(
          ([each]) => each === undefined || (key === undefined && !known.has(each)),
        );
        return [row, ...possible.map(([, override]) => joined(row, override))];
      });
    }, this.rowsOf(first));
  }

  private git(generator: Node): Row[] {
    const wantsFolders = generator.get('directories') !== undefined;
    const found = pathsFoundBy(this.db, generator, wantsFolders);
    if (!found) return this.unknown(generator, 'what its git generator finds in another repository');
    const prefix = textAt(generator, 'pathParamPrefix');
    return found.paths.flatMap((path) => {
      const root = wantsFolders ? undefined : firstRootIn(this.db, joinPath(found.top, path));
      const own = this.pathParameters(`${prefix}${prefix && '.'}path`, path, wantsFolders);
      const entries = root?.kind === 'list' ? root.items : [root];
      return entries.map((data) => ({ parameters: new Map([...parametersIn(data), ...own]), isTentative: false }));
    });
  }

  private pathParameters(name: string, path: string, isFolder: boolean): [string, string][] {
    const folder = isFolder ? path : path.includes('/') ? folderOf(path) : '.';
    const named = (key: string, text: string): [string, string][] => [
      [`${name}.${key}`, text],
      [`${name}.${key}Normalized`, normalName(text)],
    ];
    return [
      [this.isGoTemplate ? `${name}.path` : name, folder],
      ...named('basename', baseName(folder)),
      ...(isFolder ? [] : named('filename', baseName(path))),
      ...folder
        .split('/')
        .map((step, i): [string, string] => [this.isGoTemplate ? `${name}.segments.${i}` : `${name}[${i}]`, step]),
    ];
  }
}

/** What a git generator matches, from the top of this repository. Undefined for another repository. */
function pathsFoundBy(db: Database, generator: Node, wantsFolders: boolean) {
  const patterns = itemsAt(generator, wantsFolders ? 'directories' : 'files').filter((each) => each.get('path'));
  const excluding = patterns.filter((pattern) => pattern.get('exclude')?.boolean);
  const including = patterns.filter((pattern) => !excluding.includes(pattern));
  const places = including.map((pattern) => argoPath(generator, pattern.get('path')!));
  const top = places.map((place) => topOf(db, place)?.top).find((each) => each !== undefined);
  if (top === undefined || patterns.some((pattern) => pattern.holdsUnknown)) return undefined;
  const matcherOf = (pattern: Node) => globMatcher(joinPath('/', textAt(pattern, 'path')).slice(1), false);
  const [inclusions, exclusions] = [including.map(matcherOf), excluding.map(matcherOf)];
  const starts = places.map(({ path, at }) => (path === at.text ? folderOf(joinPath(top, path)) : joinPath(top, path)));
  const paths = [...new Set(starts)]
    .flatMap((start) => committedBelow(db, start, () => true))
    .filter(({ path, isFolder }) => isFolder === wantsFolders && !(isFolder && path.includes('/.', top.length)))
    .map(({ path }) => relativePath(top, path))
    .filter((path) => inclusions.some((matches) => matches(path)) && !exclusions.some((matches) => matches(path)));
  return { top, paths: [...new Set(paths)] };
}

export function generatorIn(entry: Node): Node | undefined {
  return entry.fields.find(({ name }) => name !== 'selector');
}

/** The second's parameters win. */
function joined(a: Row, b: Row): Row {
  return { parameters: new Map([...a.parameters, ...b.parameters]), isTentative: a.isTentative || b.isTentative };
}

function isSelected(parameters: Parameters, selector: Node | undefined): boolean {
  const meets = (expression: Node) => meetsRequirement(expression, parameters.get(textAt(expression, 'key'))) ?? true;
  const labels = selector?.get('matchLabels')?.fields ?? [];
  return (
    labels.every(({ name, text }) => parameters.get(name) === text) &&
    itemsAt(selector, 'matchExpressions').every(meets)
  );
}
