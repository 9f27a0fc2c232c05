// Copies a field of one object into fields of others.
import { labelOf } from '../../kubernetes/resource';
import { derive, unknownValue } from '../../text/derive';
import type { Node } from '../../text/tree';
import { show } from '../../text/wording';
import { itemsAt, keepChildren, mayBeCopied, plainScalar, soundRootsOf, textAt } from '../trees';
import type { Builder } from './builder';
import { changeAtPath, isWrittenEmpty, valueAtPath } from './field-paths';
import { type BuiltObject, nameNodeOf, withRoot } from './object';
import { asString, computed } from './scalars';
import { anyIdentityPicker, explainMiss, approximatePickerOf } from './selector';

const DEFAULT_PATH = 'metadata.name';
const MAX_JOINED_LENGTH = 2 ** 20;

/** An entry is a replacement, or names a file that holds one or a list of them. */
export function applyReplacementEntry(builder: Builder, entry: Node): void {
  const path = entry.get('path');
  if (!path) return replace(builder, entry);
  const roots = soundRootsOf(builder.documentsAt(path));
  if (!roots) return builder.doubt();
  for (const replacement of roots.flatMap((root) => (root.kind === 'map' ? root : root.items)))
    replace(builder, replacement);
}

function replace(builder: Builder, replacement: Node): void {
  const value = sourceValue(builder, replacement) ?? unknownValue(replacement.focus);
  for (const target of itemsAt(replacement, 'targets')) {
    const select = target.get('select');
    const picks = select && anyIdentityPicker(select);
    const rejects = itemsAt(target, 'reject').map(anyIdentityPicker);
    if (!picks || rejects.includes(undefined)) {
      builder.doubt(approximatePickerOf(select));
      continue;
    }
    const written = itemsAt(target, 'fieldPaths');
    const paths = written.length > 0 ? written : [derive(DEFAULT_PATH, select.focus)];
    const writeAll = (object: BuiltObject) =>
      paths.reduce((result, path) => write(builder, result, path, value, target.get('options')), object);
    builder.change((object) =>
      picks(object) && !rejects.some((rejected) => rejected!(object)) ? writeAll(object) : object,
    );
  }
}

function sourceValue(builder: Builder, replacement: Node): Node | undefined {
  const source = replacement.get('source');
  if (!source) return replacement.get('sourceValue');
  const object = sourceObject(builder, source);
  if (!object || object.doubt) return undefined;
  const path = source.get('fieldPath') ?? derive(DEFAULT_PATH, source.focus);
  const value = valueAtPath(object.root, path);
  if (!value && !path.isUnknown) {
    const message = `${labelOf(object.id)} has no value at ${show(path)} (is missing for replacement source).`;
    builder.report('no match', path, message);
  }
  const delimiter = textAt(source, 'options', 'delimiter');
  if (!value || !delimiter || value.kind !== 'scalar') return value && mayBeCopied(value) ? value : undefined;
  const part = value.text.split(delimiter)[source.at('options', 'index')?.number ?? 0];
  return part === undefined ? undefined : computed(part, value);
}

function sourceObject(builder: Builder, source: Node): BuiltObject | undefined {
  const selector = keepChildren(source, ({ name }) => name !== 'fieldPath' && name !== 'options');
  const picks = anyIdentityPicker(selector);
  if (!picks) return undefined;
  const matches = builder.objects.filter(picks);
  if (matches.length === 1) return matches[0];
  if (matches.length === 0) {
    const { at, message, ...details } = explainMiss(selector, builder.objects);
    builder.reportNoMatch(at, `This replacement has no source (nothing selected by). ${message}`, details);
  } else {
    const message =
      'The source of a replacement must be one object, but several match (multiple matches for selector).';
    const related = matches.slice(0, 2).map((match) => ({ at: nameNodeOf(match), message: 'A match' }));
    builder.report('invalid', source, message, { related });
  }
  return undefined;
}

function write(builder: Builder, object: BuiltObject, path: Node, value: Node, options?: Node): BuiltObject {
  const creates = options?.get('create')?.boolean === true || isWrittenEmpty(object.root, path);
  const root = changeAtPath(object.root, path, creates, (old) => replaced(old, value, options));
  if (!root && !creates && !object.doubt && !path.isUnknown) {
    const message = `${labelOf(object.id)} has no field ${show(path)}; "create: true" in the options makes it (unable to find field in replacement target).`;
    builder.report('no match', path, message, { related: [{ at: nameNodeOf(object), message: 'The target' }] });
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
    return text.length > MAX_JOINED_LENGTH ? unknownValue(value) : computed(text, value, old);
  }
  if (value.isUnknown) return value;
  // The source's place is right for a finding, but a fix there would change the source too.
  const copy = Object.assign(plainScalar(value.text, value), { parent: value.parent });
  return old?.type === 'string' || old?.isUnknown || value.text === '' ? asString(copy) : copy;
}
