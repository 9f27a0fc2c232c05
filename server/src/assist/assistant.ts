// Editor services other than findings. Like rules, they are pure and read only through the database.
import type { Database } from '../project/database';
import type { FileRange } from '../text/source';

export interface Cursor {
  readonly db: Database;
  readonly file: string;
  /** From the start of the file. */
  readonly offset: number;
}

export interface Hover {
  readonly at: FileRange;
  /** The user's text goes in through `escapeMarkdown`. */
  readonly markdown: string;
}

export interface Completion {
  readonly label: string;
  readonly kind: 'field' | 'value' | 'reference' | 'variable';
  readonly replaces: FileRange;
  /** The label, if left out. Further lines bring their whole indentation. */
  readonly text?: string;
  readonly detail?: string;
  readonly markdown?: string;
  /** Lower comes first. */
  readonly rank?: number;
}

export interface Lens {
  readonly at: FileRange;
  readonly title: string;
  /** Where a click leads. */
  readonly target?: FileRange;
}

export interface Renaming {
  /** The name under the cursor. */
  readonly at: FileRange;
  /** Why it cannot be renamed at all. */
  readonly refusal?: string;
  /** What a rename cannot reach. It is shown with the edit. */
  readonly caveat?: string;
  to(name: string): readonly (FileRange & { readonly text: string })[] | { readonly refusal: string };
}

export interface Assistant {
  hover?(cursor: Cursor): Hover | undefined;
  complete?(cursor: Cursor): readonly Completion[];
  definition?(cursor: Cursor): readonly FileRange[];
  references?(cursor: Cursor): readonly FileRange[];
  /** Asked once the workspace is read. */
  rename?(cursor: Cursor): Renaming | undefined;
  lenses?(db: Database, file: string): readonly Lens[];
}
