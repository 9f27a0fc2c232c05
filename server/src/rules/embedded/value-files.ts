// The values files that an Argo CD Application takes from this repository.
import { applicationSources } from '../../deploy/deployers';
import { argoPath, topOf } from '../../deploy/sources/locate';
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { folderOf, joinPath } from '../../project/paths';
import type { Node } from '../../text/tree';
import { applicationsOf } from '../../deploy/argo/application-set';

interface ValueFile {
  readonly path: string;
  readonly entry: Node;
  /** The source is known to be this repository. */
  readonly isCertain: boolean;
}

export function valueFilesOf(db: Database, resource: Resource): ValueFile[] {
  if (resource.group !== 'argoproj.io') return [];
  const files = applicationsOf(db, resource).flatMap(({ root }) => {
    const sources = applicationSources(root.get('spec'));
    return sources.flatMap((source) =>
      source.select('helm.valueFiles[]').flatMap((entry) => {
        // `$name/` starts at the top of the source with that `ref`.
        const [, ref, below] = /^\$([\w-]+)(\/.*)/.exec(entry.text) ?? [];
        const holder = ref ? sources.find((other) => other.get('ref')?.text === ref) : source.get('path') && source;
        if (!holder) return [];
        const inSource = joinPath('/', below ?? joinPath(`/${source.get('path')!.text}`, entry.text));
        const found = topOf(db, argoPath(holder, entry, folderOf(inSource).slice(1)));
        return found ? { path: found.top + inSource, entry, isCertain: found.isCertain } : [];
      }),
    );
  });
  return [...new Map(files.map((file) => [file.path, file])).values()];
}
