// Goes through one play for one host, and notes what its tasks would fail on.
import { folderOf } from '../../project/paths';
import type { Node } from '../../text/tree';
import { render, valueOfNode } from '../jinja/render';
import { templateFile } from '../jinja/template';
import { faultsWithin, known, nodeOf, UNKNOWN_VALUE, type Lazy, type Value } from '../jinja/values';
import { effectiveFields, find, layerOf, OPAQUE, type Layer } from '../variables/precedence';
import { ansibleYaml, oneOrMany } from '../yaml';
import { layerAt } from './host-layers';
import { EMPTY_SCOPE } from './host-state';
import { itemsOf, loopFaults } from './loops';
import { PlayContext, runsForCertain, type Place, type TaskFault } from './play-context';
import { filesLike, findRole, roleFiles, type Role } from './roles';
import {
  argumentNames,
  argumentOf,
  fileOf,
  hasComputedNames,
  nameOfRole,
  roleParametersOf,
  taskOf,
  varsOf,
  type Task,
} from './tasks';

/** Loops over includes multiply. */
const MAX_STEPS = 20_000;

export interface PlayOutcome {
  readonly faults: readonly TaskFault[];
  /** From `vars` and `vars_files`. */
  readonly playVars: readonly Layer[];
  /** The defaults of the play's roles, which the inventory outranks. */
  readonly defaults: readonly Layer[];
  /** The variables of the play and its roles, which outrank the inventory. */
  readonly vars: readonly Layer[];
  readonly varsFiles: readonly string[];
  /** The files of the tasks that the play comes to. */
  readonly taskFiles: ReadonlySet<string>;
  readonly unseenRoles: ReadonlySet<string>;
}

export class PlayWalker extends PlayContext {
  private readonly taskFiles = new Set<string>();
  private readonly varsFiles: string[] = [];
  private readonly rolesRun = new Set<Role>();
  private readonly rolePlaces = new Map<Role, Place>();
  private readonly notified = new Set<string>();
  private steps = 0;

  /** `importVars` are those of the imports that lead to the play. */
  walk(play: Node, importVars: readonly Layer[], isReached: boolean): PlayOutcome {
    const scope = { ...EMPTY_SCOPE, vars: importVars };
    const place: Place = { ...scope, role: undefined, isReached: isReached && runsForCertain(play), including: [] };
    this.loadVariables(play, place);
    this.tasks(play.select('pre_tasks[]'), place);
    for (const entry of play.select('roles[]')) this.roleEntry(entry, place);
    this.tasks([...play.select('tasks[]'), ...play.select('post_tasks[]')], place);
    const factsOfTasks = new Set(this.host.facts.keys());
    this.handlers(play.select('handlers[]'), place);
    for (const [role, within] of this.rolePlaces)
      for (const path of roleFiles(this.db, role.folder, 'handlers'))
        this.handlers(this.db.get(ansibleYaml, path).items, within);
    for (const fault of this.host.shapes.faults) this.faults.push({ fault });
    const { playVars, shared, varsFiles, taskFiles, host } = this;
    // An imported role gives its variables to earlier tasks too, and handlers may be flushed before any task.
    const isSetEarlier = (name: string) =>
      find([...shared.defaults, ...shared.vars], name).field ?? (host.facts.has(name) && !factsOfTasks.has(name));
    const faults = this.faults.filter(({ fault }) => fault.kind !== 'variable' || !isSetEarlier(fault.name));
    const vars = [...importVars, ...playVars, ...shared.vars];
    return { faults, playVars, defaults: shared.defaults, vars, varsFiles, taskFiles, unseenRoles: host.unseenRoles };
  }

