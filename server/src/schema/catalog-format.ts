// The layout of server/data/operators. A set of releases is a bit mask over a project's `releases`.
import type { Shape } from './schema';

export const BOUNDS = [
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minProperties',
  'maxProperties',
] as const;

export type Bound = (typeof BOUNDS)[number];

/** Its parts are positions in the `types` of its group. */
export interface PackedType
  extends
    Pick<Shape<number>, 'type' | 'fields' | 'values' | 'items' | 'required' | 'enum'>,
    Partial<Record<Bound, number>> {
  /** An earlier type, all of whose fields it has, unless its own `fields` say otherwise. */
  readonly extends?: number;
  /** It takes other fields besides its own. */
  readonly isOpen?: boolean;
}

/** PROJECT/GROUP.json */
export interface PackedGroup {
  /** By `kind version`: its different types, with the releases that have them. */
  readonly roots: Record<string, [releases: number, type: number][]>;
  readonly types: readonly PackedType[];
}

export interface Project {
  readonly name: string;
  /** On GitHub. */
  readonly repository: string;
  readonly license: string;
  /** Oldest first. */
  readonly releases: readonly string[];
  /** The releases that are so recent that many still run them. */
  readonly current: number;
  /** The Helm charts, images and GitHub repositories whose version is the project's release. */
  readonly installers: readonly string[];
}

export interface PackedProject extends Project {
  /** By `group kind`. `versions` has the releases that serve each. */
  readonly kinds: Record<string, [plural: string, namespaced: boolean, versions: Record<string, number>]>;
}

/** index.json, by the project's id. */
export type CatalogIndex = Record<string, PackedProject>;
