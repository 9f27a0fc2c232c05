// What an Argo CD Application deploys.
import { writtenResources, type Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { yamlDocuments } from '../../project/documents';
import { entryIn, textOf } from '../../project/files';
import { joinPath, relativePath } from '../../project/paths';
import { defineQuery } from '../../project/query';
import type { Node } from '../../text/tree';
import {
  joinContents,
  NO_CONTENT,
  OTHER_REPOSITORY,
  unknownContent,
  withParts,
  type Content,
  type Part,
} from '../content';
import { applicationSources } from '../deployers';
import { isChart } from '../helm/chart/folders';
import { changesAnything, withChanges, type Changes } from '../kustomize/edits';
import { splitImage } from '../kustomize/images';
import { kustomizationIn, planOf, type Plan } from '../kustomize/kustomization';
import { committedBelow } from '../sources/files';
import { argoPath, contentAt, topOf } from '../sources/locate';
import { itemsAt, textAt, withMerged } from '../trees';
import { globMatcher } from './globs';

export function contentOfApplication(db: Database, application: Resource): Content {
  const spec = application.root.get('spec');
  const content = joinContents(applicationSources(spec).map((source) => contentOfSource(db, application, source)));
  const defaultNamespace = spec?.at('destination', 'namespace')?.string;
  return { ...content, parts: content.parts.map((part) => ({ ...part, defaultNamespace })) };
}

function contentOfSource(db: Database, application: Resource, written: Node): Content {
  const withChart = (source: Node, folder?: string) => withParts({ home: application.file, chart: { source, folder } });
  if (written.get('chart')) return withChart(written);
  if (written.isUnknown) return unknownContent(written, 'a source that is filled in later');
  const path = written.get('path');
  if (!path) return written.get('ref') ? NO_CONTENT : unknownContent(written, OTHER_REPOSITORY);
  // Such a chart is often one's own app of apps, so it may make anything.
  if (written.get('helm') && !path.isUnknown && !topOf(db, argoPath(written, path)))
    return joinContents([withChart(written), unknownContent(path, OTHER_REPOSITORY)]);
  return contentAt(db, argoPath(written, path), (folder) => {
    const source = withOverrides(db, written, folder, application.name);
    const home = source.get('directory') || source.get('helm') ? undefined : db.get(kustomizationIn, folder);
    const plugin = source.field('plugin');
    const kustomized = home === undefined ? NO_CONTENT : withParts(kustomizedPart(db, home, source, application));
    // A plugin for a folder with a kustomization nearly always wraps Kustomize.
    if (plugin)
      return joinContents([kustomized, unknownContent(plugin, 'what a plugin makes', home ? undefined : folder)]);
    if (home !== undefined) return kustomized;
    if (!source.get('directory') && (source.get('helm') || isChart(db, folder))) return withChart(source, folder);
    return contentOfDirectory(db, source, folder);
  });
}

function withOverrides(db: Database, source: Node, folder: string, name: string | undefined): Node {
  return ['.argocd-source.yaml', `.argocd-source-${name}.yaml`]
    .filter((file) => entryIn(db, folder, file))
    .flatMap((file) => db.get(yamlDocuments, joinPath(folder, file))[0]?.root ?? [])
    .reduce(withMerged, source);
}

function kustomizedPart(db: Database, home: string, source: Node, { isUnreadable }: Resource): Part {
  const [options, own] = [source.get('kustomize'), db.get(planOf, home)];
  if (!own) return { home };
  const changes = options ? changesOf(options, own) : {};
  const parts = [options, options?.get('patches'), options?.get('components')];
  const isApproximate = isUnreadable || parts.some((part) => part?.isUnknown);
  if (!isApproximate && !changesAnything(changes)) return { home };
  return { home, plan: { ...withChanges(own, changes, source, isApproximate), isPresumed: true } };
}

function changesOf(options: Node, { root, folder }: Plan): Changes {
  const isSet = (name: string) => options.get(name)?.boolean === true;
  const reach = { includeSelectors: !isSet('labelWithoutSelector'), includeTemplates: isSet('labelIncludeTemplates') };
  const listed = itemsAt(root, 'components').map(({ text }) => joinPath(folder, text));
  const annotations = options.get('commonAnnotations');
  return {
    namespace: options.get('namespace'),
    namePrefix: options.get('namePrefix'),
    nameSuffix: options.get('nameSuffix'),
    patches: itemsAt(options, 'patches'),
    components: itemsAt(options, 'components').filter(({ text }) => !listed.includes(joinPath(folder, text))),
    images: itemsAt(options, 'images').map(imageEntryOf),
    replicas: itemsAt(options, 'replicas'),
    labels: options.select('commonLabels').map((pairs) => ({ pairs, ...reach })),
    commonAnnotations: annotations && withMerged(root.get('commonAnnotations') ?? annotations, annotations),
  };
}

/** From `old=new:tag`, or `name:tag`. */
function imageEntryOf({ text }: Node): object {
  const [old = '', replacement = old] = text.split('=');
  const { name, tag, digest } = splitImage(replacement);
  return { name: splitImage(old).name, newName: name, newTag: tag, digest };
}

function contentOfDirectory(db: Database, source: Node, folder: string): Content {
  const options = source.get('directory');
  if (options?.holdsUnknown) return unknownContent(options, 'files that are chosen later', folder);
  const [include, exclude] = [textAt(options, 'include'), textAt(options, 'exclude')];
  const isIncluded = include ? globMatcher(include, true) : () => true;
  const isExcluded = globMatcher(exclude, true);
  const files = committedBelow(db, folder, () => options?.get('recurse')?.boolean === true)
    .filter(({ path, isFolder }) => !isFolder && /\.(ya?ml|json|jsonnet)$/.test(path))
    .map(({ path }) => path)
    .filter((path) => isIncluded(relativePath(folder, path)) && !isExcluded(relativePath(folder, path)));
  const parts = files.filter((file) => db.get(isRendered, file)).map((home) => ({ home }));
  const hasJsonnet = files.some((file) => file.endsWith('.jsonnet'));
  return { ...(hasJsonnet ? unknownContent(source, 'what Jsonnet makes') : NO_CONTENT), parts };
}

const isRendered = defineQuery('file that Argo CD renders', (db, file: string) => {
  if (file.endsWith('.jsonnet') || textOf(db, file)?.includes('+argocd:skip-file-rendering')) return false;
  return db.get(writtenResources, file).length > 0;
});
