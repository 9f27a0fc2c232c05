// The variables that one YAML file reads and sets. Kubespray's catalog and a project's own roles both rest on this.
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import { below, EACH, NO_SURROUNDINGS, readsIn, type Read, type Surroundings, type Use } from '../jinja/reads';
import { conditionIn, templateIn, type Template } from '../jinja/template';
import { argumentNames, roleParametersOf, taskOf, type Task } from '../playbooks/tasks';
import { oneOrMany, valuesWithin } from '../yaml';

export interface Definition {
  readonly name: string;
  /** Holds the name, perhaps within quotes. */
  readonly at: Span;
  /** A task sets it as it runs, so it is not meant for an inventory. */
  readonly isRunTime: boolean;
  readonly isLoopVariable?: boolean;
}

export interface Mentions {
  readonly templates: Template[];
  readonly reads: Read[];
  readonly definitions: Definition[];
  readonly tasks: Task[];
}

const TASK_LISTS = new Set(['tasks', 'pre_tasks', 'post_tasks', 'handlers', 'block', 'rescue', 'always']);
const CONDITIONS = new Set(['until', 'failed_when', 'changed_when']);
const LOOP_USES: ReadonlyMap<string, Use> = new Map([
  ['loop', 'list'],
  ['with_dict', 'map'],
]);

export const noMentions = (): Mentions => ({ templates: [], reads: [], definitions: [], tasks: [] });

/** Of a vars file, or the variables of an inventory. */
export function mentionsInVariables(fields: readonly Node[]): Mentions {
  const collector = new Collector();
  collector.variables(fields, NO_SURROUNDINGS);
  return collector.found;
}

/** Of a list of plays or tasks, or a role's meta/main.yml. */
export function mentionsInTasks(root: Node | undefined): Mentions {
  const collector = new Collector();
  for (const entry of root?.select('dependencies[]') ?? []) collector.entry(entry, NO_SURROUNDINGS, true);
  for (const item of root?.items ?? []) collector.entry(item, NO_SURROUNDINGS);
  for (const entry of root?.select('argument_specs.*.options.*') ?? []) collector.define(entry.name!, entry.key, false);
  return collector.found;
}

class Collector {
  readonly found = noMentions();

  /** A play, a task or the entry of a role. */
  entry(node: Node, outer: Surroundings, isRole = false): void {
    if (node.traits?.aliasOf) return;
    const task = isRole || node.field('hosts') ? undefined : taskOf(node);
    const locals = new Map(outer.locals);
    if (task?.loop) {
      const { loop, loopVariable } = task;
      const over = this.values(loop, outer, LOOP_USES.get(loop.name) ?? 'other').at(0);
      const isPlain = /^(loop|with_items|with_list)$/.test(loop.name) && loop.kind === 'scalar' && isWhole(over);
      locals.set(loopVariable, isPlain ? below(over, EACH) : undefined);
    }
    const tested = this.conditions(node.get('when'), { ...outer, locals });
    const around = { locals, guards: [...outer.guards, ...tested] };
    const parameters = new Set<Node>(isRole ? roleParametersOf(node) : []);
    for (const field of node.fields) {
      const { name } = field;
      if (name === 'when' || field === task?.loop) continue;
      if (TASK_LISTS.has(name) || name === 'roles')
        for (const item of field.items) this.entry(item, around, name === 'roles');
      else if (CONDITIONS.has(name)) this.conditions(field, around);
      else if (name === 'vars') for (const vars of oneOrMany(field)) this.variables(vars.fields, around);
      else if (parameters.has(field)) this.variables([field], around);
      else if (field === task?.args) this.module(task, around);
      else this.values(field, around);
    }
    for (const at of [...node.select('register'), ...node.select('vars_prompt[].name')]) this.define(at.text, at, true);
    for (const at of [...node.select('loop_control.loop_var'), ...node.select('loop_control.index_var')])
      this.found.definitions.push({ name: at.text, at, isRunTime: true, isLoopVariable: true });
  }

  private module(task: Task, around: Surroundings): void {
    const { module, args } = task;
    this.found.tasks.push(task);
    if (module === 'set_fact' || module === 'add_host') {
      const options = module === 'set_fact' ? /^cacheable$/ : /^(name|host(name)?|groups?)$/;
      for (const { name, at } of argumentNames(task)) if (!options.test(name)) this.define(name, at, true);
    }
    const bare = module === 'assert' ? args.get('that') : module === 'debug' ? args.get('var') : undefined;
    this.conditions(bare, around, module === 'assert' ? 'truth' : 'print');
    for (const value of bare ? args.fields : [args]) if (value !== bare) this.values(value, around);
  }

  variables(fields: readonly Node[], around: Surroundings): void {
    for (const field of fields) {
      this.define(field.name!, field.key, false);
      this.values(field, around);
    }
  }

  define(name: string, at: Span, isRunTime: boolean): void {
    this.found.definitions.push({ name, at, isRunTime });
  }

  private values(node: Node, around: Surroundings, use: Use = 'print'): Read[] {
    const useOf = (value: Node) => (value === node ? use : 'print');
    return [...valuesWithin(node)].flatMap((value) => this.read(templateIn(value), useOf(value), around));
  }

  /** Each condition of a list guards the next. */
  private conditions(node: Node | undefined, { locals, guards }: Surroundings, use: Use = 'truth'): Read[] {
    const reads: Read[] = [];
    for (const each of oneOrMany(node))
      reads.push(...this.read(conditionIn(each), use, { locals, guards: [...guards, ...reads] }));
    return reads;
  }

  private read(template: Template | undefined, use: Use, around: Surroundings): Read[] {
    const reads = readsIn(template, use, around);
    if (template) this.found.templates.push(template);
    for (const read of reads) this.found.reads.push(read);
    return reads;
  }
}

/** Whether a template gives just what this read does, or its default. */
function isWhole(read: Read | undefined): boolean {
  const whole = read?.template.expression;
  return (
    whole !== undefined && (read!.hasDefault && whole.kind === 'filter' ? whole.subject : whole) === read!.expression
  );
}
