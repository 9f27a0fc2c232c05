// Compiles each entry of `x-kubernetes-validations` against the schema that it stands in.
import { parseCel } from '../../kubernetes/cel/syntax';
import { typeNamed } from '../../kubernetes/cel/types';
import { celTypeOf } from '../../kubernetes/custom/cel-view';
import { customSchemaOf, type CustomSchema } from '../../kubernetes/custom/schema';
import type { Node } from '../../text/tree';
import { compareVersions } from '../../values/versions';
import type { ResourceContext } from '../rule';
import { compile } from './compile';

const OPTIONAL_OLD_SELF_SINCE = '1.30';

export interface RuledSchema {
  readonly schema: CustomSchema;
  /** The schemas that hold it, from the root down. */
  readonly above: readonly CustomSchema[];
}

/** For each version of a CRD, the schemas that have rules. */
export function ruledSchemas({ resource, schema: own }: ResourceContext): RuledSchema[][] {
  return (own ? resource.root.select('spec.versions[].schema.openAPIV3Schema') : []).map((root) => {
    const found: RuledSchema[] = [];
    const above: CustomSchema[] = [];
    const visit = (schema: CustomSchema | undefined): void => {
      if (!schema) return;
      if (schema.rules.length > 0) found.push({ schema, above: [...above] });
      above.push(schema);
      for (const inner of [...schema.properties.values(), schema.additionalProperties, schema.items]) visit(inner);
      above.pop();
    };
    visit(customSchemaOf(root));
    return found;
  });
}

export function compileCrdRules(context: ResourceContext): void {
  for (const ruled of context.once(ruledSchemas).flat())
    for (const rule of ruled.schema.rules) compileRule(rule, ruled, context);
}

function compileRule(rule: Node, { schema, above }: RuledSchema, context: ResourceContext): void {
  const { report, release } = context;
  const [text, optionalOldSelf, self] = [rule.get('rule'), rule.get('optionalOldSelf'), celTypeOf(schema)];
  if (!text?.string) return;
  if (!self) return report(text, 'CEL cannot see a value that has no type (failed to construct type information).');
  const variables = new Map([
    ['self', self],
    ['oldSelf', optionalOldSelf?.boolean ? typeNamed('optional', self) : self],
  ]);
  compile(context, text, variables, ['bool']);
  compile(context, rule.get('messageExpression'), variables, ['string']);
  const parsed = parseCel(text.text);
  if (!('words' in parsed)) return;
  const usesOldSelf = parsed.words.has('oldSelf');
  if (optionalOldSelf && !usesOldSelf) {
    const uncertain = compareVersions(release.version, OPTIONAL_OLD_SELF_SINCE) < 0;
    report(optionalOldSelf.key, '"optionalOldSelf" may not be set if oldSelf is not used in the rule.', { uncertain });
  }
  // Only a keyed list lets the server tell which old item belongs to a new one.
  if (usesOldSelf && above.some(({ type, listType }) => type === 'array' && listType !== 'map')) {
    const cause = 'a list above it is not of x-kubernetes-list-type map';
    report(text, `oldSelf cannot be used on the uncorrelatable portion of the schema: ${cause}.`);
  }
}
