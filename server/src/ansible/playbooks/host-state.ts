// The variables of one host during a play, by Ansible's order of precedence.
import type { Database } from '../../project/database';
import { Node, type Field } from '../../text/tree';
import { HOST_NAME, type HostNameTest, type Variables } from '../jinja/evaluator';
import { valueOfNode } from '../jinja/render';
import { ShapeNotes } from '../jinja/shape-notes';
import { lazy, UNKNOWN_VALUE, type Lazy, type Value } from '../jinja/values';
import { find, type Layer } from '../variables/precedence';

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

/** What a host brings to a play for one name: a line of its inventory, a value that outranks the play's, or doubt. */
export type HostAnswer = Field | Value | 'perhaps' | undefined;

const ANSIBLES_OWN =
  /^(ansible_\w+|inventory_\w+|role_(name|names|path)|hostvars|groups|group_names|vars|omit|play_hosts|playbook_dir|environment)$/;

export const isAnsiblesOwn = (name: string): boolean => ANSIBLES_OWN.test(name);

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

  constructor(
    readonly db: Database,
    private readonly ask: (name: string) => HostAnswer,
  ) {}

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
    if (typeof answer === 'object' && !(answer instanceof Node)) return () => answer;
    const parameter = find(scope.parameters, name);
    const fact = parameter.field ? undefined : this.facts.get(name);
    if (fact) return () => fact;
    const above = [parameter, find(this.included, name), find(scope.vars, name)];
    const field = above.find((each) => each.field)?.field ?? (this.hasUnknownVarsFile ? 'perhaps' : answer);
    if (typeof field === 'object') return lazy(() => valueOfNode(field, variables));
    // A default is there to be replaced, so it counts only if nothing out of view could do that.
    const fallback = find(scope.defaults, name);
    if (field === 'perhaps' || this.hasUnseenSource || [...above, fallback].some((each) => each.mayBeOverridden))
      return () => UNKNOWN_VALUE;
    if (fallback.field) return lazy(() => valueOfNode(fallback.field!, variables));
    return this.unseenRoles.size > 0 || ANSIBLES_OWN.test(name) ? () => UNKNOWN_VALUE : undefined;
  }
}

function hostNameFrom(ask: (name: string) => HostAnswer): Value {
  const answer = ask(HOST_NAME);
  return typeof answer === 'object' && !(answer instanceof Node) ? answer : UNKNOWN_VALUE;
}

/** What the earlier plays of a playbook have left on a host. Of their facts, only the names are kept. */
export class Leftovers {
  private readonly names = new Set<string>();
  /** A role that is out of view names its facts after itself. */
  private readonly prefixes = new Set<string>();
  private isAnyName = false;

  add({ facts, included, unseenRoles, hasUnseenSource }: HostState): void {
    for (const names of [facts, ...included])
      for (const name of names === 'opaque' ? [] : names.keys()) this.names.add(name);
    for (const word of [...unseenRoles].flatMap(wordsOf)) this.prefixes.add(word);
    this.isAnyName ||= hasUnseenSource || included.includes('opaque');
  }

  over(answer: HostAnswer, name: string): HostAnswer {
    if (this.names.has(name)) return UNKNOWN_VALUE;
    return (
      answer ??
      (this.isAnyName || (this.prefixes.size > 0 && this.prefixes.has(wordsOf(name)[0]!)) ? 'perhaps' : undefined)
    );
  }
}

export const wordsOf = (name: string): string[] => name.match(/[a-z\d]+/gi) ?? [name];
