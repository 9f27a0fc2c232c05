// A chart with the values that a controller or Kustomize gives it.
import type { Resource } from '../../../kubernetes/resource';
import type { Node } from '../../../text/tree';
import { nodesFrom } from '../../trees';

export interface Release {
  /** Where its chart is named. */
  readonly at: Node;
  /** Where the chart lies, if in this repository. */
  readonly folder: string | undefined;
  /** Undefined for a chart of this repository, and where the files do not tell which chart is meant. */
  readonly pin: ChartPin | undefined;
  /** Undefined if it is filled in later. */
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  /** Weakest first, without the chart's own `values.yaml`. */
  readonly layers: readonly Layer[];
  /** Paths within the chart of further values files, which lie below the layers. */
  readonly chartValuesFiles?: readonly string[];
  /** The kind of its deployer, with those of its fields that one level of indentation turns into values. */
  readonly deployer?: { readonly kind: string; readonly fields: RegExp };
  readonly skipsSchema?: boolean;
  readonly skipsCrds?: boolean;
  /** Flux's, each with the fields of a kustomization. */
  readonly postRenderers?: readonly Node[];
}

/** A mapping of values, or one assignment. Undefined if it is out of view. */
export type Layer = Node | Assignment | undefined;

/** As `--set PATH=VALUE` does it. Unlike a mapping, this can change one item of a list. */
export interface Assignment {
  readonly kind: 'assignment';
  readonly path: Node;
  readonly steps: readonly (string | number)[];
  readonly value: Node;
}

/** A chart that lies outside this repository. */
export interface ChartPin {
  readonly source: 'http' | 'oci' | 'git';
  /** Of the chart repository, of the chart itself with `oci://`, or of the git repository. Undefined if it is out of view. */
  readonly url: string | undefined;
  /** The chart's name; in git, its path. */
  readonly name: string;
  /** Empty for the newest version, the tag `latest` or the default branch. */
  readonly version: string;
  /** `range` takes in exact versions; `ref` is a full git ref; `revision` is Argo CD's, which may be any of these. */
  readonly versionIs: 'range' | 'tag' | 'branch' | 'commit' | 'ref' | 'revision';
  /** Of an OCI manifest. It wins over the version. */
  readonly digest?: string | undefined;
  /** A pattern that OCI tags must match to count for a range. */
  readonly tagFilter?: string | undefined;
}

export function pinKey({ source, url, name, version, versionIs, digest, tagFilter }: ChartPin): string {
  return JSON.stringify([source, url, name, version, versionIs, digest, tagFilter]);
}

/** A chart of an HTTP repository or, with `oci://`, of a registry. */
export function pinInRepository(url: string | undefined, name: string, version: string): ChartPin {
  const base = url?.replace(/\/+$/, '');
  return base?.startsWith('oci://')
    ? { source: 'oci', url: `${base}/${name}`, name, version, versionIs: 'range' }
    : { source: 'http', url: base, name, version, versionIs: 'range' };
}

/** An object that is deployed beside a release, or for a Secret the object that makes it. */
export type Finder = (kind: string, name: string, namespace: string | undefined) => Resource | undefined;

export function finderAmong(resources: readonly Resource[]): Finder {
  return (kind, name, namespace) => {
    const named = resources.filter((each) => each.kind === kind && each.name === name);
    return named.find((each) => each.namespace === namespace) ?? named.find((each) => !each.namespace || !namespace);
  };
}

/** The files in which a release names its chart and writes its values. */
export function filesOfRelease({ at, layers }: Release): string[] {
  const written = layers.flatMap((layer) => (layer?.kind === 'assignment' ? layer.path : (layer ?? [])));
  return [...new Set([at, ...written].flatMap((root) => nodesFrom(root).map(({ source }) => source.file)))];
}
