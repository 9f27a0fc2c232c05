import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Location, Range, TextDocumentPositionParams, WorkspaceEdit } from 'vscode-languageserver/node';
import type { Cursor, TextChange } from '../assist/assistant';
import type { Workspace } from '../engine/workspace';
import { LineMap } from '../text/lines';
import type { FileRange } from '../text/source';
import { groupBy } from '../util/grouping';
import { pathOfUri, uriOfPath } from './uris';

/** Translates between the engine's paths and offsets and the protocol's URIs and positions. */
export class Places {
  private lastLines: LineMap | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly openDocuments: ReadonlyMap<string, TextDocument>,
  ) {}

  /** An open file keeps the editor's own spelling of its URI. */
  uri(path: string): string {
    return this.openDocuments.get(path)?.uri ?? uriOfPath(path);
  }

  range({ file, start, end }: FileRange): Range {
    const open = this.openDocuments.get(file);
    if (open) return { start: open.positionAt(start), end: open.positionAt(end) };
    const text = this.workspace.textOf(file) ?? '';
    if (this.lastLines?.text !== text) this.lastLines = new LineMap(text);
    return { start: this.lastLines.position(start), end: this.lastLines.position(end) };
  }

  location(range: FileRange): Location {
    return { uri: this.uri(range.file), range: this.range(range) };
  }

  cursor({ textDocument, position }: TextDocumentPositionParams): Cursor {
    const file = pathOfUri(textDocument.uri);
    const offset =
      this.openDocuments.get(file)?.offsetAt(position) ??
      new LineMap(this.workspace.textOf(file) ?? '').offset(position);
    return { db: this.workspace.db, file, offset };
  }

  /** One undoable edit. It names the versions that it was made for, so the editor refuses it after any further change. */
  workspaceEdit(edits: readonly TextChange[]): WorkspaceEdit {
    const documentChanges = [...groupBy(edits, ({ file }) => file)].map(([file, own]) => ({
      textDocument: { uri: this.uri(file), version: this.openDocuments.get(file)?.version ?? null },
      edits: own.map((edit) => ({ range: this.range(edit), newText: edit.text })),
    }));
    return { documentChanges };
  }
}
