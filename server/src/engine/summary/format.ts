// What a check of the whole workspace leaves for later ones: what each file defines, lists and names, and what its
// check read. It holds paths, the names of objects and digests, and no other text of any file.

/** Tables are parallel typed arrays, which load without being parsed. A column of texts holds positions in `texts`. */
export interface Summary {
  readonly texts: readonly string[];
  readonly steps: Steps;
  /** The workspace's files, sorted. */
  readonly files: readonly string[];
  /** By path, for the files that were read. One whose stamp is the same need not be read again. */
  readonly stamps: ReadonlyMap<string, string | undefined>;
  /** For each file, the step that checked it. */
  readonly checks: Int32Array;
  /** For each file, how many objects were judged on its behalf. */
  readonly objects: Int32Array;
  /** For each file with reports, the files whose checks gave them. */
  readonly checkers: ReadonlyMap<string, readonly string[]>;
  /** By position in `allIndexes`; those that nothing used are missing. */
  readonly indexes: readonly (SavedIndex | undefined)[];
}

/** The queries that ran. One that is no checkpoint and no look-up counts as changed once any of its sources does. */
export interface Steps {
  /** A position in `CHECKPOINTS`, or `LOOK_UP`, or `PLAIN`. */
  readonly kinds: Int32Array;
  /** A checkpoint's key, as a text; for a look-up, its index. */
  readonly subjects: Int32Array;
  /** Of a checkpoint's result, or of a look-up's key. */
  readonly digests: Float64Array;
  /** Where each step's part of `sources` ends. */
  readonly ends: Int32Array;
  /** Steps, in the order in which they were read. */
  readonly sources: Int32Array;
}

export const [PLAIN, LOOK_UP] = [-1, -2];
/** In place of a step that read nothing that can change, or of a text. */
export const NONE = -1;

/** One row for each entry, sorted by key and then by file. */
export interface SavedIndex {
  /** For each file, the step that gave its entries. */
  readonly steps: Int32Array;
  readonly keys: Float64Array;
  readonly files: Int32Array;
  readonly digests: Float64Array;
  /** An item that is a path or an id, as a text. Any other is computed again from its file. */
  readonly items: Int32Array;
}
