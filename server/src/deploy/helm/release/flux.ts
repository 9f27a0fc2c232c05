// The release of a HelmRelease.
import { dataKey } from '../../../kubernetes/data/keys';
import type { Resource } from '../../../kubernetes/resource';
import { nodeCrypto } from '../../../libraries';
import type { Database } from '../../../project/database';
import { textOf } from '../../../project/files';
import { baseName, folderOf, joinPath, relativePath } from '../../../project/paths';
import { derive, unknownValue } from '../../../text/derive';
import type { Field, Node } from '../../../text/tree';
import type { Chart } from '../../content';
import { sourcesNamedBy } from '../../sources/flux-sources';
import { changeScalars, itemsAt, textAt } from '../../trees';
import { layerOfAssignment, layersOfFile, layersOfMapping, layersOfText, typedAsSet } from '../values/layers';
import { pinInRepository, type ChartPin, type Finder, type Layer, type Release } from './model';

const MAX_NAME_LENGTH = 53;
const OWN_FIELDS =
  /^(chart|chartRef|spec|values|valuesFrom|dependsOn|postRenderers|install|upgrade|rollback|uninstall|driftDetection|targetNamespace)$/;
const GIT_REFS = { commit: 'commit', name: 'ref', semver: 'range', tag: 'tag', branch: 'branch' } as const;

export function fluxRelease(db: Database, helmRelease: Resource, { folder }: Chart, find: Finder): Release | undefined {
  const spec = helmRelease.root.get('spec');
  const reference = spec?.get('chartRef');
  const at = reference?.get('name') ?? spec?.at('chart', 'spec', 'chart');
  if (!spec || !at || helmRelease.isUnreadable) return undefined;
  const sourceAt = (node: Node | undefined) => node && sourceNamedBy(db, node, helmRelease.namespace, find);
  const referred = sourceAt(reference);
  const chart = referred?.kind === 'HelmChart' ? referred.root.get('spec') : spec.at('chart', 'spec');
  const pin = chart ? pinOfChart(chart, sourceAt(chart.get('sourceRef'))) : pinOfArtifact(referred);
  const entries = itemsAt(spec, 'valuesFrom');
  const holderOf = (entry: Node) => find(textAt(entry, 'kind'), textAt(entry, 'name'), helmRelease.namespace);
  const assignments = entries.filter((entry) => entry.get('targetPath'));
  const mappings = entries.filter((entry) => !entry.get('targetPath'));
  const skips = (name: string, value: string) => textAt(spec, 'install', name) === value;
  return {
    at,
    folder,
    pin: folder === undefined ? pin : undefined,
    name: releaseName(helmRelease),
    namespace: spec.get('targetNamespace') ? spec.get('targetNamespace')!.string : helmRelease.namespace,
    layers: [
      ...(spec.get('valuesFrom')?.isUnknown ? [undefined] : []),
      ...mappings.flatMap((entry) => layersOfEntry(db, entry, holderOf(entry))),
      ...layersOfMapping(spec.get('values')),
      ...assignments.map((entry) => assignmentOf(entry, holderOf(entry))),
    ],
    chartValuesFiles: itemsAt(chart, 'valuesFiles').map(({ text }) =>
      // In a git source they are named from its top.
      textAt(chart, 'sourceRef', 'kind') === 'HelmRepository'
        ? text
        : relativePath(joinPath('/', textAt(chart, 'chart')), joinPath('/', text)),
    ),
    deployer: { kind: 'HelmRelease', fields: OWN_FIELDS },
    skipsSchema: skips('disableSchemaValidation', 'true'),
    skipsCrds: skips('crds', 'Skip') || skips('skipCRDs', 'true'),
    postRenderers: spec.select('postRenderers[].kustomize'),
  };
}

function releaseName({ root, name }: Resource): string | undefined {
  const [given, target] = [root.at('spec', 'releaseName'), root.at('spec', 'targetNamespace')];
  if (given) return given.string;
  if (name === undefined || target?.isUnknown) return undefined;
  const whole = target ? `${target.text}-${name}` : name;
  if (whole.length <= MAX_NAME_LENGTH) return whole;
  return `${whole.slice(0, 40)}-${nodeCrypto().createHash('sha256').update(whole).digest('hex').slice(0, 12)}`;
}

