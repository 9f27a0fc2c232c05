// A lower bound of the cost that the server estimates for a CRD's rule. It assumes the largest values that the schema
// allows, and without a maximum the largest that fit into a request. What we cannot follow costs nothing.
import { withQualifiedName } from '../cel/checker';
import { macroOf, type Macro } from '../cel/macros';
import { unescaped } from '../cel/members';
import type { Call, Expression } from '../cel/syntax';
import type { CustomSchema } from './schema';

export const MAX_RULE_COST = 10_000_000;
export const MAX_SCHEMA_COST = 100_000_000;

const MAX_REQUEST_BYTES = 3 * 1024 * 1024;
const MIN_BYTES_OF_FORMAT = new Map([
  ['duration', 3],
  ['date', 12],
  ['date-time', 21],
]);

export interface Estimate {
  readonly cost: number;
  /** The most characters or members that the value may have. */
  readonly size: number;
  readonly schema?: CustomSchema | undefined;
  readonly isText?: boolean;
}

const costing = (cost: number): Estimate => ({ cost, size: 0 });
const tenth = (size: number) => Math.ceil(size / 10);
const times = (a: number, b: number) => (a === 0 || b === 0 ? 0 : a * b);

/** How often a value of this schema may occur, if a list or map above it has no maximum. */
export function maxOccurrences(schema: CustomSchema): number {
  return Math.floor(MAX_REQUEST_BYTES / (minBytes(schema) + 1));
}

/** The keyword that would bound a value, if it has no bound. */
export function missingBound(schema: CustomSchema): string | undefined {
  const keyword = boundingKeyword(schema);
  return keyword && !schema.node.get(keyword) ? keyword : undefined;
}

function boundingKeyword(schema: CustomSchema): string | undefined {
  if (schema.type === 'array') return 'maxItems';
  if (schema.additionalProperties) return 'maxProperties';
  return isText(schema) && !schema.enum ? 'maxLength' : undefined;
}

type Variables = ReadonlyMap<string, CustomSchema | undefined>;

export class CostEstimator {
  /** The schemas without a bound that the rule's cost hangs on. */
  readonly unbounded = new Set<CustomSchema>();

  costOf(tree: Expression, schema: CustomSchema): number {
    const variables = new Map<string, CustomSchema>().set('self', schema).set('oldSelf', schema);
    return this.estimate(tree, variables).cost;
  }

  private estimate(expression: Expression, variables: Variables): Estimate {
    switch (expression.kind) {
      case 'literal':
        if (expression.constant.case !== 'stringValue') return costing(0);
        return { cost: 0, size: Array.from(expression.constant.value).length, isText: true };
      case 'name':
        return valueOf(variables.get(expression.name), 1);
      case 'select': {
        const { cost, schema } = this.estimate(expression.operand, variables);
        const name = unescaped(expression.field);
        const isFollowed = schema && !expression.isOptional && !(schema.isResource && name === 'metadata');
        return isFollowed ? valueOf(schema.member(name), cost + 1) : costing(cost);
      }
      case 'list':
        return {
          cost: expression.items.reduce((sum, { value }) => sum + this.estimate(value, variables).cost, 10),
          size: expression.items.length,
        };
      case 'call': {
        const macro = macroOf(expression);
        return macro ? this.loop(macro, variables) : this.call(withQualifiedName(expression), variables);
      }
      default:
        return costing(0);
    }
  }

  private loop({ name, range, variables: [first = '', second], filter, body }: Macro, outer: Variables): Estimate {
    const over = this.estimate(range, outer);
    const variables = new Map([...outer, [first, second === undefined ? over.schema?.items : undefined]]);
    if (second !== undefined) variables.set(second, undefined);
    const overhead = name === 'all' ? 3 : name === 'exists' ? 4 : 2;
    const step = overhead + this.estimate(body, variables).cost + (filter ? this.estimate(filter, variables).cost : 0);
    return {
      cost: over.cost + times(this.sizeOf(over), step),
      size: name === 'filter' || name === 'map' ? over.size : 0,
    };
  }

