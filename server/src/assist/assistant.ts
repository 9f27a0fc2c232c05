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
  readonly kind: 'field' | 'value' | 'reference' | 'variable' | 'file' | 'folder';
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

export type TextChange = FileRange & { readonly text: string };

export interface Move {
  readonly from: string;
  readonly to: string;
}

export interface Renaming {
  /** The name under the cursor. */
  readonly at: FileRange;
  /** Why it cannot be renamed at all. */
  readonly refusal?: string | undefined;
  /** What a rename cannot reach. It is shown with the edit. */
  readonly caveat?: string;
  /** It is refused if it brings a new error or warning, which shows a place that was missed. */
  readonly isRechecked?: boolean;
  /** For the name of a file or folder. */
  readonly moveTo?: (name: string) => Move;
  to(name: string): readonly TextChange[] | { readonly refusal: string };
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

/** A base gives the same place in each of its overlays. */
export function distinct<Place extends FileRange>(places: readonly Place[]): Place[] {
  return [...new Map(places.map((place) => [`${place.start} ${place.file}`, place])).values()];
}