  /** Those that the play has before its first task. */
  private loadVariables(play: Node, place: Place): void {
    this.playVars.push(...varsOf(play));
    for (const { text } of play.select('vars_prompt[].name')) this.host.facts.set(text, UNKNOWN_VALUE);
    for (const entry of play.select('roles[]')) this.share(this.roleNamed(nameOfRole(entry), place), place);
    for (const task of ['pre_tasks[]', 'tasks[]', 'post_tasks[]'].flatMap((list) => play.select(list)).map(taskOf))
      if (task?.module === 'import_role') this.share(this.roleNamed(argumentOf(task, 'name'), place), place);
    for (const file of oneOrMany(play.get('vars_files'))) {
      const path = this.find(oneOrMany(file)[0]?.text, this.foldersOf('vars', file, place), place);
      if (path === undefined) {
        this.host.hasUnknownVarsFile = true;
        this.firstSurePlayVars = this.playVars.length;
      } else {
        this.varsFiles.push(path);
        this.playVars.push(layerAt(this.db, path));
      }
    }
  }

  private roleNamed(written: string | undefined, place: Place): Role | undefined {
    const name = this.textOf(written, place);
    const role = name === undefined ? undefined : findRole(this.db, name, this.folder, place.role);
    if (name === undefined) this.host.hasUnseenSource = true;
    else if (!role) this.host.unseenRoles.add(name);
    return role;
  }

  /** Lets the whole play see the variables of a role and its dependencies. */
  private share(role: Role | undefined, place: Place, seen = new Set<Role>()): void {
    if (!role || seen.has(role)) return;
    seen.add(role);
    for (const entry of role.dependencies)
      this.share(this.roleNamed(nameOfRole(entry), { ...place, role }), place, seen);
    this.shared.defaults.push(...role.defaults);
    this.shared.vars.push(...role.vars);
  }

  private roleEntry(entry: Node, outer: Place): void {
    const role = this.roleNamed(nameOfRole(entry), outer);
    const parameters = [...outer.parameters, ...varsOf(entry), layerOf(roleParametersOf(entry))];
    // Ansible runs a role once in a play, unless it is given other variables.
    if (!role || (entry.fields.length <= 1 && this.rolesRun.has(role))) return;
    const place = this.guarded(entry, this.inRole(role, { ...outer, parameters }));
    if (place?.isReached) this.rolesRun.add(role);
    if (place) this.runRole(role, place);
  }

  private inRole(role: Role, outer: Place): Place {
    const bound = new Map(outer.bound).set('role_path', known(role.folder));
    const [defaults, vars] = [outer.defaults.concat(role.defaults), outer.vars.concat(role.vars)];
    return { ...outer, role, bound, defaults, vars };
  }

  private runRole(role: Role, place: Place, tasksFrom = 'main'): void {
    const key = `${role.folder} ${tasksFrom}`;
    if (place.including.includes(key)) return;
    const inner = { ...place, including: [...place.including, key] };
    this.rolePlaces.set(role, inner);
    for (const entry of role.dependencies) this.roleEntry(entry, inner);
    for (const path of roleFiles(this.db, role.folder, 'tasks', tasksFrom)) this.file(path, inner);
  }

  private file(path: string, place: Place): void {
    const { items, isOpaque } = this.db.get(ansibleYaml, path);
    if (isOpaque) this.host.hasUnseenSource = true;
    else if (!place.including.includes(path)) this.tasks(items, { ...place, including: [...place.including, path] });
  }

  private tasks(list: readonly Node[], place: Place): void {
    for (const node of list) {
      const task = taskOf(node);
      if (task && this.steps++ < MAX_STEPS) this.task(node, task, place);
      else if (task) this.host.hasUnseenSource = true;
    }
  }

  /** A handler counts as run if a task that surely runs names it, as that task will change something some day. */
  private handlers(list: readonly Node[], place: Place): void {
    for (const node of list) {
      const task = taskOf(node);
      const names = [node.get('name'), node.get('listen')].flatMap(oneOrMany);
      const isNotified = names.some(({ text }) => this.notified.has(text));
      // Of several with one name, only one runs.
      for (const { text } of oneOrMany(node.get('name'))) this.notified.delete(text);
      if (task) this.task(node, task, { ...place, isReached: place.isReached && isNotified });
    }
  }

