import type { Node } from '../../text/tree';

/** Whether a label's value, or its absence, meets an entry of `matchExpressions`. Undefined for an unknown operator. */
export function meetsRequirement(requirement: Node, value: string | undefined): boolean | undefined {
  const operator = requirement.get('operator')?.text;
  if (operator === 'Exists' || operator === 'DoesNotExist') return (value !== undefined) === (operator === 'Exists');
  if (operator !== 'In' && operator !== 'NotIn') return undefined;
  return requirement.select('values[]').some(({ text }) => text === value) === (operator === 'In');
}
