// The keys of the user's values that their chart neither declares nor reads at that place.
import { chartOf } from '../../deploy/helm/chart/contents';
import type { Layer, Release } from '../../deploy/helm/release/model';
import { releasesByFile } from '../../deploy/helm/release/usage';
import { valueAt } from '../../deploy/helm/values/given';
import { keyAt, keysOfChart, wordsIn, type ChartKey } from '../../deploy/helm/values/keys';
import { propertiesOf, schemasAt } from '../../deploy/helm/values/schema';
import { nodesFrom } from '../../deploy/trees';
import type { Database } from '../../project/database';
import { fileRange } from '../../text/source';
import type { Field, Node } from '../../text/tree';
import { likenessOf, type Spelling } from '../../util/similar';
import type { RuleContext } from '../rule';
import { isWritten, type Subject } from './subjects';
import { schemaVerdicts } from './values-schema';

const SPELLING: Spelling = { separators: /[-_.]/, shortWord: 4, slips: (typed) => (typed.length > 8 ? 2 : 1) };

export interface UndeclaredKey {
  readonly subject: Subject;
  readonly field: Field;
  /** Of the mapping that holds it. */
  readonly path: readonly string[];
  /** A key that the chart reads there, and that it narrowly misses. */
  readonly meant: string | undefined;
  /** Its name stands in some template, which may read it by a way that we do not follow. */
  readonly mayBeRead: boolean;
}

/** Run it through `once`. What the schema refuses is left out. */
export function undeclaredKeysOf(context: RuleContext): UndeclaredKey[] {
  return [...context.once(schemaVerdicts)].flatMap(([subject, { violations }]) => {
    const { chart, values } = subject;
    const { root, words } = keysOfChart(chart);
    const refused = new Set(
      violations.flatMap(({ keyword, path }) => (keyword === 'false' ? valueAt(values, path) : [])),
    );
    // Charts pass many values through `tpl`, so these may read others.
    const ownWords = new Set(nodesFrom(values).flatMap(({ text }) => (text.includes('.Values') ? wordsIn(text) : [])));

    const visit = (map: Node, holder: ChartKey, path: readonly string[]): UndeclaredKey[] => {
      if (holder.subchart === 'missing' || holder.uses.has('whole') || holder.uses.has('range')) return [];
      return map.fields.flatMap((field) => {
        const { name } = field;
        const key = holder.children.get(name);
        const isKnown = key && (key.uses.size > 0 || key.subchart || key.defaults.some((each) => each !== field));
        if (isKnown) return visit(field, key, [...path, name]);
        const isExtra = field.isNull || field.hasUnknownName || field.traits?.anchored || ownWords.has(name);
        if (isExtra || name === 'global' || !isWritten(field) || refused.has(field)) return [];
        const described = propertiesOf(schemasAt(chart, path));
        if (described.includes(name) && values !== chart.defaults) return [];
        const candidates = [...new Set([...holder.children.keys(), ...described])].filter(
          (each) => words.has(each) && !(values === chart.defaults && map.field(each)),
        );
        const near = candidates.filter((each) => likenessOf(spaced(name), spaced(each), SPELLING));
        return { subject, field, path, meant: near.length === 1 ? near[0] : undefined, mayBeRead: words.has(name) };
      });
    };
    return visit(values, root, []);
  });
}

/** One patch or file may give values to releases of several charts, each of which takes what it knows. */
export function isForOtherChart(db: Database, { subject, field, path }: UndeclaredKey): boolean {
  const [steps, { file, start }] = [[...path, field.name], fileRange(field.key)];
  const holdsIt = (layer: Layer) => {
    const node = layer?.kind === 'map' ? valueAt(layer, steps) : undefined;
    return node && fileRange(node.key).file === file && fileRange(node.key).start === start;
  };
  const nameOf = (release: Release | undefined) => release?.pin?.name ?? release?.folder;
  return db.lookUp(releasesByFile, file).some((release) => {
    if (nameOf(release) === nameOf(subject.release) || !release.layers.some(holdsIt)) return false;
    const chart = chartOf(db, release);
    return !chart || keyAt(keysOfChart(chart), steps) !== undefined;
  });
}

const spaced = (name: string) => name.replace(/([a-z\d])([A-Z])/g, '$1-$2');
