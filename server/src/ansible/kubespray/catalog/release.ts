// What we know of one Kubespray release or checkout: facts only.

export type Shape = 'list' | 'map' | 'boolean' | 'number' | 'string';

export const SHAPE_NAMES: Record<Shape, string> = {
  list: 'list',
  map: 'mapping',
  boolean: 'boolean',
  number: 'number',
  string: 'string',
};

export type Plain = string | number | boolean | null | readonly Plain[] | { readonly [key: string]: Plain };

export interface Variable {
  /**
   * `default`: a role has one. `optional`: roles read it if it is set. `fixed`: a role's vars outrank the inventory.
   * `internal`: roles mention it, but it is not meant for inventories. `unread`: only the sample has it.
   */
  readonly origin: 'default' | 'optional' | 'fixed' | 'internal' | 'unread';
  /** Any, if left out. */
  readonly shapes?: readonly Shape[];
  /** The keys that templates read within it with no default or test, as paths such as `[].name`. */
  readonly keys?: readonly string[];
  /** Left out if it is a template, is long, or differs between roles. */
  readonly default?: Plain;
  /** Some reader does not see the default, so setting the same value is not the same as leaving it out. */
  readonly isDefaultLocal?: true;
  /** The values that an assert allows. */
  readonly values?: readonly (string | number)[];
  /** An assert wants a true boolean. */
  readonly isAssertedBoolean?: true;
  /** A string does no harm in place of a boolean: every reader converts it, or one compares it with words. */
  readonly takesWords?: true;
  /** Roles loop over it or measure it without asking whether it is empty. */
  readonly failsOnNull?: true;
  /** An assert fails if it is set at all. */
  readonly isRefused?: true;
  /** An assert fails if it is unset or empty, where its role runs. */
  readonly isRequired?: true;
  /** Some assert reads it. This tells which of the asserts on several values a checkout has. */
  readonly isAsserted?: true;
  /** For a version: whether it is written with a leading `v`. */
  readonly hasV?: boolean;
  readonly checksums?: Checksums;
  /** For a default that is looked up by the minor version of Kubernetes: those that it has a value for. */
  readonly byMinor?: { readonly table: string; readonly versions: readonly string[] };
}

export interface Checksums {
  /** The variable that holds the table, and the one that holds the entry looked up in it. */
  readonly table: string;
  readonly entry: string;
  /** Newest first, spelt as in the table. */
  readonly versions: readonly string[];
}

export interface Facts {
  readonly variables: ReadonlyMap<string, Variable>;
  /** Plays put the control plane and the nodes into k8s_cluster, so no inventory need declare it. */
  readonly buildsClusterGroup: boolean;
  /** What galaxy.yml says, which is not always the tag. */
  readonly galaxyVersion: string | undefined;
}

export interface Release extends Facts {
  /** The tag; for a checkout, the tag that it is most like. */
  readonly version: string;
  /** For messages, such as `Kubespray 2.27.0`. */
  readonly label: string;
}

/** Whether an inventory is meant to set it. */
export function isPublic(variable: Variable | undefined): variable is Variable & { origin: 'default' | 'optional' } {
  return variable?.origin === 'default' || variable?.origin === 'optional';
}

export function kubernetesVersionsOf({ variables }: Facts): readonly string[] {
  return variables.get('kube_version')?.checksums?.versions ?? [];
}
