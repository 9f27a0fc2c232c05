// Compiles each entry of `x-kubernetes-validations` against the schema that it stands in.
import { parseCel } from '../../kubernetes/cel/syntax';
import { typeNamed } from '../../kubernetes/cel/types';
import { celTypeOf } from '../../kubernetes/custom/cel-view';
import { customSchemaOf, type CustomSchema } from '../../kubernetes/custom/schema';
import type { Node } from '../../text/tree';
import type { ResourceContext } from '../rule';
import type { Compile } from './compile-error';

export function compileCrdRules(context: ResourceContext, compile: Compile): void {
  /** `isPaired`: the server can tell which old value belongs to a new one. */
  const visit = (schema: CustomSchema | undefined, isPaired: boolean): void => {
    if (!schema) return;
    for (const rule of schema.rules) compileRule(rule, schema, isPaired, context, compile);
    for (const property of schema.properties.values()) visit(property, isPaired);
    visit(schema.additionalProperties, isPaired);
    visit(schema.items, isPaired && schema.listType === 'map');
  };
  for (const root of context.resource.root.select('spec.versions[].schema.openAPIV3Schema')) visit(customSchemaOf(root), true);
}

function compileRule(rule: Node, schema: CustomSchema, isPaired: boolean, { report }: ResourceContext, compile: Compile): void {
  const [text, optionalOldSelf, self] = [rule.get('rule'), rule.get('optionalOldSelf'), celTypeOf(schema)];
  if (!text?.string) return;
  if (!self) return report(text, 'CEL cannot see a value that has no type (failed to construct type information).');
  const variables = new Map([['self', self], ['oldSelf', optionalOldSelf?.boolean ? typeNamed('optional', self) : self]]);
  compile(text, variables, ['bool']);
  compile(rule.get('messageExpression'), variables, ['string']);
  const parsed = parseCel(text.text);
  if (!('words' in parsed)) return;
  if (!parsed.words.has('oldSelf')) {
    if (optionalOldSelf) report(optionalOldSelf.key, '"optionalOldSelf" may not be set if oldSelf is not used in the rule.');
  } else if (!isPaired) {
    report(text, 'oldSelf cannot be used on the uncorrelatable portion of the schema: a list above it is not of x-kubernetes-list-type map.');
  }
}
