import type { FileReader, FolderEntry, Unreadable } from '../project/database';
import { baseName, folderOf } from '../project/paths';
import { compareText } from './merge';

/** The disk, with texts in memory laid over it: unsaved edits, standard input and fixes not yet written. */
export class OverlayReader implements FileReader {
  readonly texts = new Map<string, string>();

  constructor(private readonly disk: FileReader) {}

  read(path: string): string | Unreadable | undefined {
    return this.texts.get(path) ?? this.disk.read(path);
  }

  list(folder: string): readonly FolderEntry[] | undefined {
    const onDisk = this.disk.list(folder);
    const unsaved = [...this.texts.keys()].filter((path) => folderOf(path) === folder).map(baseName).filter((name) => !onDisk?.some((entry) => entry.name === name));
    if (unsaved.length === 0) return onDisk;
    return [...(onDisk ?? []), ...unsaved.map((name) => ({ name, isFolder: false }))].sort((a, b) => compareText(a.name, b.name));
  }
}
