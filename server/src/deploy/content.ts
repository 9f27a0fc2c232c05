// What a deployer asks for, before anything is built.
import type { Node } from '../text/tree';
import type { Plan } from './kustomize/kustomization';

export interface Content {
  readonly parts: readonly Part[];
  readonly unknowns: readonly Unknown[];
  readonly missingPaths: readonly MissingPath[];
}

/** What is built in one go: a kustomization, a file of plain manifests or a chart. */
export interface Part {
  /** The file on whose behalf its objects are judged. Without `plan` or `chart`, it is built as it stands. */
  readonly home: string;
  /** The folder's kustomization as the controller edits or writes it. */
  readonly plan?: Plan | undefined;
  readonly chart?: Chart | undefined;
  /** For namespaced objects that have none. */
  readonly defaultNamespace?: string | undefined;
}

export interface Chart {
  /** A HelmRelease's `spec`, or an Application's source. */
  readonly source: Node;
  /** Where the chart lies, if in this repository. */
  readonly folder: string | undefined;
}

/** Something that is deployed and that the files do not show. */
export interface Unknown {
  readonly at: Node;
  /** Such as `the files of another repository`. */
  readonly what: string;
  /** It may deploy the files below this folder. */
  readonly below?: string | undefined;
}

export interface MissingPath {
  readonly at: Node;
  /** The folder that the path starts from. */
  readonly top: string;
  readonly path: string;
  /** A remote of this repository is the source. Otherwise only the source's other paths say so. */
  readonly isCertain: boolean;
  /** The source asks for a revision that may differ from these files. */
  readonly isPinned: boolean;
}

export const OTHER_REPOSITORY = 'the files of another repository';

export const NO_CONTENT: Content = { parts: [], unknowns: [], missingPaths: [] };

export const withParts = (...parts: Part[]): Content => ({ ...NO_CONTENT, parts });

export const unknownContent = (at: Node, what: string, below?: string): Content => ({
  ...NO_CONTENT,
  unknowns: [{ at, what, below }],
});

export function joinContents(contents: readonly Content[]): Content {
  return {
    parts: contents.flatMap(({ parts }) => parts),
    unknowns: contents.flatMap(({ unknowns }) => unknowns),
    missingPaths: contents.flatMap(({ missingPaths }) => missingPaths),
  };
}