  private task(node: Node, task: Task, outer: Place): void {
    this.taskFiles.add(node.source.file);
    const own = varsOf(node);
    // The variables of an include rank as its parameters.
    const rank = /^(include|import)(_role|_tasks)?$/.test(task.module) ? 'parameters' : 'vars';
    const place = own.length === 0 ? outer : { ...outer, [rank]: [...outer[rank], ...own] };
    for (const round of this.rounds(node, task, place)) {
      const reached = this.guarded(node, round);
      if (reached) this.module(node, task, reached);
    }
    const register = node.get('register');
    if (register) this.host.facts.set(register.text, UNKNOWN_VALUE);
  }

  /** One for each item of the task's loop. */
  private rounds(node: Node, { loop, loopVariable }: Task, place: Place): Place[] {
    if (!loop) return [place];
    const index = node.at('loop_control', 'index_var')?.text ?? loopVariable;
    const withItem = (item: Value, isReached: boolean): Place => ({
      ...place,
      isReached: place.isReached && isReached,
      bound: new Map(place.bound).set(index, UNKNOWN_VALUE).set(loopVariable, item),
    });
    const value = valueOfNode(loop, this.variablesAt(place));
    const faults = [...faultsWithin(value), ...loopFaults(loop, value)];
    // A loop that fails is forgiven where the task is skipped anyway.
    const tested = faults.length > 0 ? this.guarded(node, withItem(UNKNOWN_VALUE, true)) : undefined;
    if (tested) this.note(faults, node, tested);
    const items = itemsOf(loop.name, value);
    this.steps += items?.length ?? 0;
    return items?.map((item) => withItem(item, true)) ?? [withItem(UNKNOWN_VALUE, false)];
  }

  private module(node: Node, task: Task, place: Place): void {
    const { module, args } = task;
    if (module === 'block') {
      this.tasks(args.items, place);
      this.tasks(node.get('rescue')?.items ?? [], { ...place, isReached: false });
      return this.tasks(node.get('always')?.items ?? [], place);
    }
    if (module === 'assert') {
      this.mayHaveEnded ||= this.holds(args.get('that'), node, place) === false && place.isReached;
      return;
    }
    if (place.isReached) for (const { text } of oneOrMany(node.get('notify'))) this.notified.add(text);
    for (const keyword of task.templatedKeywords)
      this.note(faultsWithin(valueOfNode(keyword, this.variablesAt(place))), node, place);
    const value = task.hasTemplates || module === 'set_fact' ? this.argumentsOf(node, task, place) : UNKNOWN_VALUE;
    switch (module) {
      case 'include':
      case 'include_tasks':
      case 'import_tasks':
        return this.includeTasks(task, withApplied(task, place));
      case 'include_role':
      case 'import_role':
        return this.includeRole(task, withApplied(task, place));
      case 'include_vars':
        return this.includeVars(task, place);
      case 'set_fact':
        return this.setFacts(task, value, place);
      case 'template':
        return this.template(node, task, place);
      case 'meta':
      case 'fail':
        this.mayHaveEnded ||= module === 'fail' ? place.isReached : task.freeForm.startsWith('end_');
    }
  }

  private argumentsOf(node: Node, { args }: Task, place: Place): Value {
    const value = valueOfNode(args, this.variablesAt(place));
    for (const part of value.type === 'map' ? value.fields.values() : [() => value]) {
      const written = nodeOf(part());
      if (written && written.parent !== args) this.host.shapes.accepted.add(written);
    }
    this.note(faultsWithin(value), node, place);
    return value;
  }

