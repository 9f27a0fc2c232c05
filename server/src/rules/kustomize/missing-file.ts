import type { PathLink } from '../../deploy/kustomize/builder';
import { isSuppliedLater } from '../../deploy/sources/files';
import { isIncludedPath } from '../../deploy/sources/flux-sources';
import { deploymentsUsing, unitsDeploying } from '../../deploy/units/deployments';
import { parentOf } from '../../deploy/units/ids';
import type { Database } from '../../project/database';
import { namesIn, pathFromRoot } from '../../project/folders';
import { baseName, folderOf, relativePath } from '../../project/paths';
import { replaceValue } from '../../text/edit/edits';
import { didYouMean, quote, show } from '../../text/wording';
import { closest } from '../../util/similar';
import { fileRule, unsafeFix, type RuleContext } from '../rule';
import { buildsOf } from './problems';

const MIN_PATHS_OF_A_TEMPLATE = 3;
const TEMPLATE_FOLDER = /(^|\/)[._]?(templates?|skeleton|scaffold|boilerplate)(\/|$)/;

export const missingFile = fileRule({
  id: 'kustomize/missing-file',
  severity: 'error',
  summary: 'A kustomization names a file or folder that is not there.',
  why: '`kustomize build` fails. A path that `.gitignore` covers or a Makefile writes, one in a submodule or a template for new folders, and the input of a Secret that no root deploys are often put there just before the build, so they draw only a note.',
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
    for (const { build } of context.once(buildsOf)) {
      for (const link of build.links) checkLink(context, link, build.links);
    }
  },
});

function checkLink(context: RuleContext, link: PathLink, all: readonly PathLink[]): void {
  const { db, report } = context;
  const { entry, found, expects } = link;
  if (entry.type !== 'string' || (found.is === 'missing' && db.get(isIncludedPath, found.path))) return;
  const isFolder = found.is === 'kustomization' || found.is === 'bare folder';
  if (isFolder && (expects === 'file' || expects === 'secret file')) {
    report(entry, `${show(entry)} is a folder (must resolve to a file).`);
  } else if (found.is === 'file' && expects === 'folder') {
    report(entry, `A component is a folder, but ${show(entry)} is a file (must build at directory).`);
  } else if (found.is === 'bare folder') {
    const mayAppear = isSuppliedLater(db, `${found.path}/kustomization.yaml`) || isTemplate(db, link, all);
    const message = `The folder ${show(entry)} has no kustomization.yaml (unable to find one of 'kustomization.yaml').`;
    report(entry, message, { severity: mayAppear ? 'info' : undefined });
  } else if (found.is === 'missing') {
    const isLocalSecret = expects === 'secret file' && !isBuiltByController(db, entry.source.file);
    reportMissing(context, link, found.path, isLocalSecret || isTemplate(db, link, all));
  }
}

/** Flux and Argo CD build from git, where nobody puts a file just before the build. */
function isBuiltByController(db: Database, file: string): boolean {
  return deploymentsUsing(db, file).some((id) => unitsDeploying(db, id).some((unit) => parentOf(unit) !== undefined));
}

/** `isOftenAbsent` excuses it unless a file of nearly that name is there. */
function reportMissing({ db, report }: RuleContext, { entry, folder }: PathLink, path: string, isOftenAbsent: boolean) {
  const mayAppear = isSuppliedLater(db, path);
  const siblings = namesIn(db, folderOf(path));
  const name = baseName(path);
  const meant =
    mayAppear || !entry.text.endsWith(name)
      ? undefined
      : (siblings.find((other) => other === `${name}.yaml`) ?? closest(name, siblings));
  const isExcused = mayAppear || (isOftenAbsent && meant === undefined);
  const advice = didYouMean(meant) || (name.includes('*') ? ' Kustomize does not expand patterns.' : '');
  const message = `${quote(relativePath(folder, path))} does not exist${isExcused ? ' yet' : ''} (no such file or directory).${advice}`;
  const fix = meant
    ? unsafeFix(`Change to ${quote(meant)}`, replaceValue(entry, entry.text.slice(0, -name.length) + meant))
    : undefined;
  report(entry, message, { severity: isExcused ? 'info' : undefined, fix });
}

/** Whether the kustomization is copied to where its files are: its folder says so, or none of them lies beside it. */
function isTemplate(db: Database, { folder }: PathLink, all: readonly PathLink[]): boolean {
  if (TEMPLATE_FOLDER.test(pathFromRoot(db, folder))) return true;
  return (
    all.length >= MIN_PATHS_OF_A_TEMPLATE &&
    all.every(({ found, entry }) => found.is === 'missing' && !entry.text.includes('/'))
  );
}
