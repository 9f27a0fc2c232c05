// What Kubespray's `assert` and `fail` tasks demand of single variables.
import type { Node } from '../../../text/tree';
import { readsIn } from '../../jinja/reads';
import { conditionIn } from '../../jinja/template';
import { oneOrMany, treeOf, valuesWithin } from '../../yaml';

export type Demand =
  | { readonly name: string; readonly kind: 'one of'; readonly values: (string | number)[] }
  | { readonly name: string; readonly kind: 'absent' | 'boolean' | 'filled' }
  /** The task reads it, perhaps only in its condition. */
  | { readonly name: string; readonly kind: 'read' };

const SUBJECT_AND_TEST = /^([\w.]+)\s*(?:\|\s*d\([^)]*\)\s*)?(.*)$/;

export function demandsIn(root: Node | undefined): Demand[] {
  if (!root) return [];
  const tasks = [...valuesWithin(root)].filter((task) => moduleOf(task, 'assert') ?? moduleOf(task, 'fail'));
  return tasks.flatMap((task) => [
    ...assertionsOf(task).flatMap((assertion) => demandsOf(assertion, task)),
    ...namesReadBy(task).map((name): Demand => ({ name, kind: 'read' })),
  ]);
}

function namesReadBy(task: Node): string[] {
  const conditions = [task.get('when'), moduleOf(task, 'assert')?.get('that')].flatMap(oneOrMany);
  return conditions.flatMap((node) => readsIn(conditionIn(node))).map(({ name }) => name);
}

/** A `fail` with one simple condition asserts its opposite. */
function assertionsOf(task: Node): string[] {
  const failures = moduleOf(task, 'fail') ? textsOf(task.get('when')) : [];
  return failures.length === 1 ? [oppositeOf(failures[0]!)] : textsOf(moduleOf(task, 'assert')?.get('that'));
}

function oppositeOf(condition: string): string {
  if (/^\w+ not in .*$/.test(condition)) return condition.replace(' not in ', ' in ');
  if (/^\w+ is defined$/.test(condition)) return condition.replace(' is ', ' is not ');
  const needed = /^([\w.]+) is not defined or not \1$/.exec(condition)?.[1];
  return needed === undefined ? '' : `${needed} | length > 0`;
}

function demandsOf(assertion: string, task: Node): Demand[] {
  const [, name = '', test = ''] = SUBJECT_AND_TEST.exec(assertion) ?? [];
  const values = allowedValues(name, test, task);
  if (values) return [{ name, kind: 'one of', values }];
  if (test === 'is not defined') return [{ name, kind: 'absent' }];
  const names = name === 'item.value' ? task.select('with_items[].name').map(({ text }) => text) : [name];
  if (/^\|\s*type_debug == 'bool'$/.test(test)) return names.map((each) => ({ name: each, kind: 'boolean' }));
  const isConditional = moduleOf(task, 'assert') !== undefined && task.get('when') !== undefined;
  if (test === '| length > 0' && !isConditional) return names.map((each) => ({ name: each, kind: 'filled' }));
  return task.select('vars.removed_vars[]').map(({ text }) => ({ name: text, kind: 'absent' }));
}

function allowedValues(name: string, test: string, task: Node): (string | number)[] | undefined {
  const list = /^in (\[[^\]]*\])$/.exec(test)?.[1];
  if (list !== undefined) return treeOf('', list)?.items.flatMap((item) => item.string ?? item.number ?? []);
  const word = /^== '(\w+)'$/.exec(test)?.[1];
  const isSkippedWhenEmpty = textsOf(task.get('when')).includes(name);
  return word !== undefined && isSkippedWhenEmpty ? [word, ''] : undefined;
}

function moduleOf(task: Node, name: string): Node | undefined {
  return task.get(name) ?? task.get(`ansible.builtin.${name}`);
}

function textsOf(node: Node | undefined): string[] {
  return oneOrMany(node).map(({ text }) => text.trim());
}
