// Renders a release again with one key changed, to learn whether the chart reads it.
import { dataForHelm, renderingFor, withoutRandomText } from '../../deploy/helm/release/request';
import { fromHost, isRendered, releaseRenderer, type Rendering } from '../../deploy/helm/store';
import { valueAt, withDefaults } from '../../deploy/helm/values/given';
import { keyAt, keysOfChart, type ChartKey } from '../../deploy/helm/values/keys';
import { mergedValues } from '../../deploy/helm/values/layers';
import type { Database } from '../../project/database';
import { sameData } from '../../project/query';
import { derive, withField, withoutField } from '../../text/derive';
import { fileRange } from '../../text/source';
import type { Node } from '../../text/tree';
import type { RuleContext } from '../rule';
import { undeclaredKeysOf, type UndeclaredKey } from './undeclared-keys';

const MAX_PLACES = 3;
/** Charts have these at so many levels that none can be told as the one that was meant. */
const EVERYWHERE = /^(enabled|create|name)$/;

type Path = readonly string[];

/**
 * The keys that change nothing, each with the paths at which its value would; none for a field of the deployer.
 * Run it through `once`.
 */
export function trialsOf(context: RuleContext): Map<UndeclaredKey, Path[]> {
  const idle = new Map<UndeclaredKey, Path[]>();
  if (!fromHost(context.db, releaseRenderer)) return idle;
  // A line that is cleared for one release is not tried again for each other cluster that deploys it.
  const cleared = new Set<string>();
  for (const key of context.once(undeclaredKeysOf)) {
    const { subject, field, path, meant, mayBeRead } = key;
    const line = JSON.stringify([subject.chart.path, path, fileRange(field.key)]);
    if (cleared.has(line)) continue;
    const places = meant === undefined ? placesFor(key).slice(0, MAX_PLACES) : mayBeRead ? [[...path, meant]] : [];
    const verdict = places.length > 0 || isFieldOfDeployer(key) ? verdictOn(context.db, key, places) : undefined;
    if (verdict === 'cleared') cleared.add(line);
    else if (verdict) idle.set(key, verdict);
  }
  return idle;
}

const isFieldOfDeployer = ({ subject, field, path, meant }: UndeclaredKey) =>
  path.length === 0 && meant === undefined && subject.release?.deployer?.fields.test(field.name) === true;

/** The places that work. Undefined if this release cannot tell. A trial that helm has yet to answer clears the key until then. */
function verdictOn(db: Database, key: UndeclaredKey, places: readonly Path[]): Path[] | 'cleared' | undefined {
  const { subject, field, path, mayBeRead } = key;
  const { chart, values } = subject;
  const outputWith = (tried: Node) => outputOf(renderingFor(db, subject, dataForHelm(tried)));
  // A key changes nothing either while its feature is off.
  const merged = withDefaults(chart, values);
  const switches = path.map((_, i) => valueAt(merged, [...path.slice(0, i + 1), 'enabled']));
  if (switches.some((each) => each?.isUnknown || each?.boolean === false)) return undefined;
  // What it says is in force already.
  if (places.some((place) => sameData(valueAt(merged, place)?.toJSON(), field.toJSON()))) return undefined;
  const actual = outputWith(values);
  if (actual === undefined) return undefined;

  const without = changedAt(values, path, (map) => withoutField(map, field.name));
  if (outputWith(without) !== actual) return 'cleared';
  const working: Path[] = [];
  for (const target of places) {
    // One that is as deep is as likely to be meant.
    if (working.some(({ length }) => length !== target.length)) break;
    const [above, name] = [target.slice(0, -1), target.at(-1)!];
    const moved = changedAt(without, above, (map) => withField(map, name, mergedValues(map.get(name), field)));
    const rendering = renderingFor(db, subject, dataForHelm(moved));
    if (!rendering) return 'cleared';
    if ((outputOf(rendering) ?? actual) !== actual) working.push(target);
  }
  if (working.length === 0 && !isFieldOfDeployer(key)) return 'cleared';
  if (!mayBeRead) return working;
  // It may repeat what the template falls back on.
  const other = changedAt(values, path, (map) => withField(map, field.name, derive(unlike(field), field)));
  return outputWith(other) === actual ? working : 'cleared';
}

function outputOf(rendering: Rendering | undefined): string | undefined {
  return rendering && isRendered(rendering) ? withoutRandomText(rendering.output) : undefined;
}

/** Where the chart has a key of this name: one level below, above, two levels below, and beside. */
function placesFor({ subject, field: { name }, path, mayBeRead }: UndeclaredKey): Path[] {
  if (path[0] === 'global' || EVERYWHERE.test(name)) return [];
  const keys = keysOfChart(subject.chart);
  const below = (above: readonly string[]) =>
    [...(keyAt(keys, above)?.children.keys() ?? [])].map((each) => [...above, each]);
  const isGiven = (steps: readonly string[]) => subject.values.at(...steps) !== undefined;
  const givenFirst = (some: string[][]) => some.toSorted((a, b) => Number(isGiven(b)) - Number(isGiven(a)));
  const holders = [
    ...givenFirst(below(path)),
    ...path.map((_, i) => path.slice(0, -1 - i)),
    ...givenFirst(below(path).flatMap(below)),
    ...(path.length > 0 ? below(path.slice(0, -1)).filter(isGiven) : []),
  ];
  const has = (holder: ChartKey) => holder.children.has(name) || (mayBeRead && holder.subchart === 'held');
  const isOther = (steps: readonly string[]) => steps.join('\0') !== path.join('\0');
  // To move it there would also take away a value.
  const isTaken = (steps: readonly string[]) =>
    steps.some((_, i) => (subject.values.at(...steps.slice(0, i + 1))?.kind ?? 'map') !== 'map');
  return holders
    .filter((steps) => isOther(steps) && !isTaken(steps) && has(keyAt(keys, steps)!))
    .map((steps) => [...steps, name]);
}

function changedAt(map: Node, [name, ...rest]: readonly string[], change: (map: Node) => Node): Node {
  if (name === undefined) return change(map);
  const below = map.get(name);
  return withField(map, name, changedAt(below?.kind === 'map' ? below : derive({}, map), rest, change));
}

function unlike(node: Node): unknown {
  if (node.kind === 'map') return Object.fromEntries(node.fields.map((field) => [field.name, unlike(field)]));
  if (node.kind === 'list') return node.items.map(unlike);
  return node.type === 'boolean' ? !node.boolean : node.type === 'number' ? node.number! + 1 : `${node.text}x`;
}
