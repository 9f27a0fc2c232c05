// The mappings of values that files, strings and `--set` give.
import type { Database } from '../../../project/database';
import { yamlDocuments } from '../../../project/documents';
import { textOf } from '../../../project/files';
import { derive, renamed, unknownValue, withChildren, withField } from '../../../text/derive';
import type { Node } from '../../../text/tree';
import { isSound, type YamlDocument } from '../../../text/yaml/document';
import { parseEmbedded } from '../../../text/yaml/embedded';
import { withFields } from '../../trees';
import type { Assignment, Layer } from '../release/model';

const MAX_INDEX = 1000;

/** Undefined if it is out of view. */
type Mapping = Node | undefined;

export function layersOfMapping(node: Node | undefined): Mapping[] {
  return !node ? [] : [node.kind === 'map' && !node.get('sops') ? node : undefined];
}

export function layersOfDocuments(documents: readonly YamlDocument[] | undefined): Mapping[] {
  if (!documents) return [undefined];
  return documents.flatMap((document) =>
    isSound(document) ? layersOfMapping(document.root?.isNull ? undefined : document.root) : [undefined],
  );
}

export function layersOfFile(db: Database, path: string | undefined): Mapping[] {
  return layersOfDocuments(path && textOf(db, path) !== undefined ? db.get(yamlDocuments, path) : undefined);
}

export function layersOfText(node: Node | undefined, text = node?.text): Mapping[] {
  return node?.kind === 'scalar' ? layersOfDocuments(parseEmbedded(node, text)) : layersOfMapping(node);
}

export function layerOfAssignment(path: Node, value: Node): Layer {
  const steps = [...path.text.matchAll(/\[(\d+)\]|((?:\\.|[^.[\\])+)/g)].map(([, index, key]) =>
    key === undefined ? Number(index) : key.replace(/\\(.)/g, '$1'),
  );
  const isTooLarge = steps.some((step) => typeof step === 'number' && step > MAX_INDEX);
  return path.isUnknown || typeof steps[0] !== 'string' || isTooLarge
    ? undefined
    : { kind: 'assignment', path, steps, value };
}

/** How `--set` types a text. */
export function typedAsSet(origin: Node): Node {
  const { text } = origin;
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
  let merged = derive({}, origin);
  for (const layer of layers) {
    if (layer) merged = layer.kind === 'assignment' ? assigned(merged, layer) : mergedValues(merged, layer);
  }
  return merged;
}

/** A mapping that both have takes its place from the stronger. */
export function mergedValues(below: Node | undefined, above: Node): Node {
  if (below?.kind !== 'map' || above.kind !== 'map') return above;
  const fields = above.fields.map((field) => mergedValues(below.field(field.name), field));
  return withFields(withChildren(above, below.children), fields);
}

function assigned(below: Node | undefined, assignment: Assignment, depth = 0): Node {
  const { path, steps, value } = assignment;
  const step = steps[depth];
  if (step === undefined) return value;
  if (typeof step === 'string') {
    const map = below?.kind === 'map' ? below : derive({}, path);
    const inner = assigned(map.field(step), assignment, depth + 1);
    const field = renamed(inner, step);
    if (field !== inner && field.source === path.source)
      Object.assign(field, { keyStart: path.start, keyEnd: path.end });
    return withField(map, step, field);
  }
  const list = below?.kind === 'list' ? below : derive([], path);
  const length = Math.max(list.items.length, step + 1);
  const items = Array.from({ length }, (_, i) => list.items[i] ?? derive(null, path));
  return withChildren(list, items.with(step, renamed(assigned(list.items[step], assignment, depth + 1), undefined)));
}
