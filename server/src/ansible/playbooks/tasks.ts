// The parts of a task.
import type { Span } from '../../text/source';
import type { Field, Node } from '../../text/tree';
import { rememberEach } from '../../util/memo';
import { layerOf, OPAQUE, type Layer } from '../variables/precedence';
import { oneOrMany } from '../yaml';

const KEYWORD =
  /^(with_\w+|become\w*|name|args|any_errors_fatal|async|changed_when|check_mode|collections|connection|debugger|delay|delegate_(facts|to)|diff|environment|failed_when|ignore_(errors|unreachable)|listen|loop|loop_control|module_defaults|no_log|notify|poll|port|register|remote_user|retries|run_once|tags|throttle|timeout|until|vars|when|sudo\w*)$/;
const TEMPLATED_KEYWORD = /^(args|environment|delegate_to|become_user)$/;
const ACTION = /^(local_)?action$/;
const BUILT_IN = /^ansible\.(builtin|legacy)\./;

export interface Task {
  /** Without `ansible.builtin`. A block counts as the module `block`. */
  readonly module: string;
  readonly args: Field;
  /** Arguments that are written as one string, such as `src=a dest=b`. */
  readonly freeForm: string;
  readonly hasTemplates: boolean;
  /** Those that Ansible works out before it runs the module. */
  readonly templatedKeywords: readonly Field[];
  readonly loop: Field | undefined;
  readonly loopVariable: string;
}

export const taskOf = rememberEach((node: Node): Task | undefined => {
  const args = node.field('block') ?? node.fields.find(({ name }) => !KEYWORD.test(name));
  if (!args) return undefined;
  const [module, freeForm] = ACTION.test(args.name) ? actionIn(args) : [args.name, args.text];
  return {
    module: module.replace(BUILT_IN, ''),
    args,
    freeForm,
    hasTemplates: args.name !== 'block' && args.holdsUnknown,
    templatedKeywords: node.fields.filter((field) => TEMPLATED_KEYWORD.test(field.name) && field.holdsUnknown),
    loop: node.fields.find(({ name }) => name === 'loop' || name.startsWith('with_')),
    loopVariable: node.at('loop_control', 'loop_var')?.text ?? 'item',
  };
});

/** The keyword `action` has the module's name as its first word. */
function actionIn(action: Node): [module: string, freeForm: string] {
  const [, module = '', freeForm = ''] = /^(\S*)\s*([^]*)/.exec((action.get('module') ?? action).text)!;
  return [module, freeForm];
}

/** The arguments that a task names, in any form, each with a span that holds its name. */
export function argumentNames({ args, freeForm }: Task): { name: string; at: Span }[] {
  const fields = [...args.fields, ...(args.parent?.get('args')?.fields ?? [])];
  return [
    ...fields.flatMap(({ name, key }) => (name === 'module' && ACTION.test(args.name) ? [] : { name, at: key })),
    ...(freeForm.match(/(?<=^|\s)\w+(?==[^=])/g) ?? []).map((name) => ({ name, at: args })),
  ];
}

/** Whether a template supplies the name of an argument. */
export function hasComputedNames(task: Task): boolean {
  const isInFreeForm = /(^|\s)\w*\*[\w*]*=/.test(task.freeForm.replace(/\{[{%][^]*?[%}]\}/g, '*'));
  return (
    isInFreeForm ||
    task.args.parent?.get('args')?.isUnknown ||
    argumentNames(task).some(({ name }) => name.includes('{{'))
  );
}

/** The text of an argument, in a mapping or in the form `name=value`. */
export function argumentOf({ args, freeForm }: Task, name: string): string | undefined {
  const field = args.get(name) ?? args.parent?.at('args', name);
  if (field || !freeForm.includes(`${name}=`)) return field?.text;
  const written = new RegExp(String.raw`(?:^|\s)${name}=(["']?)((?:\{\{.*?\}\}|\S)+?)\1(?=\s|$)`);
  return written.exec(freeForm)?.[2];
}

/** The file of an include, which may stand by itself. */
export function fileOf(task: Task): string | undefined {
  return argumentOf(task, 'file') ?? /^(?:\{\{.*?\}\}|[^\s=])+(?=\s|$)/.exec(task.freeForm)?.[0];
}

/** The variables that an entry of `roles` or `dependencies` sets beside its keywords. */
export function roleParametersOf(entry: Node): Field[] {
  return entry.fields.filter(({ name }) => !KEYWORD.test(name) && !/^(role|src|scm|version)$/.test(name));
}

export const nameOfRole = (entry: Node): string | undefined =>
  (entry.kind === 'scalar' ? entry : (entry.get('role') ?? entry.get('name')))?.text;

/** The `vars` of a play, a block, a task or the entry of a role. */
export function varsOf(node: Node): Layer[] {
  return oneOrMany(node.get('vars')).map((vars) => (vars.isUnknown ? OPAQUE : layerOf(vars.fields)));
}
