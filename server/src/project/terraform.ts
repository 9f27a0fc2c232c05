// Manifests that Terraform fills in before they are applied.
import { DASHED_VARIABLE } from '../text/placeholders';
import type { Database } from './database';
import { folderEntries, foldersUpToRoot, textOf } from './files';
import { baseName, folderOf } from './paths';

const RENDERS_FILES = /\b(templatefile|template_file|kubectl_path_documents)\b/;

/** It has a variable that only Terraform fills in, and a module in its folder or above renders it or its folder. */
export function isTerraformTemplate(db: Database, path: string, text: string): boolean {
  if (!text.includes('${') || !DASHED_VARIABLE.test(text)) return false;
  const folders = foldersUpToRoot(db, path);
  const modules = folders.flatMap((folder) =>
    (db.get(folderEntries, folder) ?? []).flatMap(({ name }) => (/\.(tf|tofu)$/.test(name) ? `${folder}/${name}` : [])),
  );
  return modules.some((module) => {
    const code = textOf(db, module) ?? '';
    const mentionsIt = code.includes(baseName(path)) || code.includes(baseName(folderOf(path)));
    return RENDERS_FILES.test(code) && (mentionsIt || folderOf(module) === folderOf(path));
  });
}
