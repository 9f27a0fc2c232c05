// The release of one source of an Application.
import type { Resource } from '../../../kubernetes/resource';
import type { Database } from '../../../project/database';
import { textOf } from '../../../project/files';
import { baseName, joinPath } from '../../../project/paths';
import { derive, unknownValue } from '../../../text/derive';
import type { Node } from '../../../text/tree';
import type { Chart } from '../../content';
import { applicationSources } from '../../deployers';
import { argoPath, topOf } from '../../sources/locate';
import { itemsAt, textAt } from '../../trees';
import { layerOfAssignment, layersOfFile, layersOfMapping, layersOfText, typedAsSet } from '../values/layers';
import { pinInRepository, type ChartPin, type Layer, type Release } from './model';

const OWN_FIELDS = /^(values|valuesObject|valueFiles|parameters|fileParameters|skipCrds|syncPolicy)$/;

export function argoRelease(db: Database, application: Resource, { source, folder }: Chart): Release | undefined {
  const at = source.get('chart') ?? source.get('path') ?? source.get('repoURL');
  if (!at || application.isUnreadable) return undefined;
  const helm = source.get('helm');
  const files = itemsAt(helm, 'valueFiles');
  const isInChart = ({ string }: Node) => folder === undefined && string !== undefined && !/^[$/]|:\/\//.test(string);
  const namespace = helm?.get('namespace') ?? application.root.at('spec', 'destination', 'namespace');
  const assignments = (list: string, valueOf: (entry: Node, name: Node) => Node) =>
    itemsAt(helm, list).flatMap((entry) =>
      entry.select('name').map((name) => layerOfAssignment(name, valueOf(entry, name))),
    );
  const isOpen = [helm, helm?.get('valueFiles'), helm?.get('parameters')].some((part) => part?.isUnknown);
  return {
    at,
    folder,
    pin: folder === undefined ? pinOfSource(source) : undefined,
    name: helm?.get('releaseName') ? helm.get('releaseName')!.string : application.name,
    namespace: namespace?.string,
    layers: [
      ...(isOpen ? [undefined] : []),
      ...files
        .filter((entry) => !isInChart(entry))
        .flatMap((entry) => fileLayers(db, application, source, folder, entry)),
      // Argo CD reads only one of the two.
      ...(helm?.get('valuesObject') ? layersOfMapping(helm.get('valuesObject')) : layersOfText(helm?.get('values'))),
      ...assignments('parameters', parameterValue),
      ...assignments('fileParameters', (_entry, name) => unknownValue(name)),
    ],
    chartValuesFiles: files.filter(isInChart).map(({ text }) => text),
    deployer: { kind: 'Application', fields: OWN_FIELDS },
    skipsSchema: helm?.get('skipSchemaValidation')?.boolean === true,
    skipsCrds: helm?.get('skipCrds')?.boolean === true,
  };
}

function parameterValue(entry: Node, name: Node): Node {
  const value = entry.get('value') ?? derive('', name);
  return entry.get('forceString')?.boolean && !value.isUnknown ? derive(value.text, value) : typedAsSet(value);
}

function pinOfSource(source: Node): ChartPin | undefined {
  const [url, chart, version] = [source.get('repoURL')?.string, source.get('chart'), textAt(source, 'targetRevision')];
  if (['chart', 'path', 'targetRevision'].some((name) => source.get(name)?.isUnknown)) return undefined;
  // A registry is written without its scheme.
  if (chart) return pinInRepository(url && (url.includes('://') ? url : `oci://${url}`), chart.text, version);
  if (url?.startsWith('oci://')) {
    const digest = version.startsWith('sha256:') ? version : undefined;
    return { source: 'oci', url, name: baseName(url), version: digest ? '' : version, versionIs: 'range', digest };
  }
  return { source: 'git', url, name: textAt(source, 'path'), version, versionIs: 'revision' };
}

function fileLayers(db: Database, application: Resource, own: Node, folder: string | undefined, entry: Node): Layer[] {
  const [, ref, written = ''] = /^(?:\$([\w-]+)(?=\/))?(.*)$/s.exec(entry.text) ?? [];
  if (/[${*]|:\/\//.test(written)) return [undefined];
  const source =
    ref === undefined
      ? own
      : applicationSources(application.root.get('spec')).find((each) => textAt(each, 'ref') === ref);
  const below = ref === undefined ? textAt(own, 'path') : written.replace(/^\/|[^/]*$/g, '');
  const start = written.startsWith('/') ? source && topOf(db, argoPath(source, entry, below))?.top : folder;
  const path = start === undefined ? undefined : joinPath(start, `./${written}`);
  const mayLack = own.at('helm', 'ignoreMissingValueFiles')?.boolean === true;
  return mayLack && path !== undefined && textOf(db, path) === undefined ? [] : layersOfFile(db, path);
}
