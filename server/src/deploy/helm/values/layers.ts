// The mappings of values that files, strings and `--set` give.
import type { Database } from '../../../project/database';
import { yamlDocuments } from '../../../project/documents';
import { textOf } from '../../../project/files';
import { derive, renamed, unknownValue, withChildren, withField } from '../../../text/derive';
import type { Node } from '../../../text/tree';
import { isSound, type YamlDocument } from '../../../text/yaml/document';
import { parseEmbedded } from '../../../text/yaml/embedded';
import { withFields } from '../../trees';
import type { Layer } from '../release/model';

const LARGEST_INDEX = 1000;
const assignments = new WeakMap<Node, { readonly steps: readonly (string | number)[]; readonly value: Node }>();

export function layersOfMapping(node: Node | undefined): Layer[] {
  return !node ? [] : [node.kind === 'map' && !node.get('sops') ? node : undefined];
}

export function layersOfDocuments(documents: readonly YamlDocument[]): Layer[] {
  return documents.flatMap((document) =>
    isSound(document) ? layersOfMapping(document.root?.isNull ? undefined : document.root) : [undefined],
  );
}

export function layersOfFile(db: Database, path: string | undefined): Layer[] {
  return path === undefined || textOf(db, path) === undefined
    ? [undefined]
    : layersOfDocuments(db.get(yamlDocuments, path));
}

export function layersOfText(node: Node | undefined, text = node?.text): Layer[] {
  return node?.kind === 'scalar' ? layersOfDocuments(parseEmbedded(node, text)) : layersOfMapping(node);
}

/** As `--set PATH=VALUE` does it. Unlike a mapping, this can change one item of a list. */
export function layerOfAssignment(path: Node, value: Node): Layer {
  const steps = [...path.text.matchAll(/\[(\d+)\]|((?:\\.|[^.[\\])+)/g)].map(([, index, key]) =>
    key === undefined ? Number(index) : key.replace(/\\(.)/g, '$1'),
  );
  const isTooLarge = steps.some((step) => typeof step === 'number' && step > LARGEST_INDEX);
  if (path.isUnknown || typeof steps[0] !== 'string' || isTooLarge) return undefined;
  const layer = derive({}, path);
  assignments.set(layer, { steps, value });
  return layer;
}

/** How `--set` types a text. */
export function typedAsSet(origin: Node, text: string): Node {
  if (origin.isUnknown) return unknownValue(origin, text);
  const typed = (word: string) => {
    if (/^(true|false|null)$/i.test(word)) return JSON.parse(word.toLowerCase()) as unknown;
    return /^(0|-?[1-9]\d{0,14})$/.test(word) ? Number(word) : word.replace(/\\(.)/g, '$1');
  };
  const items = /^\{(.*)\}$/s.exec(text)?.[1];
  return derive(items === undefined ? typed(text) : items.split(/(?<!\\),/).map(typed), origin);
}

/** Mappings merge at every depth, and anything else replaces. A null stays, since it removes the chart's default. */
export function mergedLayers(layers: readonly Layer[], origin: Node): Node {
  return layers.reduce<Node>(
    (below, layer) => {
      const assignment = layer && assignments.get(layer);
      if (assignment) return assigned(below, assignment.steps, assignment.value, layer);
      return layer ? mergedValues(below, layer) : below;
    },
    derive({}, origin),
  );
}

/** A mapping that both have takes its place from the stronger. */
export function mergedValues(below: Node | undefined, above: Node): Node {
  if (below?.kind !== 'map' || above.kind !== 'map') return above;
  const fields = above.fields.map((field) => mergedValues(below.field(field.name), field));
  return withFields(withChildren(above, below.children), fields);
}

function assigned(
  below: Node | undefined,
  [step, ...rest]: readonly (string | number)[],
  value: Node,
  path: Node,
): Node {
  if (step === undefined) return value;
  if (typeof step === 'string') {
    const map = below?.kind === 'map' ? below : derive({}, path);
    const inner = assigned(map.field(step), rest, value, path);
    const field = renamed(inner, step);
    if (field !== inner && field.source === path.source)
      Object.assign(field, { keyStart: path.start, keyEnd: path.end });
    return withField(map, step, field);
  }
  const list = below?.kind === 'list' ? below : derive([], path);
  const items = Array.from({ length: Math.max(list.items.length, step + 1) }, (_, i) =>
    i === step ? renamed(assigned(list.items[i], rest, value, path), undefined) : (list.items[i] ?? derive(null, path)),
  );
  return withChildren(list, items);
}
