// The tree of a Jinja template. Offsets are into the template's text.
import type { ScalarValue } from '../../text/dialects';

interface Extent {
  readonly start: number;
  readonly end: number;
}

export interface Argument {
  readonly name: string | undefined;
  readonly value: Expression;
}

export type Expression = Extent & ExpressionBody;

export type ExpressionBody =
  | { readonly kind: 'literal'; readonly value: ScalarValue }
  | { readonly kind: 'name'; readonly name: string }
  /** Tuples too. */
  | { readonly kind: 'list'; readonly items: readonly Expression[] }
  | { readonly kind: 'dict'; readonly entries: readonly (readonly [Expression, Expression])[] }
  /** `a.b` and `a['b']` alike. */
  | { readonly kind: 'member'; readonly of: Expression; readonly key: Expression }
  | { readonly kind: 'slice'; readonly of: Expression; readonly bounds: readonly Expression[] }
  | { readonly kind: 'call'; readonly callee: Expression; readonly args: readonly Argument[] }
  /** `name` is without its collection. */
  | { readonly kind: 'filter'; readonly subject: Expression; readonly name: string; readonly args: readonly Argument[] }
  | { readonly kind: 'test'; readonly subject: Expression; readonly name: string; readonly args: readonly Argument[] }
  | { readonly kind: 'unary'; readonly operator: string; readonly operand: Expression }
  | { readonly kind: 'binary'; readonly operator: string; readonly left: Expression; readonly right: Expression }
  | { readonly kind: 'choice'; readonly test: Expression; readonly yes: Expression; readonly no?: Expression };

export type ExpressionOf<Kind> = Extract<Expression, { kind: Kind }>;

export type Statement =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'print'; readonly value: Expression }
  | { readonly kind: 'if'; readonly test: Expression; readonly body: Body; readonly otherwise: Body }
  | {
      readonly kind: 'for';
      readonly names: readonly string[];
      readonly over: Expression;
      readonly test: Expression | undefined;
      readonly body: Body;
      readonly otherwise: Body;
    }
  /** With no names, it sets an attribute of a namespace or is a `do`. */
  | { readonly kind: 'set'; readonly names: readonly string[]; readonly value: Expression }
  /** A macro, `call`, `with`, `filter`, `block` or the block form of `set`: a body with names of its own. */
  | {
      readonly kind: 'block';
      readonly defines: readonly string[];
      readonly names: readonly string[];
      readonly values: readonly Expression[];
      readonly body: Body;
    }
  /** `include`, or one of `import`, `from` and `extends`. */
  | { readonly kind: 'include' | 'import'; readonly defines: readonly string[]; readonly file: Expression }
  | { readonly kind: 'jump' };

export type Body = readonly Statement[];

export class JinjaError extends Error {
  constructor(
    message: string,
    readonly start: number,
    readonly end: number,
  ) {
    super(message);
  }
}

export function childrenOf(expression: ExpressionBody): readonly Expression[] {
  switch (expression.kind) {
    case 'literal':
    case 'name':
      return [];
    case 'list':
      return expression.items;
    case 'dict':
      return expression.entries.flat();
    case 'member':
      return [expression.of, expression.key];
    case 'slice':
      return [expression.of, ...expression.bounds];
    case 'call':
      return [expression.callee, ...expression.args.map(({ value }) => value)];
    case 'filter':
    case 'test':
      return [expression.subject, ...expression.args.map(({ value }) => value)];
    case 'unary':
      return [expression.operand];
    case 'binary':
      return [expression.left, expression.right];
    case 'choice':
      return [expression.test, expression.yes, ...(expression.no ? [expression.no] : [])];
  }
}

export function stringIn(expression: Expression | undefined): string | undefined {
  return expression?.kind === 'literal' && typeof expression.value === 'string' ? expression.value : undefined;
}
