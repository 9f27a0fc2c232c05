import type { Source, Span } from '../source';
import type { Field, Node } from '../tree';

export interface SyntaxProblem {
  readonly at: Span;
  readonly message: string;
  /** The text may be well-formed, but is past one of our limits. */
  readonly isLimit?: boolean;
}

export interface RepeatedKey {
  readonly earlier: Field;
  readonly later: Field;
}

/** One YAML document. Parsing never throws: broken text gives what could be read, and its problems. */
export interface YamlDocument {
  readonly source: Source;
  /** Absent when the document is empty. */
  readonly root: Node | undefined;
  readonly problems: readonly SyntaxProblem[];
  readonly repeatedKeys: readonly RepeatedKey[];
  /** Written keys, each with the one of its name that a later `<<` brings. */
  readonly keysAboveMerges?: readonly RepeatedKey[];
  /** The fast path read it, so it has none of the oddities on which readers differ. */
  readonly isEveryday?: boolean;
  /** Template logic decides which lines exist, so the tree is only an impression. */
  readonly isTemplate: boolean;
}

/** Whether the tree is what the real program would read. */
export function isSound(document: YamlDocument): boolean {
  return document.problems.length === 0 && !document.isTemplate;
}

/** Of a file's documents, the one that an offset in the file lies in. */
export function documentCovering(documents: readonly YamlDocument[], offset: number): YamlDocument | undefined {
  return documents.findLast(({ source }) => source.offset <= offset);
}
