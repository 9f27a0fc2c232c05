// Where values break a chart's schema.
import type { OutputUnit } from '@cfworker/json-schema';
import { jsonSchemaLibrary } from '../../../libraries';
import type { Node } from '../../../text/tree';
import { groupBy } from '../../../util/grouping';
import { valueAt } from './given';
import { referredBy, type Schema, type ValuesSchema } from './schema';

/** These only head the errors below them. */
const HEADING =
  /^(\$ref|\$recursiveRef|allOf|if|(pattern|additional|unevaluated)?[pP]roperties|(prefix|additional|unevaluated)?[iI]tems|dependentSchemas)$/;
/** The errors below these say why an attempt failed, and not what is wrong. */
const ATTEMPT = /^(anyOf|oneOf|contains|minContains|propertyNames)$/;
const ON_SHAPE = /^(type|false|required|dependentRequired|(min|max)(Items|Properties))$/;

export interface Violation {
  readonly path: readonly string[];
  readonly node: Node;
  /** `false` for a key that is not allowed. */
  readonly keyword: string;
  /** That holds the keyword; for `false`, the mapping's. */
  readonly schema: Schema;
  /** The key that `required` misses. */
  readonly missing?: string | undefined;
}

/** `isWhole` is false if the schema refers to one that is not at hand. */
export function violationsOf(schema: ValuesSchema, values: Node): { violations: Violation[]; isWhole: boolean } {
  let isWhole = true;
  const parts = new Proxy(schema.parts, {
    get: (known, address: string) => known[address] ?? ((isWhole = false), true),
  });
  const { errors } = jsonSchemaLibrary().validate(values.toJSON(), schema.root, schema.draft, parts, false);

  const reduced = (units: readonly OutputUnit[]): Violation[] => {
    const violations: Violation[] = [];
    for (let i = 0; i < units.length; i++) {
      const unit = units[i]!;
      const { keyword } = unit;
      const path = stepsOf(unit.instanceLocation);
      const node = valueAt(values, path)!;
      const location = keyword === 'false' ? units[i - 1]?.keywordLocation : unit.keywordLocation;
      const violation = { path, node, keyword, schema: holderOf(schema, location ?? '#') };
      const isOpen = !isWhole || node.holdsUnknown;
      const isGuess = keyword === 'if' && (!isWhole || node.children.some(({ isUnknown }) => isUnknown));
      const below = ATTEMPT.test(keyword) || isGuess ? unitsBelow(units, i) : [];
      i += below.length;
      if (/^(anyOf|oneOf)$/.test(keyword) && !/\([1-9]\d* matches/.test(unit.error)) {
        const forms = groupBy(below, (each) => formOf(below, below.indexOf(each), unit.keywordLocation));
        violations.push(...likeliest([...forms.values()].map(reduced), violation));
      } else if (keyword === 'required') {
        const missing = /"(.*)"/s.exec(unit.error)?.[1];
        if (!node.fields.some((field) => field.hasUnknownName)) violations.push({ ...violation, missing });
      } else if (!HEADING.test(keyword) && !isExcused(violation, isOpen)) violations.push(violation);
    }
    return violations;
  };
  return { violations: reduced(errors), isWhole };
}

/** A controller may drop a null on its way to helm. */
function isExcused({ node, keyword }: Violation, isOpen: boolean): boolean {
  if (keyword === 'false') return node.hasUnknownName || node.isNull;
  return (
    node.isUnknown ||
    node.isNull ||
    (isOpen && node.kind !== 'scalar' && !ON_SHAPE.test(keyword)) ||
    (isOpen && /^(not|oneOf)$/.test(keyword))
  );
}

function unitsBelow(units: readonly OutputUnit[], at: number): OutputUnit[] {
  const { keyword, keywordLocation, instanceLocation } = units[at]!;
  const prefixes =
    keyword === 'if' ? ['then', 'else'].map((arm) => keywordLocation.replace(/if$/, arm)) : [keywordLocation];
  const isBelow = (unit: OutputUnit) =>
    `${unit.instanceLocation}/`.startsWith(`${instanceLocation}/`) &&
    (unit.keyword === 'false' || prefixes.some((prefix) => unit.keywordLocation.startsWith(`${prefix}/`)));
  const rest = units.slice(at + 1);
  const end = rest.findIndex((unit) => !isBelow(unit));
  return end < 0 ? rest : rest.slice(0, end);
}

function formOf(units: readonly OutputUnit[], at: number, choice: string): string {
  const { keywordLocation = '' } = units.slice(0, at + 1).findLast(({ keyword }) => keyword !== 'false') ?? {};
  return keywordLocation.slice(choice.length).split('/')[1] ?? '';
}

/** The violations of the form that was most likely meant: one of the value's type, and with its `type` or other fixed field. */
function likeliest(forms: readonly Violation[][], choice: Violation): Violation[] {
  const depthOf = ({ path }: Violation) => path.length - choice.path.length;
  const isFixed = ({ keyword }: Violation) => keyword === 'const' || keyword === 'enum';
  const weightOf = (violation: Violation) => {
    if (depthOf(violation) === 0 && (violation.keyword === 'type' || isFixed(violation))) return 1000;
    if (depthOf(violation) === 0 && violation.missing !== undefined) {
      const field = violation.schema.properties?.[violation.missing];
      return typeof field === 'object' && 'const' in field ? 50 : 1;
    }
    return depthOf(violation) === 1 && isFixed(violation) ? 100 : 1;
  };
  const costOf = (form: readonly Violation[]) => form.reduce((sum, violation) => sum + weightOf(violation), 0);
  const [best = [choice]] = forms.toSorted((a, b) => costOf(a) - costOf(b));
  const decisive = best.find((violation) => weightOf(violation) >= 100);
  if (!decisive) return best;
  // No form is for this value, so together they say what is allowed.
  const rivals = forms.flat().filter(({ node }) => node === decisive.node);
  const types = rivals.filter(({ keyword }) => keyword === 'type').flatMap(({ schema }) => schema.type ?? []);
  const allowed = rivals.filter(isFixed).flatMap(({ schema }): unknown[] => schema.enum ?? [schema.const]);
  return [
    isFixed(decisive)
      ? { ...decisive, keyword: 'enum', schema: { enum: [...new Set(allowed)] } }
      : { ...decisive, schema: { type: [...new Set(types)] } },
  ];
}

function stepsOf(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~'));
}

function holderOf(schema: ValuesSchema, keywordLocation: string): Schema {
  return stepsOf(keywordLocation)
    .slice(0, -1)
    .reduce(
      (at, step) => (step === '$ref' ? referredBy(schema, at) : (at[step] as Schema | undefined)) ?? {},
      schema.root,
    );
}
