import ignore from 'ignore';
import type { Link } from '../../kubernetes/kustomize/workbench';
import type { Database } from '../../project/database';
import { folderEntries, foldersUpToRoot, textOf } from '../../project/files';
import { baseName, folderOf, isWithin, joinPath, relativePath } from '../../project/paths';
import { replaceValue } from '../../text/edits';
import { closest } from '../../text/similar';
import { quote, show } from '../../text/wording';
import { fileRule, unsafeFix, type RuleContext } from '../rule';
import { buildsOf } from './problems';

/** A kustomization with none of its files beside it is one that a program copies to where they are. */
const FEWEST_PATHS_OF_A_TEMPLATE = 3;

const WRITES_FILE = />|\b(cp|mv|tee|curl|wget)\b/;

export const missingFile = fileRule({
  id: 'kustomize/missing-file',
  severity: 'error',
  summary: 'A kustomization names a file or folder that is not there.',
  why: '`kustomize build` fails. A path that `.gitignore` covers or a Makefile writes, one in a submodule, and the input of a Secret are often put there just before the build, so they draw only a note.',
  prevents: ['no such file or directory', 'unable to find one of', 'must build at directory', 'must resolve to a file'],
  fixes: 'unsafe',
  example: {
    files: {
      'kustomization.yaml': `
        resources:
          - «namespace.yml»`,
      'namespace.yaml': `
        apiVersion: v1
        kind: Namespace
        metadata:
          name: shop`,
    },
  },
  fileKinds: ['data'],
  check(context) {
    for (const { build: { links } } of context.once(buildsOf)) {
      const isTemplate = links.length >= FEWEST_PATHS_OF_A_TEMPLATE && links.every(({ found, entry }) => found.is === 'missing' && !entry.text.includes('/'));
      for (const link of links) checkLink(context, link, isTemplate);
    }
  },
});

function checkLink({ db, report }: RuleContext, { entry, found, expects, folder }: Link, isTemplate: boolean): void {
  if (!('path' in found) || entry.type !== 'string') return;
  const isFolder = found.is === 'kustomization' || found.is === 'bare folder';
  if (isFolder && (expects === 'file' || expects === 'secret file')) return report(entry, `${show(entry)} is a folder (must resolve to a file).`);
  if (found.is === 'file' && expects === 'folder') return report(entry, `A component is a folder, but ${show(entry)} is a file (must build at directory).`);
  if (found.is === 'file' || found.is === 'kustomization') return;
  const mayAppear = isSuppliedLater(db, isFolder ? `${found.path}/kustomization.yaml` : found.path);
  if (isFolder) {
    const message = `The folder ${show(entry)} has no kustomization.yaml (unable to find one of 'kustomization.yaml').`;
    return report(entry, message, { severity: mayAppear ? 'info' : undefined });
  }
  const siblings = (db.get(folderEntries, folderOf(found.path)) ?? []).map(({ name }) => name);
  const name = baseName(found.path);
  const meant = mayAppear || !entry.text.endsWith(name) ? undefined : (siblings.find((other) => other === `${name}.yaml`) ?? closest(name, siblings));
  const advice = meant === undefined ? (name.includes('*') ? ' Kustomize does not expand patterns.' : '') : ` Did you mean ${quote(meant)}?`;
  const isExcused = mayAppear || ((isTemplate || expects === 'secret file') && meant === undefined);
  report(entry, `${quote(relativePath(folder, found.path))} does not exist${isExcused ? ' yet' : ''} (no such file or directory).${advice}`, {
    severity: isExcused ? 'info' : undefined,
    fix: meant === undefined ? undefined : unsafeFix(`Change to ${quote(meant)}`, replaceValue(entry, entry.text.slice(0, -name.length) + meant)),
  });
}

function isSuppliedLater(db: Database, path: string): boolean {
  return foldersUpToRoot(db, path).some((folder) => {
    const [ignored, modules] = [textOf(db, `${folder}/.gitignore`), textOf(db, `${folder}/.gitmodules`)];
    const submodules = [...(modules ?? '').matchAll(/^[ \t]*path[ \t]*=(.+)/gm)].map(([, name]) => joinPath(folder, name!.trim()));
    const relative = relativePath(folder, path);
    const patterns = ignore({ ignorecase: false, allowRelativePaths: true }).add(ignored ?? '');
    const isWritten = (textOf(db, `${folder}/Makefile`) ?? '').split('\n').some((line) => WRITES_FILE.test(line) && line.includes(baseName(path)));
    return isWritten || submodules.some((submodule) => isWithin(submodule, path)) || patterns.ignores(relative) || patterns.ignores(`${relative}/`);
  });
}
