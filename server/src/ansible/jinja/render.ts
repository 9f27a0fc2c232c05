// The value of a whole template, or of a YAML value with templates in it.
import type { Node } from '../../text/tree';
import { Evaluator, type Variables } from './evaluator';
import type { Body, Statement } from './syntax';
import { conditionIn, templateIn, type Template } from './template';
import { faultsWithin, known, lazy, membersOf, printed, scalarOf, UNKNOWN_VALUE, type Value } from './values';

/** Of a longer list, further items are seldom of another kind, and loops nest. */
const MAX_ITERATIONS = 2000;
const MAX_INCLUDES = 50;
/** Before ansible-core 2.19, a template that gives such a string gives a list, a mapping or a boolean. */
const LOOKS_LIKE_DATA = /^\s*([[{]|True$|False$)/;

export function valueOfNode(node: Node, variables: Variables): Value {
  const part = (child: Node) => lazy(() => valueOfNode(child, variables));
  if (node.kind === 'list') return { type: 'list', items: node.items.map(part), node };
  if (node.kind === 'map') {
    const isOpen = node.fields.some(({ name }) => name.includes('{{'));
    return { type: 'map', fields: new Map(node.fields.map((field) => [field.name, part(field)])), node, isOpen };
  }
  if (LOOKS_LIKE_DATA.test(node.string ?? '')) return UNKNOWN_VALUE;
  if (node.value !== undefined) return { type: 'scalar', value: node.value, node };
  const value = render(templateIn(node), variables);
  // Releases of Ansible differ in whether a number or `None` stays one.
  const isSettled =
    value.type !== 'scalar' ||
    typeof value.value === 'boolean' ||
    (typeof value.value === 'string' && !LOOKS_LIKE_DATA.test(value.value));
  return isSettled ? value : UNKNOWN_VALUE;
}

export function render(template: Template | undefined, variables: Variables): Value {
  if (!template?.body) return UNKNOWN_VALUE;
  const renderer = new Renderer(template, variables);
  return renderer.result(renderer.whole(template.body));
}

export function renderCondition(node: Node, variables: Variables): Value {
  const template = node.string ? conditionIn(node) : undefined;
  if (!template?.expression) return known(node.boolean);
  const renderer = new Renderer(template, variables);
  return renderer.result(renderer.decisive(template.expression));
}

class Renderer extends Evaluator {
  /** Undefined once a part is unknown. */
  private text: string | undefined = '';
  private iterations = 0;
  private includes = 0;

  whole(body: Body): Value {
    if (this.template.expression) return this.use(this.template.expression);
    this.body(body);
    // Neither statements nor the signs that strip white space are followed exactly.
    const isExact =
      body.every(({ kind }) => kind === 'text' || kind === 'print') && !/\{\{-|-\}\}/.test(this.template.text);
    return isExact ? known(this.text) : UNKNOWN_VALUE;
  }

  private body(body: Body): void {
    for (const statement of body) this.statement(statement);
  }

  private statement(statement: Statement): void {
    switch (statement.kind) {
      case 'text':
        return this.write(statement.text);
      case 'print': {
        const value = this.accept(this.use(statement.value));
        const faults = faultsWithin(value);
        if (faults.length > 0) this.used({ type: 'undefined', faults });
        return this.write(printed(value));
      }
      case 'if': {
        const holds = this.condition(statement.test);
        if (holds !== undefined) return this.body(holds ? statement.body : statement.otherwise);
        return this.perhaps(() => this.body([...statement.body, ...statement.otherwise]));
      }
      case 'for':
        return this.loop(statement);
      case 'set': {
        const value = this.accept(this.evaluate(statement.value));
        // A template may add to its own lists and mappings later.
        const isFixed =
          statement.names.length === 1 && this.isReached && !(value.type === 'list' || value.type === 'map');
        return this.define(statement.names, isFixed ? value : UNKNOWN_VALUE);
      }
      case 'block':
      case 'import':
        return this.define(statement.defines);
      case 'include':
        return this.include(scalarOf(this.use(statement.file)));
    }
  }

  private loop({ names, over, test, body, otherwise }: Extract<Statement, { kind: 'for' }>): void {
    const members = membersOf(this.needing('list', over, this.use(over)));
    const outer = this.locals;
    const visit = (member: Value) => {
      this.locals = new Map(outer).set('loop', UNKNOWN_VALUE);
      const parts = names.length === 1 ? [member] : member.type === 'list' ? membersOf(member) : undefined;
      for (const [index, name] of names.entries()) this.locals.set(name, parts?.[index] ?? UNKNOWN_VALUE);
      this.body(test ? [{ kind: 'if', test, body, otherwise: [] }] : body);
      this.locals = outer;
    };
    if (!members || /\{%[-+]? *(break|continue)\b/.test(this.template.text))
      return this.perhaps(() => visit(UNKNOWN_VALUE));
    for (const member of members) if (this.iterations++ < MAX_ITERATIONS) visit(member);
    if (members.length === 0) this.body(otherwise);
  }

  protected override include(name: unknown): void {
    if (typeof name !== 'string' || this.includes++ >= MAX_INCLUDES) return;
    const included = this.variables.findTemplate?.(name);
    if (!included?.body) return;
    const { template, locals } = this;
    [this.template, this.locals] = [included, new Map(locals)];
    this.body(included.body);
    this.text = undefined;
    [this.template, this.locals] = [template, locals];
  }

  private define(names: readonly string[], value = UNKNOWN_VALUE): void {
    for (const name of names) this.locals.set(name, value);
  }

  private write(text: string | undefined): void {
    this.text = this.text === undefined || text === undefined ? undefined : this.text + text;
  }
}
