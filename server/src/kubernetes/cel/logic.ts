// CEL's logic is commutative: one operand that settles the result makes up for any that fail or are unknown.
import { Refusal, refuse, typeNameOf, unknownValue, type Value } from './values';

/** A value that must be a boolean; undefined if it is unknown. */
export function truthOf(value: Value): boolean | undefined {
  if (typeof value === 'boolean') return value;
  return value === unknownValue() ? undefined : refuse(`no such overload for a condition of type ${typeNameOf(value)}`);
}

/** `settling` is true for `||` and `exists`, and false for `&&` and `all`. */
export function junction<T>(settling: boolean, operands: readonly T[], valueOf: (operand: T) => Value): Value {
  let isUnknown = false;
  let failure: unknown;
  for (const operand of operands) {
    try {
      const truth = truthOf(valueOf(operand));
      if (truth === settling) return settling;
      isUnknown ||= truth === undefined;
    } catch (error) {
      // What we could not evaluate may settle the result on the server, so it outranks a refusal.
      if (failure === undefined || (failure instanceof Refusal && !(error instanceof Refusal))) failure = error;
    }
  }
  if (isUnknown) return unknownValue();
  if (failure !== undefined) throw failure;
  return !settling;
}
