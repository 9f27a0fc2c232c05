import { applicationsOfSet } from '../../deploy/argo/application-set';
import type { MissingPath } from '../../deploy/content';
import { isApplicationSet, isDeployer } from '../../deploy/deployers';
import { isSuppliedLater } from '../../deploy/sources/files';
import { contentOfDeployer } from '../../deploy/units/contents';
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { folderEntries } from '../../project/files';
import { folderNamesIn } from '../../project/folders';
import { joinPath, relativePath } from '../../project/paths';
import { didYouMean, quote } from '../../text/wording';
import { closest } from '../../util/similar';
import { changeTo, resourceRule } from '../rule';
import { configMap, fluxKustomization } from './examples';

const PHRASES: Readonly<Record<string, string>> = {
  Kustomization: 'kustomization path not found',
  HelmRelease: 'invalid chart reference',
  Application: 'app path does not exist',
  ApplicationSet: 'app path does not exist',
};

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
  kinds: Object.keys(PHRASES),
  when: ({ resource }) => isDeployer(resource),
  check({ db, resource, report }) {
    const phrase = PHRASES[resource.kind!];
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
function missingPathsOf(db: Database, resource: Resource): readonly MissingPath[] {
  if (!isApplicationSet(resource)) return db.get(contentOfDeployer, resource).missingPaths;
  const { applications } = db.get(applicationsOfSet, resource);
  const all = applications.map(({ deployer, isTentative }) => ({
    isTentative,
    ...db.get(contentOfDeployer, deployer),
  }));
  const certain = all.filter(({ isTentative }) => !isTentative).flatMap(({ missingPaths }) => missingPaths);
  const isNoneFound = all.length > 0 && all.every(({ missingPaths }) => missingPaths.length > 0);
  return certain.length > 0 || !isNoneFound ? certain : [{ ...all[0]!.missingPaths[0]!, isCertain: false }];
}

/** The existing path that differs by slips in its steps, or lacks only a first folder. */
function pathMeant(db: Database, { top, path }: MissingPath): string | undefined {
  const written = relativePath(top, path);
  let folder: string | undefined = top;
  for (const step of written.split('/')) {
    const names = folderNamesIn(db, folder);
    const name = names.includes(step) ? step : closest(step, names);
    folder = name && joinPath(folder, name);
    if (!folder) break;
  }
  const deeper = folderNamesIn(db, top).map((first) => joinPath(top, `${first}/${written}`));
  const found = folder ?? deeper.find((each) => db.get(folderEntries, each));
  return found && relativePath(top, found);
}
