// Finds what keeps the API server from compiling an expression. Where it cannot follow the server's inference, it is silent.
import { parseDuration } from '../../values/duration';
import { goPattern } from '../../values/re2';
import { closest } from '../../util/similar';
import { compareVersions } from '../../values/versions';
import { counted, listed } from '../../text/wording';
import { MACRO_NAMES, macroOf, type Macro } from './macros';
import { BARE_RESERVED_WORDS_SINCE, signaturesByName, SORT_BY_SINCE, TWO_VARIABLES_SINCE } from './signatures';
import { dottedName, partsOf, type Call, type Expression, type Member } from './syntax';
import { BOOL, commonType, DYN, formatType, isOpen, resultFor, typeNamed, UNSURE, type CelType } from './types';

export type Variables = ReadonlyMap<string, CelType>;

/** Among the variables, it marks a device selector. Those have `cel.bind`, and got functions earlier than other expressions. */
export const BIND = 'cel.bind';

interface CompileErrorDetails {
  /** The name at fault, and what it may be a misspelling of. */
  readonly word?: string | undefined;
  readonly meant?: string | undefined;
  readonly dependsOnRelease?: boolean;
}

export class CompileError extends Error {
  constructor(
    message: string,
    readonly details: CompileErrorDetails = {},
  ) {
    super(message);
  }
}

const LITERAL_TYPES: Readonly<Record<string, string>> = {
  boolValue: 'bool',
  bytesValue: 'bytes',
  doubleValue: 'double',
  int64Value: 'int',
  nullValue: 'null',
  stringValue: 'string',
  uint64Value: 'uint',
};
const TYPE_NAMES =
  /^(bool|bytes|double|int|list|map|null_type|optional_type|string|type|uint|(google\.protobuf|kubernetes|net)\.\w+)$/;

export function isTypeName(name: string | undefined): boolean {
  return name !== undefined && TYPE_NAMES.test(name);
}

/** `sets.contains(a, b)` is parsed as a method of `sets`. */
export function withQualifiedName(call: Call): Call {
  const name = `${dottedName(call.target)}.${call.name}`;
  return call.target && signaturesByName().has(name) ? { ...call, name, target: undefined } : call;
}

/** Throws a CompileError at the first fault. */
export function typeOf(tree: Expression, variables: Variables, release: string): CelType {
  return new Checker(variables, release, false).check(tree);
}

class Checker {
  constructor(
    private readonly variables: Variables,
    private readonly release: string,
    /** The arguments of `format` may mix types. */
    private readonly mayMix: boolean,
  ) {}

  check(expression: Expression): CelType {
    switch (expression.kind) {
      case 'literal':
        return typeNamed(LITERAL_TYPES[expression.constant.case ?? ''] ?? 'unsure');
      case 'name':
        return this.named(expression.name) ?? this.undeclaredVariable(expression.name);
      case 'select':
        return (
          this.named(dottedName(expression)) ??
          this.select(this.check(expression.operand), expression.field, expression.isOptional)
        );
      case 'call':
        return this.call(withQualifiedName(expression));
      case 'list':
        return typeNamed('list', this.elementType(expression.items));
      case 'map':
        return typeNamed('map', this.elementType(expression.entries.map(keyOf)), this.elementType(expression.entries));
      case 'message':
        return UNSURE;
    }
  }

  private named(name: string | undefined): CelType | undefined {
    return this.variables.get(name ?? '') ?? (isTypeName(name) ? typeNamed('type') : undefined);
  }

  /** A checker that has some more variables. */
  private with(variables: readonly (readonly [string, CelType])[]): Checker {
    return new Checker(new Map([...this.variables, ...variables]), this.release, this.mayMix);
  }

  private undeclaredVariable(word: string): never {
    const known = [...this.variables.keys()];
    const meant = closest(word, known);
    const choices = meant ? '' : `; the variables here are ${listed(known.filter((name) => !name.includes('.')))}`;
    throw new CompileError(`undeclared reference to '${word}'${choices}`, { word, meant });
  }

