// Files that no fix may change, as an edit would break them or be overwritten.
import ignore from 'ignore';
import type { Database } from '../project/database';
import { entryIn, foldersUpToRoot, rootOf, textOf, workspaceRoots } from '../project/files';
import { baseName, folderOf, joinPath, relativePath } from '../project/paths';
import { defineQuery } from '../project/query';

const SOPS_MAC = /\bmac"?\s*[:=]\s*["']?ENC\[/;
const LEADING_COMMENTS = /^(?:[ \t]*(?:[#;].*|---.*)?\r?\n)*/;
const GENERATED =
  /do not (edit|modify)|@generated|\b(auto-?|automatically )generated|\b(code|file)( is| was)? generated/i;
const VENDOR_FOLDER = /^(_?vendor(ed)?|third[-_]party|node_modules|ansible_collections)$/;

/** Why a file is left as it is, to follow its name. */
export const protectionOf = defineQuery('protection of a file', (db, path: string): string | undefined => {
  const text = textOf(db, path) ?? '';
  if (SOPS_MAC.test(text)) return 'SOPS refuses a file that was edited without it';
  if (GENERATED.test(LEADING_COMMENTS.exec(text.slice(0, 4000))![0]) || hasAttribute(db, path, 'linguist-generated'))
    return 'it is marked as generated';
  if (hasAttribute(db, path, 'linguist-vendored')) return 'it is marked as vendored';
  return db.get(protectionOfFolder, folderOf(path));
});

const protectionOfFolder = defineQuery('protection of a folder', (db, folder: string): string | undefined => {
  const [parent, root] = [folderOf(folder), rootOf(db, folder)];
  if (folder === root || !db.read(workspaceRoots).includes(root)) return undefined;
  if (isSubmodule(db, folder)) return 'it lies in a git submodule';
  if (VENDOR_FOLDER.test(baseName(folder))) return 'it lies in a vendored folder';
  return db.get(protectionOfFolder, parent);
});

function isSubmodule(db: Database, folder: string): boolean {
  const pointer = entryIn(db, folder, '.git') && textOf(db, joinPath(folder, '.git'));
  if (pointer && /^gitdir:.*\/modules\//.test(pointer)) return true;
  return foldersUpToRoot(db, folder).some((above) =>
    [...textIn(db, above, '.gitmodules').matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm)].some(
      ([, path]) => joinPath(above, path!) === folder,
    ),
  );
}

/** In the nearest .gitattributes that sets or unsets it, the last line that matches decides. */
function hasAttribute(db: Database, path: string, attribute: string): boolean {
  for (const folder of foldersUpToRoot(db, path)) {
    for (const line of textIn(db, folder, '.gitattributes').split('\n').reverse()) {
      const [pattern = '', ...settings] = line.trim().split(/\s+/);
      const setting = settings.find((each) => each.includes(attribute));
      if (setting && ignore({ ignorecase: false }).add(pattern).ignores(relativePath(folder, path)))
        return setting === attribute || setting === `${attribute}=true`;
    }
  }
  return false;
}

function textIn(db: Database, folder: string, name: string): string {
  return (entryIn(db, folder, name) && textOf(db, joinPath(folder, name))) ?? '';
}
