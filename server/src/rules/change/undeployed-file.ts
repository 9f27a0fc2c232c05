import { changedFiles } from '../../changes/changed-files';
import { hasBrokenFile } from '../../changes/deletions';
import { deploysFiles } from '../../deploy/deployers';
import { isKustomizationFile, kustomizationIn } from '../../deploy/kustomize/kustomization';
import { foldersOf, pathsIn } from '../../deploy/sources/locate';
import { deploysAnyBelow, isUsed } from '../../deploy/units/deployments';
import { isUndeployed } from '../../deploy/units/undeployed';
import { writtenResources } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { yamlDocuments } from '../../project/documents';
import { earlierSide } from '../../project/earlier-side';
import { folderEntries, foldersUpToRoot, textOf } from '../../project/files';
import { pathInRoot } from '../../project/folders';
import { baseName, folderOf, isWithin } from '../../project/paths';
import { quote } from '../../text/wording';
import { changeRule } from './change-rule';

export const undeployedFile = changeRule({
  id: 'change/undeployed-file',
  severity: 'warning',
  summary: 'A change adds a manifest or a kustomization that nothing deploys.',
  why:
    'Merging it has no effect, and no controller says so. A file is left alone if a kustomization mentions it in a comment, ' +
    'if it has only moved, or if it joins a folder of which nothing was deployed before, such as examples.',
  example: { files: {} },
  checkChange({ db, earlier, report }) {
    if (db.get(hasBrokenFile, '')) return;
    const files = db.get(changedFiles, '');
    const moved = new Set(files.flatMap((file) => (textOf(db, file) === undefined ? contentsOf(earlier, file) : [])));
    const idle = files.filter((file) => textOf(earlier, file) === undefined && isLeftOut(db, file));
    // What an idle deployer points at is the same mistake.
    const targets = idle.flatMap((file) =>
      db
        .get(writtenResources, file)
        .filter(deploysFiles)
        .flatMap((deployer) => foldersOf(db, pathsIn(db, deployer.root)).filter((folder) => !isWithin(folder, file))),
    );
    for (const file of idle) {
      if (targets.some((folder) => isWithin(folder, file))) continue;
      if (contentsOf(db, file).some((content) => moved.has(content))) continue;
      const at = db.get(writtenResources, file)[0]?.location ?? db.get(yamlDocuments, file)[0]?.root;
      const subject = isKustomizationFile(file) ? 'this new kustomization' : `the new file ${quote(baseName(file))}`;
      const fault = `Nothing deploys ${subject}, so it reaches no cluster unless someone applies it.`;
      if (at) report(undefined, at, `${fault} List it in a kustomization, or point a deployer at its folder.`);
    }
  },
});

/** What shows a file to be an old one in a new place. */
function contentsOf(db: Database, file: string): string[] {
  return [textOf(db, file) ?? '', ...db.get(writtenResources, file).map(({ label }) => label)];
}

function isLeftOut(db: Database, file: string): boolean {
  if (isUsed(db, file) || isMentioned(db, file)) return false;
  if (!isUndeployed(db, file))
    return db.get(writtenResources, file).length > 0 && db.get(kustomizationIn, folderOf(file)) !== undefined;
  const known = foldersUpToRoot(db, file).find((folder) => db.read(earlierSide)!.db.get(folderEntries, folder));
  const isHidden = `/${pathInRoot(db, file)}`.includes('/.');
  return known !== undefined && deploysAnyBelow(db, known) && !isHidden;
}

/** As in an entry that is commented out. */
function isMentioned(db: Database, file: string): boolean {
  return foldersUpToRoot(db, file).some((folder) => {
    const kustomization = db.get(kustomizationIn, folder);
    if (kustomization === undefined || kustomization === file) return false;
    const comments = textOf(db, kustomization)?.match(/#.*/g) ?? [];
    const words = comments.flatMap((comment) => comment.split(/[\s#"']+/));
    return words.some((word) => /\w/.test(word) && isWithin(`${folder}/${word.replace(/^\.\/|\/$/g, '')}`, file));
  });
}
