// The variables of one host during a play, by Ansible's order of precedence.
import { Node, type Field } from '../../text/tree';
import { HOST_NAME, type HostNameTest, type Variables } from '../jinja/evaluator';
import { valueOfNode } from '../jinja/render';
import { ShapeNotes } from '../jinja/shape-notes';
import { lazy, UNKNOWN_VALUE, type Lazy, type Value } from '../jinja/values';
import { find, OPAQUE, type Layer } from '../variables/precedence';

/** The variables that depend on where a task stands. Each list has the lowest precedence first. */
export interface Scope {
  readonly defaults: readonly Layer[];
  /** Those of the play, its roles, blocks and the task. */
  readonly vars: readonly Layer[];
  /** Those given to a role or an include. */
  readonly parameters: readonly Layer[];
  /** Loop variables, and Ansible's own such as `role_path`. */
  readonly bound: ReadonlyMap<string, Value>;
}

export const EMPTY_SCOPE: Scope = { defaults: [], vars: [], parameters: [], bound: new Map() };

/** What a host brings to a play for one name: a line of its inventory, or a value that outranks the play's. */
export type HostAnswer = Field | Value | 'maybe set' | undefined;

const MAGIC_VARIABLE =
  /^(ansible_\w+|inventory_\w+|role_(name|names|path)|hostvars|groups|group_names|vars|omit|play_hosts|playbook_dir|environment)$/;

/** Ansible sets these itself, or reads them as its own settings. */
export const isMagicVariable = (name: string): boolean => MAGIC_VARIABLE.test(name);

export class HostState {
  readonly shapes = new ShapeNotes();
  /** From `set_fact` and `register`. */
  readonly facts = new Map<string, Value>();
  /** From `include_vars`. */
  readonly included: Layer[] = [];
  /** A file that is out of view has had its turn, and may have set any name. */
  hasUnseenSource = false;
  /** An entry of `vars_files` was not found. Unlike a vault, it is likely there to replace the inventory's values. */
  hasUnknownVarsFile = false;
  /** Roles that are out of view. Their defaults may have any name. */
  readonly unseenRoles = new Set<string>();
  /** With `nameTests`, all that the play has learnt of the host. */
  private readonly answers = new Map<string, HostAnswer>();
  private readonly nameTests: { readonly test: HostNameTest; readonly outcome: boolean | undefined }[] = [];

  constructor(private readonly ask: (name: string) => HostAnswer) {}

  /** Whether the play would have gone the same way on a host with these answers. */
  holdsFor(ask: (name: string) => HostAnswer): boolean {
    for (const [name, answer] of this.answers) if (ask(name) !== answer) return false;
    const name = hostNameFrom(ask);
    return this.nameTests.every(({ test, outcome }) => test(name) === outcome);
  }

  private readonly testHostName = (test: HostNameTest) => {
    const outcome = test(hostNameFrom(this.ask));
    this.nameTests.push({ test, outcome });
    return outcome;
  };

  /** A value is worked out anew for each task, as it may read the task's own variables. */
  variablesIn(scopeOf: () => Scope, findTemplate?: Variables['findTemplate']): Variables {
    let scope: Scope | undefined;
    let values: Map<string, Lazy | undefined> | undefined;
    const variables: Variables = {
      shapes: this.shapes,
      findTemplate,
      testHostName: this.testHostName,
      lookUp: (name) => {
        values ??= new Map();
        if (!values.has(name)) values.set(name, this.resolve(name, (scope ??= scopeOf()), variables));
        return values.get(name)?.();
      },
    };
    return variables;
  }

  private resolve(name: string, scope: Scope, variables: Variables): Lazy | undefined {
    const bound = scope.bound.get(name);
    if (bound) return () => bound;
    if (!this.answers.has(name)) this.answers.set(name, this.ask(name));
    const answer = this.answers.get(name);
    if (isValue(answer)) return () => answer;
    const parameter = find(scope.parameters, name);
    const fact = parameter.field ? undefined : this.facts.get(name);
    if (fact) return () => fact;
    const above = [parameter, find(this.included, name), find(scope.vars, name)];
    const field = above.find((each) => each.field)?.field ?? (this.hasUnknownVarsFile ? 'maybe set' : answer);
    if (typeof field === 'object') return lazy(() => valueOfNode(field, variables));
    // A default is there to be replaced, so it counts only if nothing out of view could do that.
    const fallback = find(scope.defaults, name);
    if (field === 'maybe set' || this.hasUnseenSource || [...above, fallback].some((each) => each.mayBeOverridden))
      return () => UNKNOWN_VALUE;
    if (fallback.field) return lazy(() => valueOfNode(fallback.field!, variables));
    return this.unseenRoles.size > 0 || isMagicVariable(name) ? () => UNKNOWN_VALUE : undefined;
  }
}

const isValue = (answer: HostAnswer): answer is Value => typeof answer === 'object' && !(answer instanceof Node);

function hostNameFrom(ask: (name: string) => HostAnswer): Value {
  const answer = ask(HOST_NAME);
  return isValue(answer) ? answer : UNKNOWN_VALUE;
}

/** What the earlier plays of a playbook have left on a host. Of their facts, only the names are kept. */
export class EarlierPlays {
  private readonly names = new Set<string>();
  /** A role that is out of view names its facts after itself. */
  private readonly prefixes = new Set<string>();
  private isAnyName = false;

  add({ facts, included, unseenRoles, hasUnseenSource }: HostState): void {
    for (const names of [facts, ...included]) for (const name of names.keys()) this.names.add(name);
    for (const word of [...unseenRoles].flatMap(wordsOf)) this.prefixes.add(word);
    this.isAnyName ||= hasUnseenSource || included.includes(OPAQUE);
  }

  applyTo(answer: HostAnswer, name: string): HostAnswer {
    if (this.names.has(name)) return UNKNOWN_VALUE;
    if (answer !== undefined) return answer;
    return this.isAnyName || (this.prefixes.size > 0 && this.prefixes.has(wordsOf(name)[0]!)) ? 'maybe set' : undefined;
  }
}

export const wordsOf = (name: string): string[] => name.match(/[a-z\d]+/gi) ?? [name];
