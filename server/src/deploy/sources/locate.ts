// Whether a deployer's source is this repository, and where its path leads then.
import { writtenResources } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { entryIn, folderEntries, foldersUpToRoot, rootOf, textOf } from '../../project/files';
import { isWithin, joinPath } from '../../project/paths';
import { defineIndex, defineQuery, sameItems } from '../../project/query';
import type { Node } from '../../text/tree';
import { NO_CONTENT, OTHER_REPOSITORY, unknownContent, type Content } from '../content';
import { deploysFiles } from '../deployers';
import { textAt } from '../trees';
import { isIncludedPath, originInGenerator, sourcesNamedBy } from './flux-sources';

/** The name that `flux bootstrap` and the Flux Operator give to the source of the cluster's own repository. */
export const BOOTSTRAP_SOURCE = 'flux-system';

const USUAL_REVISION = /^(refs\/heads\/)?(HEAD|main|master|)$/;

/** A path within a source. */
export interface SourcePath {
  /** A git source's URL in normal form, if it is known; else the source's kind and name. */
  readonly source: string;
  readonly isBootstrap: boolean;
  /** An OCI artifact or a bucket, which may be made from any subfolder. */
  readonly isArtifact: boolean;
  /** It asks for a tag, a commit or a branch other than the usual ones. */
  readonly isPinned: boolean;
  /** Up to the folder that holds its first placeholder, if any. */
  readonly path: string;
  /** Where the path is written or, if it is left out, its holder. */
  readonly at: Node;
}

/** The folder that paths start from. */
interface Top {
  readonly top: string;
  readonly isCertain: boolean;
}

export function fluxPath(db: Database, reference: Node, at: Node, written = fixedPart(at)): SourcePath {
  const origin = textAt(reference, 'kind') === 'ExternalArtifact' && originInGenerator(db, reference, written);
  const [sourceRef, path] = origin || [reference, written];
  const [kind, name] = [textAt(sourceRef, 'kind'), textAt(sourceRef, 'name')];
  const isArtifact = kind !== 'GitRepository';
  const repositories = isArtifact ? [] : sourcesNamedBy(db, sourceRef).map(({ root }) => root);
  const [url, ...otherUrls] = new Set(repositories.map((root) => root.at('spec', 'url')?.string));
  const source = url && otherUrls.length === 0 ? normalUrl(url) : `${kind} ${name}`;
  const isPinned = repositories.some((root) =>
    root.select('spec.ref.*').some(({ text }) => !USUAL_REVISION.test(text)),
  );
  return { source, isBootstrap: name === BOOTSTRAP_SOURCE, isPinned, isArtifact, path, at };
}

/** `holder` is an Application's source or a git generator. */
export function argoPath(holder: Node, at: Node, path = fixedPart(at)): SourcePath {
  const url = textAt(holder, 'repoURL');
  const isPinned = !USUAL_REVISION.test(textAt(holder, 'targetRevision') || textAt(holder, 'revision'));
  return { source: normalUrl(url), isBootstrap: false, isPinned, isArtifact: url.startsWith('oci://'), path, at };
}

