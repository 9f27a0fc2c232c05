// What the tasks of one play share on one host: its variables, the outcome of conditions, and the faults so far.
import type { Database } from '../../project/database';
import { folderOf } from '../../project/paths';
import type { Node } from '../../text/tree';
import type { Variables } from '../jinja/evaluator';
import { render, renderCondition } from '../jinja/render';
import { isFilled } from '../jinja/shape-notes';
import { templateFile, templateOf, type Template } from '../jinja/template';
import { faultsWithin, scalarOf, truthOf, type Fault } from '../jinja/values';
import type { Layer } from '../variables/precedence';
import { oneOrMany } from '../yaml';
import type { HostState, Scope } from './host-state';
import { findFile, type Role } from './roles';

/** Where a task stands within its play. */
export interface Place extends Scope {
  readonly role: Role | undefined;
  /** Every condition above is known to hold. */
  readonly isReached: boolean;
  /** The files being included, to end a recursion. */
  readonly including: readonly string[];
}

export interface TaskFault {
  readonly fault: Fault;
  /** The task that surely meets it, if one does. */
  readonly task?: Node;
}

export class PlayContext {
  protected readonly faults: TaskFault[] = [];
  /** From `vars` and `vars_files`. */
  protected readonly playVars: Layer[] = [];
  /** Those before this index lie beneath a file that was not found. */
  protected firstSurePlayVars = 0;
  /** Of the roles that the whole play sees. */
  protected readonly shared: { defaults: Layer[]; vars: Layer[] } = { defaults: [], vars: [] };
  /** A task may have ended the play for this host. */
  protected mayHaveEnded = false;

  /** `folder` is the playbook's. */
  constructor(
    protected readonly db: Database,
    protected readonly folder: string,
    protected readonly host: HostState,
  ) {}

  protected variablesAt(place: Place): Variables {
    const scope = () => ({
      bound: place.bound,
      parameters: place.parameters,
      defaults: [...this.shared.defaults, ...place.defaults],
      vars: [...this.playVars.slice(this.firstSurePlayVars), ...this.shared.vars, ...place.vars],
    });
    return this.host.variablesIn(scope, (name) =>
      this.templateAt(searchPath('templates', [place.role?.folder, this.folder]), name),
    );
  }

  protected templateAt(folders: readonly string[], name: string): Template | undefined {
    const path = findFile(this.db, folders, name);
    return path === undefined ? undefined : this.db.get(templateFile, path);
  }

  /** Undefined where a condition is known not to hold. */
  protected guarded(node: Node, place: Place): Place | undefined {
    const holds = this.holds(node.get('when'), node, place);
    const isReached = place.isReached && holds === true && runsForCertain(node);
    return holds === false ? undefined : isReached === place.isReached ? place : { ...place, isReached };
  }

  protected holds(conditions: Node | undefined, task: Node, place: Place): boolean | undefined {
    let isKnown = true;
    for (const node of oneOrMany(conditions)) {
      const value = renderCondition(node, this.variablesAt(place));
      this.note(faultsWithin(value), task, { ...place, isReached: place.isReached && isKnown && runsForCertain(task) });
      // Releases of Ansible differ in what a string comes to here.
      const truth = typeof scalarOf(value) === 'string' ? undefined : truthOf(value);
      if (truth === false) return false;
      isKnown &&= truth === true;
    }
    return isKnown || undefined;
  }

  protected note(faults: readonly Fault[], task: Node, { isReached }: Place): void {
    for (const fault of faults) {
      if (isReached && !this.mayHaveEnded) this.faults.push({ fault, task });
      else if (fault.kind === 'shape' && isFilled(fault.node)) this.host.shapes.misshapen.push(fault);
    }
  }

  protected foldersOf(part: string, { source }: Node, { role }: Place): string[] {
    const folders = searchPath(part, [role?.folder, folderOf(source.file), this.folder]);
    return part === 'tasks' ? [folderOf(source.file), ...folders] : folders;
  }

  protected find(written: string | undefined, folders: readonly string[], place: Place): string | undefined {
    const name = this.textOf(written, place);
    return name === undefined ? undefined : findFile(this.db, folders, name);
  }

  protected textOf(written: string | undefined, place: Place): string | undefined {
    const value = written?.includes('{') ? scalarOf(render(templateOf('', written), this.variablesAt(place))) : written;
    return typeof value === 'string' ? value : undefined;
  }
}

const searchPath = (part: string, homes: readonly (string | undefined)[]) =>
  homes.flatMap((home) => (home === undefined ? [] : [`${home}/${part}`, home]));

/** Not where a failure is caught, or only some runs or one host come to it. */
export function runsForCertain(node: Node): boolean {
  const isOn = (keyword: string) => node.get(keyword) !== undefined && node.get(keyword)!.boolean !== false;
  const isTaggedNever = oneOrMany(node.get('tags')).some(({ text }) => /\bnever\b/.test(text));
  return !isTaggedNever && !['ignore_errors', 'run_once', 'rescue'].some(isOn);
}
