// Copies a field of one object into fields of others.
import { derive, renamed, unknownValue, withChildren, withField } from '../../text/derive';
import { LIMITS } from '../../text/limits';
import { Node } from '../../text/tree';
import { isSound } from '../../text/yaml/document';
import { show } from '../../text/wording';
import { labelOf, nameNodeOf, withRoot, type BuiltObject } from './object';
import { anyIdentityPicker, explainMiss, patternOf, roughPickerOf } from './selector';
import { asString, computed, itemsAt, mayBeCopied, textAt } from './trees';
import type { Workbench } from './workbench';

const LONGEST_JOINED_VALUE = 2 ** 20;

export function applyReplacements(bench: Workbench, entries: readonly Node[]): void {
  for (const entry of entries) {
    const path = entry.get('path');
    const documents = path && bench.documentsAt(path);
    if (!path) replace(bench, entry);
    else if (!documents?.every(isSound)) bench.doubt();
    else for (const { root } of documents) for (const each of root?.kind === 'map' ? [root] : (root?.items ?? [])) replace(bench, each);
  }
}

function replace(bench: Workbench, replacement: Node): void {
  const value = sourceValue(bench, replacement) ?? unknownValue(replacement.focus);
  for (const target of itemsAt(replacement, 'targets')) {
    const select = target.get('select');
    const picks = select && anyIdentityPicker(select);
    const rejects = itemsAt(target, 'reject').map(anyIdentityPicker);
    if (!picks || rejects.includes(undefined)) {
      bench.doubt(roughPickerOf(select));
      continue;
    }
    const paths = itemsAt(target, 'fieldPaths');
    const writeAll = (object: BuiltObject) =>
      (paths.length > 0 ? paths : [derive('metadata.name', select.focus)]).reduce((result, path) => write(bench, result, path, value, target.get('options')), object);
    bench.change((object) => (picks(object) && !rejects.some((rejected) => rejected!(object)) ? writeAll(object) : object));
  }
}

function sourceValue(bench: Workbench, replacement: Node): Node | undefined {
  const source = replacement.get('source');
  if (!source) return replacement.get('sourceValue');
  const selector = withChildren(source, source.fields.filter(({ name }) => name !== 'fieldPath' && name !== 'options'));
  const picks = anyIdentityPicker(selector);
  const [object, another] = picks ? bench.objects.filter(picks) : [];
  if (picks && !object) {
    const miss = explainMiss(selector, bench.objects);
    bench.reportAbsence({ ...miss, kind: 'no match', message: `This replacement has no source (nothing selected by). ${miss.message}` });
  }
  if (object && another) {
    const related = [object, another].map((each) => ({ at: nameNodeOf(each), message: 'A match' }));
    bench.report({ kind: 'invalid', at: source, related, message: 'The source of a replacement must be one object, but several match (multiple matches for selector).' });
  }
  if (!object || another || object.doubt) return undefined;
  const path = source.get('fieldPath') ?? derive('metadata.name', source.focus);
  const value = stepsOf(path.text).reduce<Node | undefined>((node, step) => (node?.isUnknown ? node : node && childrenAt(node, step, true)[0]), object.root);
  if (!value && !path.isUnknown) {
    bench.report({ kind: 'no match', at: path, message: `${labelOf(object.id)} has no value at ${show(path)} (is missing for replacement source).` });
  }
  const delimiter = textAt(source, 'options', 'delimiter');
  if (!value || !delimiter || value.kind !== 'scalar') return value && mayBeCopied(value) ? value : undefined;
  const part = value.text.split(delimiter)[source.at('options', 'index')?.number ?? 0];
  return part === undefined ? undefined : computed(part, value);
}

/** Split at dots, except escaped ones and those in brackets. `[a.b]` is a key, and `[name=a]` an item. */
function stepsOf(path: string): string[] {
  const steps = path.match(/\[[^\]]*\]?|(?:\\\.|[^.])+/g) ?? [];
  return steps.map((step) => (step.startsWith('[') && !step.includes('=') ? step.slice(1, -1) : step.replaceAll('\\.', '.')));
}