function fixedPart({ text }: Node): string {
  return text.replace(/[^/]*[$*?[{<].*$/s, '');
}

/** The same for a repository's HTTPS and SSH addresses. */
function normalUrl(url: string): string {
  return url
    .toLowerCase()
    .replace(/^[a-z+]+:\/\//, '')
    .replace(/^[^/@]*@/, '')
    .replace(/^([^/:]+):(\d+\/)?\/?/, '$1/')
    .replace(/(\.git)?\/*$/, '');
}

/** Gives what `read` makes of the folder, or says why there is none to read. */
export function contentAt(db: Database, wanted: SourcePath, read: (folder: string, top: string) => Content): Content {
  const { at, path } = wanted;
  const found = topOf(db, wanted);
  if (!found) return unknownContent(at, OTHER_REPOSITORY);
  const folder = joinPath(found.top, path);
  if (at.isUnknown) return unknownContent(at, 'a path that is filled in later', folder);
  if (isWithin(found.top, folder) && db.get(folderEntries, folder)) return read(folder, found.top);
  if (db.get(isIncludedPath, folder)) return unknownContent(at, 'files that its source includes from another');
  return { ...NO_CONTENT, missingPaths: [{ ...found, at, path: folder, isPinned: wanted.isPinned }] };
}

/** Undefined if the source is taken for another repository. */
export function topOf(db: Database, wanted: SourcePath): Top | undefined {
  const tops = possibleTops(db, wanted);
  const remotes = db.get(remotesOf, tops[0]!);
  if (remotes.includes(wanted.source)) return { top: tops[0]!, isCertain: true };
  const own = normalPath(wanted.path);
  const counts = tops.map((top) => {
    const found = pathsFound(db, top, wanted.source);
    return found.size + Number(!found.has(own) && existsBelow(db, top, own));
  });
  const count = Math.max(...counts);
  const top = tops[counts.indexOf(count)]!;
  return isLikelyTop(db, wanted, top, count, remotes) ? { top, isCertain: false } : undefined;
}

/** Where no remote tells. `count` of the paths that the source is asked for exist below `top`. */
function isLikelyTop(db: Database, wanted: SourcePath, top: string, count: number, remotes: readonly string[]) {
  const { source, isBootstrap, isArtifact, at } = wanted;
  const own = normalPath(wanted.path);
  if (isBootstrap) return count > 0 || (!isArtifact && own === '');
  if (count === 0 || count * 3 < db.get(distinctEvidence, `named ${rootOf(db, at.source.file)}\0${source}`).size)
    return false;
  if (isArtifact) return count > 1 || own.includes('/');
  // A fork has other remotes than its files name. But where another source is this repository, one path is chance.
  const others = [...db.get(distinctEvidence, `sources ${top}`)].filter((other) => other !== source);
  if (source.includes('/') && others.some((other) => remotes.includes(other))) return false;
  const larger = others.filter((other) => pathsFound(db, top, other).size > count);
  // A private twin is laid out like this repository, and asks only for paths that the other source deploys already.
  const isTwinOf = (other: string) =>
    [source, other].every((url) => url.includes('/')) &&
    [...pathsFound(db, top, source)].every((each) => pathsFound(db, top, other).has(each));
  return count > 1 ? !larger.some(isTwinOf) : larger.length === 0;
}

/** Outermost first. The workspace may hold several repositories, or begin above one. */
function possibleTops(db: Database, { at, path, isArtifact }: SourcePath): string[] {
  const above = foldersUpToRoot(db, at.source.file);
  const repository = above.findIndex((folder) => entryIn(db, folder, '.git'));
  const tops = (repository < 0 ? above : above.slice(0, repository + 1)).reverse();
  // A single word is too likely to name a folder by chance.
  return isArtifact || normalPath(path).includes('/') ? tops : tops.slice(0, 1);
}

const normalPath = (path: string) => joinPath('/', path).slice(1);

function existsBelow(db: Database, top: string, path: string): boolean {
  const [first = ''] = path.split('/', 1);
  return entryIn(db, top, first) !== undefined && db.get(folderEntries, joinPath(top, path)) !== undefined;
}

const remotesOf = defineQuery<string, readonly string[]>(
  'remotes of a repository',
  (db, top) =>
    [...(textOf(db, `${top}/.git/config`) ?? '').matchAll(/^\s*url\s*=\s*(\S+)/gm)].map(([, url]) => normalUrl(url!)),
  sameItems,
);

/** The paths that each source is asked for, those of them that exist below each folder, and the git sources that have any. */
const evidence = defineIndex<string>('paths of sources', (db, file) =>
  pathsInFile(db, file)
    .filter(({ path }) => normalPath(path) !== '')
    .flatMap((wanted) => {
      const { source, isArtifact } = wanted;
      const item = normalPath(wanted.path);
      const tops = possibleTops(db, wanted).filter((top) => existsBelow(db, top, item));
      return [
        { key: `named ${rootOf(db, file)}\0${source}`, item },
        ...tops.map((top) => ({ key: `found ${top}\0${source}`, item })),
        ...(isArtifact ? [] : tops.map((top) => ({ key: `sources ${top}`, item: source }))),
      ];
    }),
);

const distinctEvidence = defineQuery<string, ReadonlySet<string>>(
  'distinct paths of sources',
  (db, key) => new Set(db.lookUp(evidence, key)),
  (a, b) => sameItems([...a], [...b]),
);

const pathsFound = (db: Database, top: string, source: string) => db.get(distinctEvidence, `found ${top}\0${source}`);

/** Those of a file's deployers, as they are written. */
export function pathsInFile(db: Database, file: string): SourcePath[] {
  return db
    .get(writtenResources, file)
    .flatMap((resource) => (deploysFiles(resource) ? pathsIn(db, resource.root) : []));
}

/** Those that are written anywhere in a tree: of Flux Kustomizations, of Argo CD's sources and of git generators. */
export function pathsIn(db: Database, node: Node): SourcePath[] {
  const [reference, path] = [node.get('sourceRef'), node.get('path')];
  if (reference && path) return [fluxPath(db, reference, path)];
  if (!node.get('repoURL')) return node.children.flatMap((child) => pathsIn(db, child));
  return ['path', 'directories[].path', 'files[].path']
    .flatMap((each) => node.select(each))
    .map((at) => argoPath(node, at));
}

/** Where those of this repository lead, up to their first placeholder. */
export function foldersOf(db: Database, paths: readonly SourcePath[]): string[] {
  return paths.flatMap((wanted) => {
    const top = topOf(db, wanted)?.top;
    return top === undefined ? [] : joinPath(top, wanted.path);
  });
}