  private call({ name, target, args }: Call, variables: Variables): Estimate {
    const parts = [...(target ? [target] : []), ...args].map((arg) => this.estimate(arg, variables));
    const [a = costing(0), b = costing(0), c = costing(0)] = parts;
    const sum = parts.reduce((total, { cost }) => total + cost, 0);
    const scan = (text: Estimate) => (text.isText ? tenth(this.sizeOf(text)) : 0);
    switch (name) {
      case 'has':
        return costing(Math.max(0, sum - 1));
      case '_?_:_':
        return costing(a.cost + Math.max(b.cost, c.cost));
      case '_[_]':
        return valueOf(a.schema?.items ?? a.schema?.additionalProperties, sum + 1);
      case '_==_':
      case '_!=_':
        return costing(sum + (a.isText && b.isText ? scan(a.size < b.size ? a : b) : 0));
      case '@in':
        return costing(sum + (b.schema?.type === 'array' ? this.sizeOf(b) : 0));
      case '_+_':
        return a.isText && b.isText
          ? { cost: sum + tenth(this.sizeOf(a) + this.sizeOf(b)), size: a.size + b.size, isText: true }
          : costing(sum);
      case 'string': {
        // The server sets no bound on the length of a converted number.
        const isNumber = a.schema?.type === 'integer' || a.schema?.type === 'number';
        return { cost: sum, size: isNumber ? Infinity : 0, isText: true };
      }
      case 'startsWith':
      case 'endsWith':
        return costing(sum + scan(b));
      case 'contains':
        return costing(sum + times(scan(a), scan(b)));
      case 'matches':
      case 'find':
      case 'findAll':
        return costing(sum + (target ? times(scan(a), Math.ceil(b.size / 4)) : 0));
      case 'lowerAscii':
      case 'upperAscii':
      case 'trim':
        return { cost: sum + scan(a), size: a.size, isText: a.isText };
      case 'cidr':
      case 'ip':
      case 'isCIDR':
      case 'isIP':
      case 'quantity':
      case 'split':
      case 'url':
        return costing(sum + scan(a));
      default:
        return costing(sum + Number(/^(size|!_|_[<>]=?_)$/.test(name) && !a.isText));
    }
  }

  private sizeOf({ size, schema }: Estimate): number {
    if (schema && missingBound(schema)) this.unbounded.add(schema);
    return size;
  }
}

function isText({ type, format = '' }: CustomSchema): boolean {
  return type === 'string' && format !== 'byte' && !MIN_BYTES_OF_FORMAT.has(format);
}

function valueOf(schema: CustomSchema | undefined, cost: number): Estimate {
  return schema ? { cost, size: maxSize(schema), schema, isText: isText(schema) } : costing(cost);
}

function maxSize(schema: CustomSchema): number {
  const bound = (keyword: string, factor: number, otherwise: number) => {
    const written = schema.node.get(keyword);
    return written ? Math.max(0, written.number ?? 0) * factor : Math.floor(otherwise);
  };
  const room = MAX_REQUEST_BYTES - 2;
  if (schema.type === 'array') return bound('maxItems', 1, schema.items ? room / (minBytes(schema.items) + 1) : 0);
  if (schema.additionalProperties) return bound('maxProperties', 1, room / (minBytes(schema.additionalProperties) + 6));
  if (!isText(schema)) return 0;
  const lengths = (schema.enum ?? []).map((choice) => String(choice).length);
  // A character takes up to four bytes.
  return bound('maxLength', 4, schema.node.get('enum') ? Math.max(0, ...lengths) : room);
}

/** The shortest JSON for a value. */
function minBytes(schema: CustomSchema): number {
  if (schema.type === 'string') return MIN_BYTES_OF_FORMAT.get(schema.format ?? '') ?? 2;
  if (schema.type === 'boolean') return 4;
  if (schema.type !== 'object') return schema.type === 'array' ? 2 : 1;
  const needed = [...schema.properties].filter(
    ([name, property]) => schema.required?.includes(name) && !property.node.get('default'),
  );
  return needed.reduce((sum, [name, property]) => sum + name.length + minBytes(property) + 4, 2);
}
