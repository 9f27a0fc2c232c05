// Parses CEL as Kubernetes has it. The library's parser lacks optional values and knows fewer macros,
// so the text is respelt for it first, and macros stay plain calls.
import { celParserLibrary } from '../../libraries';
import { remember } from '../../util/memo';
import { CelSyntaxError, checkOrder, tokenize, type Token } from './tokens';

export type LibraryExpr = ReturnType<ReturnType<typeof celParserLibrary>['parse']>['expr'];
export type Constant = Extract<LibraryExpr['exprKind'], { case: 'constExpr' }>['value']['constantKind'];

export type Expression =
  | { readonly kind: 'literal'; readonly constant: Constant }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'select'; readonly operand: Expression; readonly field: string; readonly isOptional: boolean }
  | Call
  | { readonly kind: 'list'; readonly items: readonly Member[] }
  | { readonly kind: 'map'; readonly entries: readonly (Member & { readonly key: Expression })[] }
  | { readonly kind: 'message' };

/** Operators are calls too, named as in CEL's specification: `_+_`, `_[_]`, `_[?_]`, `@in`. */
export interface Call {
  readonly kind: 'call';
  readonly name: string;
  readonly target: Expression | undefined;
  readonly args: readonly Expression[];
}

export interface Member {
  readonly value: Expression;
  readonly isOptional: boolean;
}

export type Parsed =
  | { readonly tree: Expression; readonly words: ReadonlySet<string> }
  /** `isOurLimit`: the text may be well-formed. */
  | { readonly problem: string; readonly isOurLimit: boolean };

export const KEYWORDS = /^(true|false|null|in)$/;
export const RESERVED_WORDS =
  /^(as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;
const MAX_TOKENS = 4000;
const MAX_NESTING = 100;

export const parseCel = remember(parse, 5000);

export const isIdentifier = (name: string): boolean =>
  /^[A-Za-z_]\w*$/.test(name) && !KEYWORDS.test(name) && !RESERVED_WORDS.test(name);

/** `a.b.c` as one name, if it is no more than that. */
export function dottedName(expression: Expression | undefined): string | undefined {
  if (expression?.kind === 'name') return expression.name;
  if (expression?.kind !== 'select' || expression.isOptional) return undefined;
  const before = dottedName(expression.operand);
  return before && `${before}.${expression.field}`;
}

export function partsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case 'select':
      return [expression.operand];
    case 'call':
      return expression.target ? [expression.target, ...expression.args] : expression.args;
    case 'list':
      return expression.items.map(({ value }) => value);
    case 'map':
      return expression.entries.flatMap(({ key, value }) => [key, value]);
    default:
      return [];
  }
}

function parse(text: string): Parsed {
  try {
    const tokens = tokenize(text);
    if (checkOrder(tokens) > MAX_NESTING || tokens.length > MAX_TOKENS)
      return { problem: 'it is too long or too deeply nested', isOurLimit: true };
    const variables = tokens.filter(({ kind }, index) => kind === 'word' && tokens[index - 1]?.text !== '.');
    const reserved = variables.find((token) => RESERVED_WORDS.test(token.text));
    if (reserved) throw new CelSyntaxError(`"${reserved.text}" is a reserved identifier`);
    return {
      tree: convert(celParserLibrary().parse(respell(tokens)).expr),
      words: new Set(variables.map((token) => token.text)),
    };
  } catch (error) {
    if (error instanceof RangeError) return { problem: 'it is too deeply nested', isOurLimit: true };
    return {
      problem: error instanceof CelSyntaxError ? error.message : 'an operand or an operator is missing or out of place',
      isOurLimit: false,
    };
  }
}

/** Every name gets `_` before it, or `Q` if it follows `.?`. The `?` of an optional index or member becomes `Q ? 0 :`. */
function respell(tokens: readonly Token[]): string {
  const words = tokens.map(({ kind, text }, index) => {
    const previous = tokens[index - 1]?.text ?? '';
    if (kind === 'word' && !KEYWORDS.test(text))
      return (previous === '?' && tokens[index - 2]?.text === '.' ? 'Q' : '_') + text;
    if (text === '?' && previous === '.') return '';
    return text === '?' && /^[[{,]$/.test(previous) ? 'Q ? 0 :' : text;
  });
  return words.map((word) => (word === 'in' || word === '/' ? ` ${word} ` : word)).join('');
}

function convert({ exprKind: node }: LibraryExpr): Expression {
  switch (node.case) {
    case 'constExpr':
      return { kind: 'literal', constant: node.value.constantKind };
    case 'identExpr':
      return { kind: 'name', name: plain(node.value.name) };
    case 'selectExpr': {
      const { operand, field } = node.value;
      return { kind: 'select', operand: convert(operand!), field: plain(field), isOptional: field.startsWith('Q') };
    }
    case 'listExpr':
      return { kind: 'list', items: node.value.elements.map(memberOf) };
    case 'structExpr': {
      if (node.value.messageName) return { kind: 'message' };
      const entries = node.value.entries.map(({ keyKind, value }) => {
        const key = memberOf(keyKind.value as LibraryExpr);
        return { key: key.value, value: convert(value!), isOptional: key.isOptional };
      });
      return { kind: 'map', entries };
    }
    case 'callExpr': {
      const { function: name, target, args } = node.value;
      const members = args.map(memberOf);
      const isOptional = members.some((member) => member.isOptional);
      if (isOptional && name !== '_[_]') throw new CelSyntaxError('"?" is out of place');
      const spelt = isOptional ? '_[?_]' : /^\.?_\w+$/.test(name) ? plain(name) : name;
      return { kind: 'call', name: spelt, target: target && convert(target), args: members.map(({ value }) => value) };
    }
    default:
      return { kind: 'message' };
  }
}

function memberOf(expr: LibraryExpr): Member {
  const call =
    expr.exprKind.case === 'callExpr' && expr.exprKind.value.function === '_?_:_' ? expr.exprKind.value : undefined;
  const condition = call?.args[0]?.exprKind;
  const isOptional = condition?.case === 'identExpr' && condition.value.name === 'Q';
  return { value: convert(isOptional ? call!.args[2]! : expr), isOptional };
}

const plain = (name: string) => name.replace(/^\.?[_Q]/, '');
