import { groupOf } from '../api/built-in-groups';

/** A kind in one API version, as discovery lists it. */
export interface ServedKind {
  readonly apiVersion: string;
  /** Empty for the core group. */
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  readonly isNamespaced: boolean;
}

/** What a cluster serves. */
export class ServedApi {
  private readonly byName = new Map<string, ServedKind[]>();

  constructor(
    /** Within a group, the preferred version comes first. */
    readonly kinds: readonly ServedKind[],
    /** API versions that did not answer discovery, so that nothing is known of their kinds. */
    readonly brokenVersions: readonly string[] = [],
  ) {
    for (const served of kinds) this.byName.set(served.kind, [...this.named(served.kind), served]);
  }

  /** In every group and version. */
  named(kind: string): readonly ServedKind[] {
    return this.byName.get(kind) ?? [];
  }

  exactly(apiVersion: string, kind: string): ServedKind | undefined {
    return this.named(kind).find((served) => served.apiVersion === apiVersion);
  }

  /** The version to read a kind in. With no group, the built-in kind wins, as it does for kubectl. */
  preferred(kind: string, group?: string): ServedKind | undefined {
    return this.named(kind).find((served) => group === undefined || served.group === group);
  }

  /** Whether a kind that discovery did not list may be served all the same. */
  mayHide(group: string | undefined): boolean {
    return this.brokenVersions.some((apiVersion) => group === undefined || groupOf(apiVersion) === group);
  }
}

/** Such as `deployments.apps`: what kubectl and RBAC call a kind, and the name of its CRD. */
export function resourceName({ plural, group }: ServedKind): string {
  return group ? `${plural}.${group}` : plural;
}
