import { nodeCrypto } from '../../libraries';
import type { FileReader, FolderEntry, Unreadable } from '../../project/database';
import { kindByName } from '../../project/documents';
import { baseName, folderOf, foldersAbove, isWithin, joinPath } from '../../project/paths';
import { decode } from '../files/encoding';
import { blobs, treeOf, type TreeEntry } from './commands';

const MAX_LINKS = 40;

/**
 * A commit's files, at the paths where a checkout would put them. Git is asked only for those that differ from the present
 * ones. Submodules, and whatever lies outside the repository, count as unchanged.
 */
export class Revision implements FileReader {
  private readonly entries = new Map<string, TreeEntry>();
  private readonly folders = new Map<string, string[]>();
  private readonly texts = new Map<string, string>();
  private readonly linkTargets = new Map<string, string>();

  constructor(
    private readonly repository: string,
    commit: string,
    roots: readonly string[],
    private readonly present: FileReader,
  ) {
    this.folders.set(repository, []);
    for (const [name, entry] of treeOf(repository, commit)) {
      const path = `${repository}/${name}`;
      if (!roots.some((root) => isWithin(root, path))) continue;
      this.entries.set(path, entry);
      this.enter(path);
    }
  }

  /** Those of the present files that it has too, and the files of known names that have been deleted since. */
  filesBeside(present: ReadonlySet<string>): string[] {
    const own = [...this.entries].flatMap(([path, { type }]) =>
      type === 'file' && (present.has(path) || (kindByName(path) && !this.present.resolve(path))) ? path : [],
    );
    this.load(own);
    const others = [...present].filter((path) => !this.texts.has(path) && this.read(path) !== undefined);
    return [...own, ...others];
  }

  read(path: string): string | Unreadable | undefined {
    const known = this.texts.get(path);
    if (known !== undefined) return known;
    const real = this.resolve(path);
    if (real === undefined || !this.covers(real)) return real && this.present.read(real);
    if (!this.entries.has(real)) return undefined;
    if (!this.texts.has(real)) this.load([real]);
    return this.texts.get(real);
  }

  list(folder: string): readonly FolderEntry[] | undefined {
    const real = this.folders.has(folder) ? folder : this.resolve(folder);
    if (real === undefined) return undefined;
    if (!this.covers(real)) return this.present.list(real);
    return this.folders
      .get(real)
      ?.sort()
      .flatMap((path) => {
        const isLink = this.entries.get(path)?.type === 'link';
        const target = isLink ? this.resolve(path) : path;
        return target === undefined
          ? []
          : { name: baseName(path), isFolder: this.entries.get(target)?.type !== 'file', isLink };
      });
  }

  resolve(path: string, linksFollowed = 0): string | undefined {
    if (this.folders.has(path) || this.entries.get(path)?.type === 'file') return path;
    if (!this.covers(path)) return this.present.resolve(path) && path;
    const link = [path, ...foldersAbove(path)].find((above) => this.entries.get(above)?.type === 'link');
    if (link === undefined || linksFollowed === MAX_LINKS) return undefined;
    if (!this.linkTargets.has(link))
      this.linkTargets.set(link, blobs(this.repository, [this.entries.get(link)!.id]).toString());
    const target = this.linkTargets.get(link)!;
    return this.resolve(
      joinPath(target.startsWith('/') ? '/' : folderOf(link), target + path.slice(link.length)),
      linksFollowed + 1,
    );
  }

  private covers(path: string): boolean {
    return (
      isWithin(this.repository, path) &&
      ![path, ...foldersAbove(path)].some((above) => this.entries.get(above)?.type === 'submodule')
    );
  }

  private enter(path: string): void {
    const folder = folderOf(path);
    if (!this.folders.has(folder)) {
      this.folders.set(folder, []);
      this.enter(folder);
    }
    this.folders.get(folder)!.push(path);
  }

  private load(paths: readonly string[]): void {
    const changed = paths.filter((path) => {
      const text = this.present.read(path);
      const isSame = typeof text === 'string' && hasId(text, this.entries.get(path)!.id);
      if (isSame) this.texts.set(path, text);
      return !isSame;
    });
    const ids = changed.map((path) => this.entries.get(path)!.id);
    const contents = blobs(this.repository, ids);
    for (const [index, path] of changed.entries()) {
      const [text, now] = [decode(contents[index]!), this.present.read(path)];
      // A checkout may have changed the line ends.
      const isSame = typeof now === 'string' && now.replaceAll('\r\n', '\n') === text;
      this.texts.set(path, isSame ? now : text);
    }
  }
}

function hasId(text: string, id: string): boolean {
  const hash = nodeCrypto().createHash(id.length === 40 ? 'sha1' : 'sha256');
  hash.update(`blob ${Buffer.byteLength(text)}\0`).update(text);
  return hash.digest('hex') === id;
}
