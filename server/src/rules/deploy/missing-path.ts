import { applicationsOfSet } from '../../deploy/argo/application-set';
import type { MissingPath } from '../../deploy/content';
import { deploysFiles, isApplicationSet, isHelmRelease } from '../../deploy/deployers';
import { isSuppliedLater } from '../../deploy/sources/files';
import { contentOfDeployer } from '../../deploy/units/contents';
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { folderEntries } from '../../project/files';
import { joinPath, relativePath } from '../../project/paths';
import { didYouMean, quote } from '../../text/wording';
import { closest } from '../../util/similar';
import { changeTo, resourceRule } from '../rule';
import { configMap, fluxKustomization } from './examples';

export const missingPath = resourceRule({
  id: 'deploy/missing-path',
  severity: 'error',
  summary: 'The `path` of a Flux Kustomization or an Application leads to no folder.',
  why: `Nothing is deployed from it. This is an error if the source is a git remote of this repository, and a warning if only its other paths show that it is.
A source that is pinned to a tag, a commit or a branch other than \`main\` or \`master\` may still have the folder, and draws a note.`,
  prevents: ['kustomization path not found', 'app path does not exist'],
  fixes: 'unsafe',
  example: {
    files: {
      'cluster/apps.yaml': `${fluxKustomization('web', 'path: ./apps/web')}---\n${fluxKustomization('stock', 'path: «./apps/stok»')}`,
      'apps/web/settings.yaml': configMap('name: web, namespace: default'),
      'apps/stock/settings.yaml': configMap('name: stock, namespace: default'),
    },
  },
  kinds: ['Kustomization', 'HelmRelease', 'Application', 'ApplicationSet'],
  when: ({ resource }) => deploysFiles(resource) || isHelmRelease(resource),
  check({ db, resource, report }) {
    const phrase =
      resource.group === 'argoproj.io'
        ? 'app path does not exist'
        : isHelmRelease(resource)
          ? 'invalid chart reference'
          : 'kustomization path not found';
    for (const missing of missingPathsOf(db, resource)) {
      const { at, top, path, isCertain, isPinned } = missing;
      const meant = pathMeant(db, missing);
      const written = at.text.startsWith('./') ? `./${meant}` : meant;
      report(at, `The folder ${quote(relativePath(top, path))} does not exist (${phrase}).${didYouMean(meant)}`, {
        severity: isPinned || isSuppliedLater(db, path) ? 'info' : undefined,
        uncertain: !isCertain,
        fix: meant === undefined ? undefined : changeTo(at, written),
      });
    }
  },
});

/** An Application that only a cluster's answer would bring about may never exist, so its path counts only if no other is found. */
function missingPathsOf(db: Database, deployer: Resource): readonly MissingPath[] {
  if (!isApplicationSet(deployer)) return db.get(contentOfDeployer, deployer).missingPaths;
  const all = db
    .get(applicationsOfSet, deployer)
    .applications.map(({ application, isTentative }) => ({ isTentative, ...db.get(contentOfDeployer, application) }));
  const certain = all.filter(({ isTentative }) => !isTentative).flatMap(({ missingPaths }) => missingPaths);
  const isNoneFound = all.length > 0 && all.every(({ missingPaths }) => missingPaths.length > 0);
  return certain.length > 0 || !isNoneFound ? certain : [{ ...all[0]!.missingPaths[0]!, isCertain: false }];
}

/** The existing path that differs by slips in its steps, or lacks only a first folder. */
function pathMeant(db: Database, { top, path }: MissingPath): string | undefined {
  const foldersIn = (folder: string) =>
    (db.get(folderEntries, folder) ?? []).flatMap(({ name, isFolder }) => (isFolder ? name : []));
  const written = relativePath(top, path);
  let folder: string | undefined = top;
  for (const step of written.split('/')) {
    const names = foldersIn(folder);
    const name = names.includes(step) ? step : closest(step, names);
    folder = name && joinPath(folder, name);
    if (!folder) break;
  }
  const [found] = folder
    ? [folder]
    : foldersIn(top)
        .map((first) => joinPath(top, `${first}/${written}`))
        .filter((each) => db.get(folderEntries, each));
  return found && relativePath(top, found);
}
