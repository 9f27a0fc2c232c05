import type { FileReader, FolderEntry, Unreadable } from '../project/database';
import { isWithin } from '../project/paths';
import { compareText } from '../util/sorted';

/** The disk, with texts in memory laid over it: unsaved edits, standard input and fixes not yet written. */
export class OverlayReader implements FileReader {
  readonly texts = new Map<string, string>();

  constructor(private readonly disk: FileReader) {}

  read(path: string): string | Unreadable | undefined {
    return this.texts.get(path) ?? this.disk.read(path);
  }

  resolve(path: string): string | undefined {
    return this.disk.resolve(path);
  }

  stampOf(path: string): string | undefined {
    return this.texts.has(path) ? undefined : this.disk.stampOf?.(path);
  }

  list(folder: string): readonly FolderEntry[] | undefined {
    const unsaved = new Map<string, FolderEntry>();
    for (const path of this.texts.keys()) {
      if (path === folder || !isWithin(folder, path)) continue;
      const [name = '', ...below] = path.slice(folder.length).replace(/^\//, '').split('/');
      unsaved.set(name, { name, isFolder: below.length > 0 });
    }
    const onDisk = this.disk.list(folder);
    if (unsaved.size === 0) return onDisk;
    for (const entry of onDisk ?? []) unsaved.set(entry.name, entry);
    return [...unsaved.values()].sort((a, b) => compareText(a.name, b.name));
  }
}
