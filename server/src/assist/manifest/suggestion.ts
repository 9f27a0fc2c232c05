import type { Schema } from '../../schema/schema';
import type { Completion } from '../assistant';

/** A completion before it is spelt for its place. */
export interface Suggestion extends Omit<Completion, 'label' | 'replaces' | 'text'> {
  readonly value: string | number | boolean;
  /** For a field, what its value will be. */
  readonly schema?: Schema;
}
