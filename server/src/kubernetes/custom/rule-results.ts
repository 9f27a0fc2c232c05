// Runs the `x-kubernetes-validations` of a CRD, as the server does when it creates an object.
import { onFirstUse } from '../../libraries';
import { isSecret } from '../../text/redactor';
import type { Node } from '../../text/tree';
import { Budget } from '../cel/budget';
import { evaluate, type Outcome } from '../cel/runtime';
import { parseCel, type Parsed } from '../cel/syntax';
import { optional, type Value } from '../cel/values';
import type { CustomSite } from './violations';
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
    if (schema.rules.length === 0 || node.isNull || node.isUnknown) continue;
    const variables = { self: values.of(node, schema), oldSelf: noOldValue() };
    for (const rule of schema.rules) {
      const expression = parsedIn(rule.get('rule'));
      const readsOld = 'words' in expression && expression.words.has('oldSelf');
      if (readsOld && rule.get('optionalOldSelf')?.boolean !== true) continue;
      const outcome = run(expression, variables, budget);
      if (outcome.kind === 'unknown' || (outcome.kind === 'value' && outcome.value !== false)) continue;
      const message = outcome.kind === 'value' ? messageOf(rule, node, variables, budget) : failureOf(rule, outcome);
      const isEvaluated = outcome.kind !== 'unevaluated';
      results.push({ site, node: blamed(node, rule), rule, isEvaluated, message, mayPassUpdate: readsOld });
    }
  }
  return results;
}

const noOldValue = onFirstUse(() => optional(undefined));

function parsedIn(field: Node | undefined): Parsed {
  return field?.string === undefined ? { problem: 'its text is not known', isOurLimit: true } : parseCel(field.string);
}

function run(expression: Parsed, variables: Record<string, Value>, budget: Budget): Outcome {
  return 'tree' in expression
    ? evaluate(expression.tree, variables, budget)
    : { kind: 'unevaluated', reason: expression.problem };
}

const textIn = (rule: Node, name: string) => oneLine(rule.get(name)?.text ?? '');

function messageOf(rule: Node, node: Node, variables: Record<string, Value>, budget: Budget): string {
  const computed = computedMessage(rule, node, variables, budget);
  return computed ?? (textIn(rule, 'message') || `failed rule: ${textIn(rule, 'rule')}`);
}

function failureOf(rule: Node, { kind, reason }: Extract<Outcome, { reason: string }>): string {
  return kind === 'refused' ? `${reason} evaluating rule: ${textIn(rule, 'message') || textIn(rule, 'rule')}` : reason;
}

/** It may quote any value below the rule, so it is not used where one is secret. */
function computedMessage(rule: Node, node: Node, variables: Record<string, Value>, budget: Budget): string | undefined {
  if (!rule.get('messageExpression') || isSecret(node)) return undefined;
  const outcome = run(parsedIn(rule.get('messageExpression')), variables, budget);
  const text = outcome.kind === 'value' && typeof outcome.value === 'string' ? outcome.value.trim() : '';
  return text === '' || /[\r\n]/.test(text) ? undefined : oneLine(text);
}

function blamed(node: Node, rule: Node): Node {
  const names = parseFieldPath(rule.get('fieldPath')?.text ?? '') ?? [];
  return names.reduce<Node>((above, name) => above.get(name) ?? above, node);
}
