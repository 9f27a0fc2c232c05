// Runs the `x-kubernetes-validations` of a CRD, as the server does when it creates an object.
import { isSecret } from '../../text/redactor';
import type { Node } from '../../text/tree';
import { Budget, evaluate, type Outcome } from '../cel/runtime';
import { parseCel } from '../cel/syntax';
import { optional, type Value } from '../cel/values';
import type { CustomSite } from './breaches';
import { CelValues } from './cel-view';
import { parseFieldPath } from './field-path';

export interface RuleResult {
  readonly site: CustomSite;
  /** The value that the rule blames. */
  readonly node: Node;
  /** The entry of `x-kubernetes-validations`. */
  readonly rule: Node;
  readonly isEvaluated: boolean;
  /** The server's words for a broken rule, or why we could not evaluate it. */
  readonly message: string;
  /** The rule also reads the stored object, so an update may pass. */
  readonly mayPassUpdate: boolean;
}

const LONGEST_MESSAGE = 400;
const oneLine = (text: string) => text.trim().replace(/\s+/g, ' ').slice(0, LONGEST_MESSAGE);

/** The rules that are broken or could not be evaluated. */
export function ruleResultsAt(sites: readonly CustomSite[]): RuleResult[] {
  const [budget, values] = [new Budget(), new CelValues()];
  const results: RuleResult[] = [];
  for (const site of sites) {
    const { node, schema } = site;
    if (node.isNull || node.isUnknown) continue;
    for (const rule of schema.rules) {
      const text = rule.get('rule')?.text ?? '';
      const parsed = parseCel(text);
      const readsOld = 'words' in parsed && parsed.words.has('oldSelf');
      if (readsOld && rule.get('optionalOldSelf')?.boolean !== true) continue;
      const variables = { self: values.of(node, schema), oldSelf: optional(undefined) };
      const outcome = run(rule.get('rule'), variables, budget);
      if (outcome.kind === 'unknown' || (outcome.kind === 'value' && outcome.value !== false)) continue;
      const isEvaluated = outcome.kind !== 'unevaluated';
      const written = oneLine(rule.get('message')?.text ?? '');
      const message =
        outcome.kind === 'value' ? (computedMessage(rule, node, variables, budget) ?? (written || `failed rule: ${oneLine(text)}`))
        : isEvaluated ? `${outcome.reason} evaluating rule: ${written || oneLine(text)}` : outcome.reason;
      results.push({ site, node: blamed(node, rule), rule, isEvaluated, message, mayPassUpdate: readsOld });
    }
  }
  return results;
}

function run(expression: Node | undefined, variables: Record<string, Value>, budget: Budget): Outcome {
  if (expression?.string === undefined) return { kind: 'unevaluated', reason: 'its text is not known' };
  const parsed = parseCel(expression.string);
  return 'tree' in parsed ? evaluate(parsed.tree, variables, budget) : { kind: 'unevaluated', reason: parsed.problem };
}

/** It may quote any value below the rule, so it is not used where one is secret. */
function computedMessage(rule: Node, node: Node, variables: Record<string, Value>, budget: Budget): string | undefined {
  const outcome = rule.get('messageExpression') && !holdsSecret(node) ? run(rule.get('messageExpression'), variables, budget) : undefined;
  return outcome?.kind === 'value' && typeof outcome.value === 'string' && !/[\r\n]/.test(outcome.value.trim()) ? oneLine(outcome.value) || undefined : undefined;
}

function blamed(node: Node, rule: Node): Node {
  const names = parseFieldPath(rule.get('fieldPath')?.text ?? '') ?? [];
  return names.reduce<Node>((above, name) => above.get(name) ?? above, node);
}

function holdsSecret(node: Node): boolean {
  return node.kind === 'scalar' ? isSecret(node) : node.children.some(holdsSecret);
}
