// Renders a release again with one key changed, to learn whether the chart reads it.
import { mergedValues } from '../../deploy/helm/release/layers';
import { dataForHelm, renderingFor, withoutRandomText } from '../../deploy/helm/render';
import { valueAt, withDefaults } from '../../deploy/helm/values/given';
import type { Database } from '../../project/database';
import { derive, withField, withoutField } from '../../text/derive';
import type { Node } from '../../text/tree';
import type { UndeclaredKey } from './undeclared-keys';

interface Trial {
  /** Whether the value would change the objects if it stood at this path. */
  worksAt(path: readonly string[]): boolean;
}

/** Undefined unless helm shows that the key changes nothing. */
export function trialOf(db: Database, { subject, field, path }: UndeclaredKey): Trial | undefined {
  const { chart, values } = subject;
  const outputWith = (tried: Node) => {
    const rendering = renderingFor(db, subject, dataForHelm(tried));
    const isRendered = rendering && rendering.error === undefined && rendering.obstacle === undefined;
    return isRendered ? withoutRandomText(rendering.output) : undefined;
  };
  // A key changes nothing either while its feature is off.
  const merged = withDefaults(chart, values);
  const switches = path.map((_, i) => valueAt(merged, [...path.slice(0, i + 1), 'enabled']));
  if (switches.some((each) => each?.isUnknown || each?.boolean === false)) return undefined;

  const actual = outputWith(values);
  const without = changedAt(values, path, (map) => withoutField(map, field.name));
  if (actual === undefined || outputWith(without) !== actual) return undefined;
  // It may repeat what the template falls back on.
  const other = changedAt(values, path, (map) => withField(map, field.name, derive(unlike(field), field)));
  if (outputWith(other) !== actual) return undefined;
  return {
    worksAt(target) {
      const [above, name] = [target.slice(0, -1), target.at(-1)!];
      const moved = changedAt(without, above, (map) => withField(map, name, mergedValues(map.get(name), field)));
      return (outputWith(moved) ?? actual) !== actual;
    },
  };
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