function childrenAt(node: Node, step: string, isExact: boolean): readonly Node[] {
  if (node.kind === 'map') return node.get(step) ? [node.get(step)!] : [];
  if (step === '*') return node.items;
  const [, key, wanted] = /^\[([^=]*)=(.*)\]$/s.exec(step) ?? [];
  if (wanted === undefined) return /^\d+$/.test(step) ? node.items.slice(Number(step), Number(step) + 1) : [];
  // In a target, the value is a pattern that may match anywhere.
  const matches = isExact ? (text: string) => text === wanted : /^[\w-]*$/.test(wanted) ? (text: string) => text.includes(wanted) : patternOf(`.*(?:${wanted}).*`);
  return node.items.filter((item) => matches?.(key ? textAt(item, key) : item.text));
}

function write(bench: Workbench, object: BuiltObject, path: Node, value: Node, options: Node | undefined): BuiltObject {
  const steps = stepsOf(path.text);
  const creates = options?.get('create')?.boolean === true;
  let isWritten = false;
  const descend = (node: Node | undefined, depth: number): Node => {
    const step = steps[depth];
    if (step === undefined || node?.kind === 'scalar') {
      isWritten = true;
      // A path may lead on into YAML or JSON within a string.
      return step === undefined ? replaced(node, value, options) : unknownValue(node!);
    }
    const parent = node ?? derive(/^(\[|\d+$)/.test(step) ? [] : {}, path);
    const found = childrenAt(parent, step, false);
    if (parent.kind === 'map') return found[0] || creates ? withField(parent, step, descend(found[0], depth + 1)) : parent;
    const changeItem = (item: Node) => (found.includes(item) ? renamed(descend(item, depth + 1), undefined) : item);
    if (found.length > 0 || !creates || step === '*') return withChildren(parent, parent.items.map(changeItem));
    const [, key, wanted] = /^\[([^=]+)=(.*)\]$/s.exec(step) ?? [];
    return withChildren(parent, [...parent.items, renamed(descend(key ? derive({ [key]: wanted }, path) : undefined, depth + 1), undefined)]);
  };
  if (steps.length === 0 || steps.length > LIMITS.nesting) return object;
  const root = descend(object.root, 0);
  if (isWritten) return withRoot(object, root);
  if (!object.doubt && !path.isUnknown && !creates) {
    const message = `${labelOf(object.id)} has no field ${show(path)}; "create: true" in the options makes it (unable to find field in replacement target).`;
    const isWrittenEmpty = steps.reduce<Node | undefined>((node, step) => node && (node.field(step) ?? childrenAt(node, step, false)[0]), object.root) !== undefined;
    if (isWrittenEmpty) return write(bench, object, path, value, derive({ create: true }, path));
    bench.report({ kind: 'no match', at: path, message, related: [{ at: nameNodeOf(object), message: 'The target' }] });
  }
  return object;
}

/** A scalar takes the source's text and keeps its own type. */
function replaced(old: Node | undefined, value: Node, options: Node | undefined): Node {
  if (value.kind !== 'scalar' || (old && old.kind !== 'scalar')) return value;
  const delimiter = textAt(options, 'delimiter');
  if (delimiter) {
    const parts = (old?.text ?? '').split(delimiter);
    const index = options?.get('index')?.number ?? 0;
    const text = (index < 0 ? [value.text, ...parts] : parts.toSpliced(index, 1, value.text)).join(delimiter);
    return text.length > LONGEST_JOINED_VALUE ? unknownValue(value) : computed(text, value, old);
  }
  if (value.isUnknown) return value;
  // The source's place is right for a finding, but a fix there would change the source too.
  const copy = new Node('scalar', 'plain', value.source, value.start, value.end, value.text);
  Object.assign(copy, { parent: value.parent, traits: { derived: true } });
  return old?.type === 'string' || old?.isUnknown || value.text === '' ? asString(copy) : copy;
}
