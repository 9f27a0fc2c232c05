// The layout of server/data/kubernetes.json. A set of releases is a bit mask over `releases`.
import type { Shape } from './schema';

export interface PackedSchema extends Partial<Shape<PackedSchema>> {
  /** The name of a type, whose shape the other keys add to. */
  readonly ref?: string;
}

export interface PackedKind {
  readonly type: string;
  readonly plural: string;
  readonly namespaced: boolean;
  /** Releases that serve it by default. */
  served: number;
  /** Releases that serve it only when it is switched on. */
  optional: number;
}

export interface SchemaPack {
  readonly releases: readonly string[];
  /** By `apiVersion kind`. */
  readonly kinds: Record<string, PackedKind>;
  /** Each type's different shapes, with the releases that have them. */
  readonly types: Record<string, [releases: number, schema: PackedSchema][]>;
}
