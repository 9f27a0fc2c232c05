// JSON 6902 patches, with the leniency of Kustomize's implementation.
import { isDeepStrictEqual } from 'node:util';
import { derive, renamed, withChildren, withField, withoutField } from '../../text/derive';
import type { Span } from '../../text/source';
import { Node } from '../../text/tree';
import { counted, didYouMean, quote, show } from '../../text/wording';
import { LIMITS } from '../../util/limits';
import { closest } from '../../util/similar';
import { mayBeCopied } from '../trees';
import { PatchError } from './strategic-merge';

const OPERATIONS = ['add', 'remove', 'replace', 'move', 'copy', 'test'];

/** The patch, or the part of the object that it goes through, is not known well enough to follow. */
export class CannotFollow extends Error {}

/** A field whose key is written in an operation's `path`. */
class AddedField extends Node {
  constructor(
    value: Node,
    name: string,
    private readonly writtenAt: Node,
  ) {
    super(value.kind, value.style, value.source, value.start, value.end, value.text);
    Object.assign(this, { name, parent: value.parent, children: value.children, traits: value.traits });
  }

  override get key(): Span {
    return this.writtenAt;
  }
}

export function applyJsonPatch(root: Node, operations: readonly Node[]): Node {
  return operations.reduce(applyOperation, root);
}

function applyOperation(root: Node, operation: Node): Node {
  const [op, path] = [required(operation, 'op'), required(operation, 'path')];
  const value = operation.field('value') ?? derive(null, operation.focus);
  switch (op.text) {
    case 'add':
    case 'replace':
      return put(root, path, value, op.text === 'add');
    case 'remove':
      return remove(root, path);
    case 'move':
    case 'copy': {
      const from = required(operation, 'from');
      const moved = valueAt(root, from) ?? derive(null, from);
      if (!mayBeCopied(moved)) throw new CannotFollow();
      return put(op.text === 'move' ? remove(root, from) : root, path, moved, true);
    }
    case 'test': {
      const found = valueAt(root, path);
      if (found?.holdsUnknown || value.holdsUnknown || isDeepStrictEqual(found?.toJSON() ?? null, value.toJSON()))
        return root;
      throw new PatchError(path, `The object has another value at ${show(path)} (test failed).`);
    }
    default:
      throw new PatchError(op, `"op" takes one of ${OPERATIONS.join(', ')}, not ${show(op)} (Unexpected kind).`);
  }
}

function required(operation: Node, name: string): Node {
  const field = operation.get(name);
  if (operation.isUnknown || field?.isUnknown) throw new CannotFollow();
  if (field?.kind !== 'scalar') throw new PatchError(operation, `This operation has no "${name}".`);
  return field;
}

function put(root: Node, path: Node, value: Node, isAddition: boolean): Node {
  if (path.text === '' && !isAddition) return renamed(value, undefined);
  return changeParent(root, path, (parent, step) => {
    if (parent.kind === 'map') return withField(parent, step, new AddedField(value, step, path));
    const index = isAddition && step === '-' ? parent.items.length : indexIn(parent, step, path, isAddition ? 1 : 0);
    return withChildren(parent, parent.items.toSpliced(index, isAddition ? 0 : 1, renamed(value, undefined)));
  });
}

function remove(root: Node, path: Node): Node {
  return changeParent(root, path, (parent, step) => {
    if (parent.kind === 'list') return withChildren(parent, parent.items.toSpliced(indexIn(parent, step, path), 1));
    if (!parent.field(step)) throw missing(parent, step, path, 'Unable to remove nonexistent key');
    return withoutField(parent, step);
  });
}

function valueAt(root: Node, path: Node): Node | undefined {
  let found: Node | undefined;
  if (path.text === '') return root;
  changeParent(root, path, (parent, step) => {
    found = parent.kind === 'map' ? parent.field(step) : parent.items[indexIn(parent, step, path)];
    return parent;
  });
  return found;
}

function changeParent(root: Node, path: Node, change: (parent: Node, step: string) => Node): Node {
  const steps = path.text
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  if (steps.length === 0)
    throw new PatchError(path, `A path starts with "/", and ${show(path)} does not (doc is missing path).`);
  if (steps.length > LIMITS.nesting) throw new CannotFollow();
  const descend = (node: Node, depth: number): Node => {
    const step = steps[depth]!;
    if (node.isUnknown) throw new CannotFollow();
    if (node.kind === 'scalar') throw missing(node, step, path);
    if (depth === steps.length - 1) return change(node, step);
    if (node.kind === 'list') {
      const index = indexIn(node, step, path);
      return withChildren(node, node.items.with(index, descend(node.items[index]!, depth + 1)));
    }
    // Kustomize keeps its own notes in the annotations, so during a build every object has some.
    const child =
      node.get(step) ??
      (depth === 1 && steps[0] === 'metadata' && step === 'annotations' ? derive({}, path) : undefined);
    if (!child) throw missing(node, step, path);
    return withField(node, step, descend(child, depth + 1));
  };
  return descend(root, 0);
}

/** A negative index counts from the end. `extra` is 1 where an item may also go after the last. */
function indexIn(list: Node, step: string, path: Node, extra = 0): number {
  const length = list.items.length + extra;
  const index = /^-?\d+$/.test(step) ? Number(step) : NaN;
  if (index >= -length && index < length) return index < 0 ? index + length : index;
  const fact = `The list ${quote(list.name ?? '')} has ${counted(list.items.length, 'item')}`;
  throw new PatchError(path, `${fact}, so ${quote(step)} is no index of it (invalid index).`);
}

function missing(parent: Node, step: string, path: Node, phrase = 'doc is missing path'): Error {
  if (parent.hasUnknownKey) return new CannotFollow();
  const names = parent.fields.map(({ name }) => name);
  const holder = parent.name === undefined ? 'There is' : `${quote(parent.name)} has`;
  return new PatchError(path, `${holder} no field ${quote(step)} (${phrase}).${didYouMean(closest(step, names))}`);
}
