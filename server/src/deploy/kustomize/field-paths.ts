// The paths of replacements, such as `spec.containers.[name=web].env.0.value`.
import { derive, renamed, unknownValue, withChildren, withField } from '../../text/derive';
import type { Node } from '../../text/tree';
import { LIMITS } from '../../util/limits';
import { changeChildren, textAt } from '../trees';
import { patternOf } from './selector';

const ITEM_WITH_FIELD = /^\[([^=]*)=(.*)\]$/s;
const INDEX = /^\d+$/;

/** Tells whether an item's field is what a step such as `[name=web]` asks for. */
type Comparison = (wanted: string) => (text: string) => boolean;

const exactly: Comparison = (wanted) => (text) => text === wanted;

/** In a target, the wanted value is a pattern that may match anywhere. */
const anywhere: Comparison = (wanted) =>
  /^[\w-]*$/.test(wanted) ? (text) => text.includes(wanted) : (patternOf(`.*(?:${wanted}).*`) ?? (() => false));

/** A path that leads into an unknown value gives that value. */
export function valueAtPath(root: Node, path: Node): Node | undefined {
  return stepsOf(path).reduce<Node | undefined>(
    (node, step) => (!node || node.isUnknown ? node : childrenAt(node, step, exactly)[0]),
    root,
  );
}

/** Whether the field is there without a value, which is enough for a target. */
export function isWrittenEmpty(root: Node, path: Node): boolean {
  const found = stepsOf(path).reduce<Node | undefined>(
    (node, step) => node && (node.field(step) ?? childrenAt(node, step, anywhere)[0]),
    root,
  );
  return found?.isNull === true;
}

/** Undefined if the path leads nowhere. */
export function changeAtPath(
  root: Node,
  path: Node,
  creates: boolean,
  change: (old: Node | undefined) => Node,
): Node | undefined {
  const steps = stepsOf(path);
  if (steps.length === 0 || steps.length > LIMITS.nesting) return root;
  let isReached = false;
  const descend = (node: Node | undefined, depth: number): Node => {
    const step = steps[depth];
    isReached ||= step === undefined || node?.kind === 'scalar';
    if (step === undefined) return change(node);
    // A path may lead on into YAML or JSON within a string.
    if (node?.kind === 'scalar') return unknownValue(node);
    const parent = node ?? derive(step.startsWith('[') || INDEX.test(step) ? [] : {}, path);
    const found = childrenAt(parent, step, anywhere);
    if (parent.kind === 'map')
      return found[0] || creates ? withField(parent, step, descend(found[0], depth + 1)) : parent;
    const changed = (item: Node | undefined) => renamed(descend(item, depth + 1), undefined);
    if (found.length === 0 && creates && step !== '*')
      return withChildren(parent, [...parent.items, changed(newItemFor(step, path))]);
    return changeChildren(parent, (item) => (found.includes(item) ? changed(item) : item));
  };
  const result = descend(root, 0);
  return isReached ? result : undefined;
}

/** Split at dots, except escaped ones and those in brackets. `[a.b]` is a key, and `[name=a]` an item. */
function stepsOf({ text }: Node): string[] {
  const steps = text.match(/\[[^\]]*\]?|(?:\\\.|[^.])+/g) ?? [];
  return steps.map((step) =>
    step.startsWith('[') && !step.includes('=') ? step.slice(1, -1) : step.replaceAll('\\.', '.'),
  );
}

function childrenAt(node: Node, step: string, comparison: Comparison): readonly Node[] {
  if (node.kind === 'map') return node.get(step) ? [node.get(step)!] : [];
  if (step === '*') return node.items;
  if (INDEX.test(step)) return node.items.slice(Number(step), Number(step) + 1);
  const [, key, wanted] = ITEM_WITH_FIELD.exec(step) ?? [];
  if (wanted === undefined) return [];
  const matches = comparison(wanted);
  return node.items.filter((item) => matches(key ? textAt(item, key) : item.text));
}

function newItemFor(step: string, path: Node): Node | undefined {
  const [, key, value] = ITEM_WITH_FIELD.exec(step) ?? [];
  return key ? derive({ [key]: value }, path) : undefined;
}
