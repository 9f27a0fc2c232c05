import { placeOfRemoved } from '../../changes/changed-lines';
import { editedObjects } from '../../changes/pairs';
import { isHelmRelease } from '../../deploy/deployers';
import type { Resource } from '../../kubernetes/resource';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { changeRule } from './change-rule';

interface Part {
  readonly title: string;
  /** The field that keeps it as it was. */
  readonly field: string;
  readonly value: string | undefined;
  readonly from: Node | undefined;
}

export const reinstalledRelease = changeRule({
  id: 'change/reinstalled-release',
  severity: 'warning',
  summary:
    "A HelmRelease changes its release's name, its namespace or its chart's name, so Flux uninstalls the release first.",
  why:
    "Uninstalling deletes the chart's own claims. Adding `targetNamespace` is enough, even with the HelmRelease's own " +
    'namespace, because it becomes part of the default release name.',
  example: { files: {} },
  checkChange({ db, report }) {
    for (const { before, after } of editedObjects(db)) {
      if (!isHelmRelease(after.resource)) continue;
      const [old, parts] = [partsOf(before.resource), partsOf(after.resource)];
      const index = parts.findIndex(({ value }, i) => value !== undefined && (old[i]!.value ?? value) !== value);
      if (index < 0) continue;
      const [{ value: was, from: oldPlace }, { title, field, value, from }] = [old[index]!, parts[index]!];
      const advice =
        field === 'chart'
          ? 'Back up its data first, or set upgrade.chartNameChangeStrategy: InPlaceUpdate.'
          : `Set ${field}: ${was} to keep it, or back up its data first.`;
      const removal = oldPlace && oldPlace.name !== from?.name ? placeOfRemoved(db, oldPlace) : undefined;
      const cause = `The ${title} of ${after.resource.label} changes from ${quote(was!)} to ${quote(value!)}`;
      const message = `${cause}, so Flux uninstalls the release, with the chart's own claims. ${advice}`;
      report(after, removal ?? from ?? after.resource.location, message);
    }
  },
});

/** What makes a release the same one. A value that the files do not tell is undefined. */
function partsOf({ root, name, namespace }: Resource): Part[] {
  const spec = root.get('spec');
  const part = (title: string, field: string, fallback: string | undefined, from?: Node): Part => {
    const own = spec?.get(field);
    return { title, field, value: own ? own.string : fallback, from: own ?? from };
  };
  const target = spec?.get('targetNamespace');
  const chart = spec?.at('chart', 'spec');
  const isNamedByChart =
    chart?.at('sourceRef', 'kind')?.text === 'HelmRepository' &&
    spec?.at('upgrade', 'chartNameChangeStrategy')?.text !== 'InPlaceUpdate';
  const chartName = isNamedByChart ? chart.get('chart')?.string?.split('/').at(-1) : undefined;
  return [
    part('target namespace', 'targetNamespace', namespace),
    part('release name', 'releaseName', target ? target.string && name && `${target.string}-${name}` : name, target),
    part('storage namespace', 'storageNamespace', namespace),
    { title: 'chart', field: 'chart', value: chartName, from: chart?.get('chart') },
  ];
}