  private undeclaredFunction(word: string): never {
    if (MACRO_NAMES.includes(word)) throw new CompileError(`the arguments do not fit the macro '${word}'`, { word });
    const functions = [...signaturesByName().keys()].map((name) => name.replace(/^\w+\./, ''));
    const meant = closest(word, [...functions, ...MACRO_NAMES, 'has']);
    throw new CompileError(`undeclared reference to '${word}'`, { word, meant, dependsOnRelease: !meant });
  }

  private has(field: Expression): CelType {
    if (field.kind !== 'select' || field.isOptional)
      throw new CompileError('invalid argument to has() macro; it takes a field, as in has(a.b)', { word: 'has' });
    this.check(field);
    return BOOL;
  }

  private select(operand: CelType, field: string, isOptional: boolean): CelType {
    if (operand.name === 'optional') return this.select(operand.parameters[0]!, field, true);
    const fields = operand.fields?.();
    if (fields && !fields.has(field))
      throw new CompileError(`undefined field '${field}'`, { word: field, meant: closest(field, fields.keys()) });
    if (fields?.has(`__${field}__`) && compareVersions(this.release, BARE_RESERVED_WORDS_SINCE) < 0) {
      const message = `undefined field '${field}', as a reserved word needs Kubernetes ${BARE_RESERVED_WORDS_SINCE}`;
      throw new CompileError(message, { word: field, meant: `__${field}__` });
    }
    const type =
      fields?.get(field) ?? (isOpen(operand) ? operand : operand.name === 'map' ? operand.parameters[1] : undefined);
    if (!type)
      throw new CompileError(`type '${formatType(operand)}' does not support field selection`, { word: field });
    return isOptional ? typeNamed('optional', type) : type;
  }

  private index(operand: CelType, key: CelType, isOptional: boolean): CelType {
    if (operand.name === 'optional') return this.index(operand.parameters[0]!, key, true);
    const keyType = operand.name === 'list' ? typeNamed('int') : operand.parameters[0];
    if (!isOpen(operand) && !(keyType && commonType(keyType, key))) throw noOverload('_[_]', [operand, key], false);
    const type = operand.parameters.at(-1) ?? operand;
    return isOptional ? typeNamed('optional', type) : type;
  }

  private elementType(members: readonly Member[]): CelType {
    const types = members.map(({ value, isOptional }) =>
      isOptional ? (this.check(value).parameters[0] ?? UNSURE) : this.check(value),
    );
    if (this.mayMix) return UNSURE;
    return types.reduce((first, other) => {
      const common = commonType(first, other);
      if (common && (common.name !== 'dyn' || first.name === other.name)) return common;
      throw new CompileError(
        `expected type '${formatType(first)}' but found '${formatType(other)}'; the members of a literal must be of one type`,
      );
    }, types[0] ?? UNSURE);
  }

  private call(call: Call): CelType {
    const { name, target, args } = call;
    const macro = macroOf(call);
    if (macro) return this.macro(macro);
    const isBind = `${dottedName(target)}.${name}` === BIND && this.variables.has(BIND) && args.length === 3;
    if (isBind && args[0]!.kind === 'name') return this.with([[args[0]!.name, this.check(args[1]!)]]).check(args[2]!);
    if (name === 'has' && !target && args.length === 1) return this.has(args[0]!);
    const declared = signaturesByName().get(name);
    if (!declared && name !== '_[_]' && name !== '_[?_]') return this.undeclaredFunction(name);
    const checker = name === 'format' ? new Checker(this.variables, this.release, true) : this;
    const types = partsOf(call).map((arg) => checker.check(arg));
    if (!declared) return this.index(types[0]!, types[1]!, name === '_[?_]');
    const fitting = declared.filter((overload) => overload.isMethod === Boolean(target) && resultFor(overload, types));
    if (fitting.length === 0) throw noOverload(name, types, Boolean(target));
    this.requireRelease(name, fitting[0]!.since);
    checkLiteralArgument(call);
    if (name === 'format') checkFormatClauses(call);
    const results = fitting.map((overload) => resultFor(overload, types)!);
    if (results.every((result) => formatType(result) === formatType(results[0]!))) return results[0]!;
    return types.every((type) => type.name === 'dyn') ? DYN : UNSURE;
  }

