// Copies a field of one object into fields of others.
import { labelOf } from '../../kubernetes/resource';
import { derive, unknownValue, withChildren } from '../../text/derive';
import { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { isSound } from '../../text/yaml/document';
import { asString, computed, itemsAt, mayBeCopied, textAt } from '../trees';
import type { Workbench } from './builder';
import { changeAtPath, isWrittenEmpty, valueAtPath } from './field-paths';
import { type BuiltObject, nameNodeOf, withRoot } from './object';
import { anyIdentityPicker, explainMiss, roughPickerOf } from './selector';

const DEFAULT_PATH = 'metadata.name';
const LONGEST_JOINED_VALUE = 2 ** 20;

export function applyReplacements(bench: Workbench, entries: readonly Node[]): void {
  for (const entry of entries) {
    const path = entry.get('path');
    for (const replacement of path ? replacementsAt(bench, path) : [entry]) replace(bench, replacement);
  }
}

/** A file holds one replacement or a list of them. */
function replacementsAt(bench: Workbench, path: Node): readonly Node[] {
  const documents = bench.documentsAt(path);
  if (documents?.every(isSound))
    return documents.flatMap(({ root }) => (root?.kind === 'map' ? root : (root?.items ?? [])));
  bench.doubt();
  return [];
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
    const written = itemsAt(target, 'fieldPaths');
    const paths = written.length > 0 ? written : [derive(DEFAULT_PATH, select.focus)];
    const writeAll = (object: BuiltObject) =>
      paths.reduce((result, path) => write(bench, result, path, value, target.get('options')), object);
    bench.change((object) =>
      picks(object) && !rejects.some((rejected) => rejected!(object)) ? writeAll(object) : object,
    );
  }
}

function sourceValue(bench: Workbench, replacement: Node): Node | undefined {
  const source = replacement.get('source');
  if (!source) return replacement.get('sourceValue');
  const object = sourceObject(bench, source);
  if (!object || object.doubt) return undefined;
  const path = source.get('fieldPath') ?? derive(DEFAULT_PATH, source.focus);
  const value = valueAtPath(object.root, path);
  if (!value && !path.isUnknown) {
    const message = `${labelOf(object.id)} has no value at ${show(path)} (is missing for replacement source).`;
    bench.report({ kind: 'no match', at: path, message });
  }
  const delimiter = textAt(source, 'options', 'delimiter');
  if (!value || !delimiter || value.kind !== 'scalar') return value && mayBeCopied(value) ? value : undefined;
  const part = value.text.split(delimiter)[source.at('options', 'index')?.number ?? 0];
  return part === undefined ? undefined : computed(part, value);
}

function sourceObject(bench: Workbench, source: Node): BuiltObject | undefined {
  const selector = withChildren(
    source,
    source.fields.filter(({ name }) => name !== 'fieldPath' && name !== 'options'),
  );
  const picks = anyIdentityPicker(selector);
  if (!picks) return undefined;
  const matches = bench.objects.filter(picks);
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) {
    const miss = explainMiss(selector, bench.objects);
    bench.reportAbsence({
      ...miss,
      kind: 'no match',
      message: `This replacement has no source (nothing selected by). ${miss.message}`,
    });
  } else {
    bench.report({
      kind: 'invalid',
      at: source,
      message: 'The source of a replacement must be one object, but several match (multiple matches for selector).',
      related: matches.slice(0, 2).map((match) => ({ at: nameNodeOf(match), message: 'A match' })),
    });
  }
  return undefined;
}

function write(bench: Workbench, object: BuiltObject, path: Node, value: Node, options: Node | undefined): BuiltObject {
  const creates = options?.get('create')?.boolean === true || isWrittenEmpty(object.root, path);
  const root = changeAtPath(object.root, path, creates, (old) => replaced(old, value, options));
  if (!root && !creates && !object.doubt && !path.isUnknown) {
    bench.report({
      kind: 'no match',
      at: path,
      message: `${labelOf(object.id)} has no field ${show(path)}; "create: true" in the options makes it (unable to find field in replacement target).`,
      related: [{ at: nameNodeOf(object), message: 'The target' }],
    });
  }
  return root ? withRoot(object, root) : object;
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