  private includeTasks(task: Task, place: Place): void {
    const folders = this.foldersOf('tasks', task.args, place);
    const path = this.find(fileOf(task), folders, place);
    if (path !== undefined) return this.file(path, place);
    const candidates = place.role ? filesLike(this.db, [`${place.role.folder}/tasks`], fileOf(task) ?? '') : [];
    if (candidates.length === 0) this.host.hasUnseenSource = true;
    const including = [...place.including, ...candidates];
    for (const each of candidates.filter((candidate) => !place.including.includes(candidate)))
      this.file(each, { ...place, isReached: false, including: including.filter((other) => other !== each) });
  }

  private includeRole(task: Task, place: Place): void {
    const role = this.roleNamed(argumentOf(task, 'name') ?? argumentOf(task, 'role'), place);
    const tasksFrom = this.textOf(argumentOf(task, 'tasks_from') ?? 'main', place);
    if (tasksFrom === undefined || argumentOf(task, 'vars_from') || argumentOf(task, 'defaults_from'))
      this.host.hasUnseenSource = true;
    if (!role || tasksFrom === undefined) return;
    const { defaults, vars } = this.shared;
    const [defaultsBefore, varsBefore] = [defaults.length, vars.length];
    this.share(role, place);
    const [defaultsAdded, varsAdded] = [defaults.length - defaultsBefore, vars.length - varsBefore];
    this.runRole(role, this.inRole(role, place), tasksFrom);
    // Later tasks do not see the variables of a private include.
    if (task.module === 'import_role' || argumentOf(task, 'public') !== undefined) return;
    defaults.splice(defaultsBefore, defaultsAdded);
    vars.splice(varsBefore, varsAdded);
  }

  private includeVars(task: Task, place: Place): void {
    const name = argumentOf(task, 'name');
    if (name !== undefined) return void this.host.facts.set(name, UNKNOWN_VALUE);
    const folders = this.foldersOf('vars', task.args, place);
    const path = this.find(fileOf(task), folders, place);
    if (path !== undefined && place.isReached) return void this.host.included.push(layerAt(this.db, path));
    const written = fileOf(task) ?? `${argumentOf(task, 'dir')}/`;
    const paths = path === undefined ? filesLike(this.db, place.role ? folders.slice(0, 1) : folders, written) : [path];
    const layers = paths.map((each) => layerAt(this.db, each));
    if (layers.length === 0 || layers.includes(OPAQUE)) this.host.hasUnseenSource = true;
    for (const each of effectiveFields(layers).keys()) this.host.facts.set(each, UNKNOWN_VALUE);
  }

  private setFacts(task: Task, value: Value, place: Place): void {
    const fields = value.type === 'map' ? value.fields : new Map<string, Lazy>();
    for (const { name } of argumentNames(task)) if (!fields.has(name)) this.host.facts.set(name, UNKNOWN_VALUE);
    if (hasComputedNames(task)) this.host.hasUnseenSource = true;
    for (const [name, part] of fields) {
      // A string such as "yes" becomes a boolean here.
      const isConverted = () => /^(true|false|yes|no)$/i.test(nodeOf(part())?.string ?? '');
      const isKnown = place.isReached && !task.loop && faultsWithin(part()).length === 0 && !isConverted();
      this.host.facts.set(name, isKnown ? part() : UNKNOWN_VALUE);
    }
  }

  private template(node: Node, task: Task, place: Place): void {
    const folders = this.foldersOf('templates', node, place);
    const path = this.find(argumentOf(task, 'src'), folders, place);
    if (path === undefined || task.args.fields.some(({ name }) => name.endsWith('_string'))) return;
    const findTemplate = (name: string) => this.templateAt([...folders, folderOf(path)], name);
    const value = render(this.db.get(templateFile, path), { ...this.variablesAt(place), findTemplate });
    this.note(faultsWithin(value), node, place);
  }
}

/** The keywords under `apply` hold for each task of an include. */
function withApplied({ args }: Task, place: Place): Place {
  const apply = args.get('apply');
  if (!apply) return place;
  const isReached = place.isReached && !apply.get('when') && runsForCertain(apply);
  return { ...place, isReached, vars: [...place.vars, ...varsOf(apply)] };
}