  private macro({ name, range, variables, filter, body }: Macro): CelType {
    if (name === 'sortBy') this.requireRelease(name, SORT_BY_SINCE);
    if (variables.length === 2) this.requireRelease(name, TWO_VARIABLES_SINCE);
    const over = this.check(range);
    const ranges = name.startsWith('opt') ? ['optional'] : ['list', 'map'];
    if (!isOpen(over) && !ranges.includes(over.name))
      throw new CompileError(`expression of type '${formatType(over)}' cannot be the range of '${name}'`, {
        word: name,
      });
    const [first = over, second = over] =
      variables.length === 2 && over.name === 'list' ? [typeNamed('int'), ...over.parameters] : over.parameters;
    const inner = this.with(variables.map((variable, index) => [variable, index === 0 ? first : second]));
    const type = inner.check(body);
    const isTest = /^(all|exists|exists_one|existsOne|filter)$/.test(name);
    const test = isTest ? type : filter && inner.check(filter);
    if (test && !commonType(test, BOOL))
      throw new CompileError(`expected type 'bool' but found '${formatType(test)}' in '${name}'`, { word: name });
    if (name === 'filter' || name === 'sortBy') return typeNamed('list', first);
    if (name === 'map' || name === 'transformList') return typeNamed('list', type);
    return isTest ? BOOL : name === 'optMap' ? typeNamed('optional', type) : UNSURE;
  }

  private requireRelease(word: string, since: string): void {
    if (compareVersions(this.release, since) >= 0 || since === '1.29' || this.variables.has(BIND)) return;
    const message = `undeclared reference to '${word}', which in this form needs Kubernetes ${since}`;
    throw new CompileError(message, { word, dependsOnRelease: true });
  }
}

const keyOf = ({ key }: { key: Expression }): Member => ({ value: key, isOptional: false });

function noOverload(name: string, types: readonly CelType[], isMethod: boolean): CompileError {
  const shown = types.map(formatType);
  const applied = isMethod ? `${shown[0]}.(${shown.slice(1).join(', ')})` : `(${shown.join(', ')})`;
  const word = /^[a-z]\w*$/i.test(name) ? name : undefined;
  return new CompileError(`found no matching overload for '${name}' applied to '${applied}'`, { word });
}

function literalText(expression: Expression | undefined): string | undefined {
  return expression?.kind === 'literal' && expression.constant.case === 'stringValue'
    ? expression.constant.value
    : undefined;
}

function checkFormatClauses({ target, args: [values] }: Call): void {
  const clauses = literalText(target)?.replaceAll('%%', '').split('%').slice(1).length;
  if (clauses === undefined || values?.kind !== 'list' || clauses === values.items.length) return;
  const message = `the format has ${counted(clauses, 'clause')}, but its list ${counted(values.items.length, 'value')}`;
  throw new CompileError(message, { word: 'format' });
}

/** The server compiles constant patterns, durations and times along with the expression. */
function checkLiteralArgument({ name, target, args: [first] }: Call): void {
  const text = literalText(first);
  if (text === undefined) return;
  const pattern = target && /^(matches|find|findAll)$/.test(name) ? goPattern(text) : undefined;
  if (typeof pattern === 'string') throw new CompileError(`invalid ${name} argument: ${pattern}`, { word: name });
  if (name === 'duration' && parseDuration(text) === undefined) {
    throw new CompileError('invalid duration argument; the largest unit is h', { word: name });
  }
  if (name === 'timestamp' && !/^\d{4}-\d\d-\d\dT/.test(text)) {
    throw new CompileError('invalid timestamp argument; it must be like 2025-01-31T10:00:00Z', { word: name });
  }
}
