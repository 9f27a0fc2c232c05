// The state of one `kustomize build`, which each of its steps changes.
import type { Database } from '../../project/database';
import { yamlDocuments } from '../../project/documents';
import type { Severity } from '../../project/settings';
import type { Span } from '../../text/source';
import type { Node } from '../../text/tree';
import type { YamlDocument } from '../../text/yaml/document';
import { append } from '../../util/grouping';
import type { Release } from '../helm/release/model';
import type { Configuration } from './field-specs';
import { isComponent, locate, type Location, type Plan } from './kustomization';
import { inDoubt, namesOf, type BuiltObject } from './object';

/** Why `kustomize build` would fail or do less than it was told, or why we cannot follow it. */
export interface Problem extends ProblemDetails {
  readonly kind: 'cycle' | 'duplicate' | 'no match' | 'patch' | 'invalid' | 'not built';
  readonly at: Node | Span;
  readonly message: string;
}

export interface ProblemDetails {
  /** Lower than an error. */
  readonly severity?: Severity | undefined;
  readonly related?: readonly { readonly at: Span; readonly message: string }[] | undefined;
  /** The scalar at fault probably ought to say this. */
  readonly meant?: string | undefined;
}

/** A path in a kustomization, and what was found there. */
export interface PathLink {
  readonly entry: Node;
  readonly folder: string;
  readonly found: Location;
  readonly expects: 'file' | 'secret file' | 'folder' | 'either';
}

export interface Build {
  readonly objects: readonly BuiltObject[];
  readonly configuration: Configuration;
  /** The names of its `vars`, which the outermost build fills in. */
  readonly variables: readonly string[];
  /** The images that were given another name, at any level. */
  readonly renamedImages: readonly { readonly old: string; readonly newName: string }[];
  /** There may be further objects, or these may have other names. */
  readonly isIncomplete: boolean;
  /** The entries, at any level, that could not be followed: remote bases, charts, plugins and missing files. */
  readonly unfollowed: readonly Node[];
  /** Patches for objects that are out of view. */
  readonly unappliedPatches: readonly Node[];
  /** Those of its own level and its components. A base has its own. */
  readonly problems: readonly Problem[];
  readonly links: readonly PathLink[];
  /** The charts that its own level and its components inflate. */
  readonly releases: readonly Release[];
}

export class Builder implements Build {
  objects: BuiltObject[] = [];
  configuration: Configuration = [];
  variables: readonly string[] = [];
  renamedImages: Build['renamedImages'] = [];
  isIncomplete = false;
  unfollowed: readonly Node[] = [];
  unappliedPatches: readonly Node[] = [];
  readonly problems: Problem[] = [];
  readonly links: PathLink[] = [];
  readonly releases: Release[] = [];
  componentsApplied = 0;
  private byName = { objects: this.objects, count: 0, positions: new Map<string, number[]>() };

  constructor(
    readonly db: Database,
    /** The level being applied: the build's own, or a component's. */
    public plan: Plan,
  ) {}

  result(): Build {
    const { objects, isIncomplete, problems, links, releases } = this;
    const { configuration, variables, renamedImages, unfollowed, unappliedPatches } = this;
    const inherited = { configuration, variables, renamedImages, unfollowed, unappliedPatches };
    return { objects, isIncomplete, problems, links, releases, ...inherited };
  }

  /** Takes over all that a base hands to its overlays, except its objects. */
  inherit(base: Build): void {
    this.isIncomplete ||= base.isIncomplete;
    this.configuration = union(this.configuration, base.configuration);
    this.variables = union(this.variables, base.variables);
    this.renamedImages = union(this.renamedImages, base.renamedImages);
    this.unfollowed = union(this.unfollowed, base.unfollowed);
    this.unappliedPatches = union(this.unappliedPatches, base.unappliedPatches);
  }

  report(kind: Problem['kind'], at: Node | Span, message: string, details: ProblemDetails = {}): void {
    const { isApproximate, isPresumed, file } = this.plan;
    if (isApproximate) return;
    const severity = details.severity ?? (isPresumed && at.source.file !== file ? 'warning' : undefined);
    this.problems.push({ ...details, kind, at, message, severity });
  }

  /** Only if no further object may exist. */
  reportNoMatch(at: Node, message: string, details?: ProblemDetails): void {
    if (!this.isIncomplete) this.report('no match', at, message, details);
  }

  /** Components and Flux objects are written for many builds, so their entries need not match in each. */
  isShared(entry: Node): boolean {
    return isComponent(this.plan) || entry.source.file !== this.plan.file;
  }

  change(change: (object: BuiltObject) => BuiltObject): void {
    this.objects = this.objects.map(change);
  }

  /** Where the objects stand that have or had a name. Whoever renames or removes one must replace `objects`. */
  positionsOf(name: string): readonly number[] {
    if (this.byName.objects !== this.objects) this.byName = { objects: this.objects, count: 0, positions: new Map() };
    const { byName, objects } = this;
    for (; byName.count < objects.length; byName.count++) {
      for (const each of new Set(namesOf(objects[byName.count]!))) append(byName.positions, each, byName.count);
    }
    return byName.positions.get(name) ?? [];
  }

  /** For an entry whose objects are out of view. */
  skip(entry: Node): void {
    this.isIncomplete = true;
    this.unfollowed = [...this.unfollowed, entry];
  }

  /** After a step that could not be followed. */
  doubt(concerns: (object: BuiltObject) => boolean = () => true): void {
    this.isIncomplete = true;
    this.change((object) => (concerns(object) ? inDoubt(object) : object));
  }

  follow(entry: Node, expects: PathLink['expects'], written = entry.text): Location {
    const { folder, isApproximate } = this.plan;
    const found = locate(this.db, folder, entry, written);
    if (!isApproximate) this.links.push({ entry, folder, found, expects });
    return found;
  }

  /** Undefined if the entry names no file that we can read. */
  documentsAt(entry: Node): readonly YamlDocument[] | undefined {
    const found = this.follow(entry, 'file');
    return found.is === 'file' ? this.db.get(yamlDocuments, found.path) : undefined;
  }
}

function union<Item>(a: readonly Item[], b: readonly Item[]): readonly Item[] {
  return b.length === 0 ? a : [...new Set([...a, ...b])];
}