/** As it is built beside the release; else as it is written, if all that may be meant agree. */
function sourceNamedBy(db: Database, reference: Node, own: string | undefined, find: Finder): Resource | undefined {
  const namespace = reference.get('namespace')?.string ?? own;
  const built = find(textAt(reference, 'kind'), textAt(reference, 'name'), namespace);
  if (built) return built;
  const written = sourcesNamedBy(db, reference);
  const inNamespace = written.filter((source) => source.namespace === namespace);
  const candidates = inNamespace.length > 0 ? inNamespace : written;
  const meanings = candidates.map(({ root }) =>
    JSON.stringify(['url', 'ref', 'chart', 'version'].map((name) => root.at('spec', name))),
  );
  return new Set(meanings).size === 1 ? candidates[0] : undefined;
}

function pinOfChart(chart: Node, source: Resource | undefined): ChartPin | undefined {
  const [name, url] = [chart.get('chart')?.string, source?.root.at('spec', 'url')?.string];
  if (name === undefined || chart.get('version')?.isUnknown) return undefined;
  const kind = textAt(chart, 'sourceRef', 'kind');
  if (kind === 'HelmRepository') return pinInRepository(url, name, textAt(chart, 'version'));
  const ref = source?.root.at('spec', 'ref');
  if (kind !== 'GitRepository' || ref?.holdsUnknown) return undefined;
  const [field = '', versionIs = 'branch'] = Object.entries(GIT_REFS).find(([each]) => ref?.get(each)) ?? [];
  return { source: 'git', url, name, version: textAt(ref, field) || 'master', versionIs };
}

function pinOfArtifact(source: Resource | undefined): ChartPin | undefined {
  const [url, ref] = [source?.root.at('spec', 'url')?.string?.replace(/\/+$/, ''), source?.root.at('spec', 'ref')];
  if (source?.kind !== 'OCIRepository' || url === undefined || ref?.holdsUnknown) return undefined;
  const [tag = '', digestInTag] = textAt(ref, 'tag').split('@');
  const range = textAt(ref, 'semver');
  return {
    source: 'oci',
    url,
    name: baseName(url),
    version: range || tag,
    versionIs: range ? 'range' : 'tag',
    digest: ref?.get('digest')?.text ?? digestInTag,
    tagFilter: ref?.get('semverFilter')?.text,
  };
}

/** What an entry of `valuesFrom` reads, if that is in view. */
function fieldReadBy(entry: Node, holder: Resource | undefined): Field | undefined {
  const isInView = holder?.kind === textAt(entry, 'kind') && !holder.isUnreadable && !holder.isEncrypted;
  return isInView ? dataKey(holder, textAt(entry, 'valuesKey') || 'values.yaml') : undefined;
}

function assignmentOf(entry: Node, holder: Resource | undefined): Layer {
  const [path, field] = [entry.get('targetPath')!, fieldReadBy(entry, holder)];
  if (!field || holder?.kind === 'Secret') return layerOfAssignment(path, unknownValue(path));
  const text = entry.get('literal')?.boolean ? field.text : /^(["'])(.*)\1$/s.exec(field.text)?.[2];
  return layerOfAssignment(path, text === undefined ? typedAsSet(field) : derive(text, field));
}

function layersOfEntry(db: Database, entry: Node, holder: Resource | undefined): Layer[] {
  const field = fieldReadBy(entry, holder);
  if (!field) return [undefined];
  const isSecret = holder?.kind === 'Secret';
  const isEncoded = isSecret && holder.root.get('data')?.fields.includes(field);
  const file = fileOfGenerated(db, field);
  const layers =
    file === undefined
      ? layersOfText(field, isEncoded ? Buffer.from(field.text, 'base64').toString() : field.text)
      : layersOfFile(db, file);
  return isSecret ? layers.map((layer) => layer && changeScalars(layer, concealed)) : layers;
}

/** What a generator has read points at its entry in `files`. */
function fileOfGenerated(db: Database, { source, start, end, traits }: Node): string | undefined {
  const name = traits?.derived ? /([^=\n"']+)["']?$/.exec(source.text.slice(start, end))?.[1] : undefined;
  const path = name && joinPath(folderOf(source.file), name);
  return path && textOf(db, path) !== undefined ? path : undefined;
}

/** So no message, build or cache shows what a Secret holds. */
function concealed(node: Node): Node {
  if (node.type === 'boolean' || node.text === '' || node.isNull) return node;
  return Object.assign(unknownValue(node), { name: node.name, keyStart: node.keyStart, keyEnd: node.keyEnd });
}
