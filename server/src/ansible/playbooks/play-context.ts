// What the tasks of one play share on one host: its variables, the outcome of conditions, and the faults so far.
import { folderOf } from '../../project/paths';
import type { Node } from '../../text/tree';
import { render, renderCondition } from '../jinja/render';
import { isFilled } from '../jinja/shape-notes';
import { templateFile, templateOf, type Template } from '../jinja/template';
import { faultsWithin, scalarOf, truthOf, type Fault } from '../jinja/values';
import type { Layer } from '../variables/precedence';
import type { HostState, Scope } from './host-state';
import { findFile, type Role } from './roles';
import { oneOrMany } from './tasks';

export interface Playbook {
  readonly folder: string;
  /** The variables of a file, as far as they can be read. */
  layerAt(path: string): Layer;
}

export interface Place extends Scope {
  readonly role: Role | undefined;
  /** Every condition above is known to hold. */
  readonly isReached: boolean;
  /** The files being included, to end a recursion. */
  readonly including: readonly string[];
}

export class PlayContext {
  /** Each with the task that surely meets it, if one does. */
  readonly faults: { readonly fault: Fault; readonly task?: Node }[] = [];
  /** From `vars` and `vars_files`. */
  readonly playVars: Layer[] = [];
  /** How many of those lie beneath a file that was not found. */
  protected doubtful = 0;
  /** Of the roles that the whole play sees. */
  readonly shared: { defaults: Layer[]; vars: Layer[] } = { defaults: [], vars: [] };
  /** A task may have ended the play for this host. */
  protected mayHaveEnded = false;

  constructor(
    readonly host: HostState,
    protected readonly playbook: Playbook,
  ) {}

  protected variablesAt(place: Place) {
    return this.host.variablesIn(
      () => ({
        bound: place.bound,
        parameters: place.parameters,
        defaults: [...this.shared.defaults, ...place.defaults],
        vars: [...this.playVars.slice(this.doubtful), ...this.shared.vars, ...place.vars],
      }),
      (name) =>
        this.templateAt(
          [place.role?.folder, this.playbook.folder].flatMap((home) => (home ? [`${home}/templates`, home] : [])),
          name,
        ),
    );
  }

  protected templateAt(folders: readonly string[], name: string): Template | undefined {
    const path = findFile(this.host.db, folders, name);
    return path === undefined ? undefined : this.host.db.get(templateFile, path);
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
    const homes = [role?.folder, folderOf(source.file), this.playbook.folder];
    const folders = homes.flatMap((home) => (home === undefined ? [] : [`${home}/${part}`, home]));
    return part === 'tasks' ? [folderOf(source.file), ...folders] : folders;
  }

  protected find(written: string | undefined, folders: readonly string[], place: Place): string | undefined {
    const name = this.textOf(written, place);
    return name === undefined ? undefined : findFile(this.host.db, folders, name);
  }

  protected textOf(written: string | undefined, place: Place): string | undefined {
    const value = written?.includes('{') ? scalarOf(render(templateOf('', written), this.variablesAt(place))) : written;
    return typeof value === 'string' ? value : undefined;
  }
}

/** Not where a failure is caught, or only some runs or one host come to it. */
export function runsForCertain(node: Node): boolean {
  const isOn = (keyword: string) => node.get(keyword) !== undefined && node.get(keyword)!.boolean !== false;
  return (
    !['ignore_errors', 'run_once', 'rescue'].some(isOn) &&
    !oneOrMany(node.get('tags')).some(({ text }) => /\bnever\b/.test(text))
  );
}
