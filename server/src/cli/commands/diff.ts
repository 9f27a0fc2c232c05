import { changedFiles } from '../../changes/changed-files';
import { changedFields, type FieldChange } from '../../changes/fields';
import { changedDestinations, changesUnit, type Pair } from '../../changes/pairs';
import { hasBrokenFile } from '../../changes/deletions';
import { chartToRender } from '../../deploy/helm/chart/folders';
import { UsageError, type Command } from '../command';
import { DIFF_FORMATS, type DestinationDiff, type ObjectDiff } from '../formats/object-diff';
import { HELM_FLAGS, renderCharts } from '../workspace/charts';
import { print, printNote } from '../output/print';
import { openEarlier } from '../workspace/since';
import { openTargets, orCurrentFolder, refuseEmptyTargets } from '../workspace/targets';

const FORMAT_NAMES = Object.keys(DIFF_FORMATS) as (keyof typeof DIFF_FORMATS)[];

export const diffCommand: Command = {
  name: 'diff',
  operands: 'REV [PATH...]',
  summary: "Show what has changed in each cluster's built objects since a git revision, with secrets masked.",
  flags: { format: { value: 'NAME', help: FORMAT_NAMES.join(', ') }, ...HELM_FLAGS },
  async run(args) {
    const format = args.choice('format', FORMAT_NAMES) ?? 'text';
    const [revision, ...paths] = args.operands;
    if (!revision) throw new UsageError('"kubeproof diff" needs a revision, such as origin/main');
    const targets = openTargets(orCurrentFolder(paths), { isSingleRun: true });
    const earlier = openEarlier(targets, revision);
    const { workspace, includes } = targets;
    if (args.has('helm')) await renderCharts(targets, args, revision);
    else if (workspace.db.get(changedFiles, '').some((file) => includes(file) && chartToRender(workspace.db, file)))
      printNote('a chart has changed; add --helm to compare its objects');
    refuseEmptyTargets(targets, targets.folders, earlier);
    if (workspace.db.get(hasBrokenFile, ''))
      throw new UsageError(
        'a changed file is not well-formed YAML, so its objects are unknown; "kubeproof check" shows where',
      );
    const isNamed = ({ before, after }: Pair) =>
      [before, after].some(
        (side) => side && [side.resource.file, side.resource.home, side.destination.id.split('\n')[0]!].some(includes),
      );
    const destinations = workspace.db
      .get(changedDestinations, '')
      .flatMap(({ before, after, pairs }): DestinationDiff[] => {
        const objects = pairs.filter(isNamed).map(diffOf);
        return objects.length > 0 ? [{ name: (after ?? before)!.name, objects }] : [];
      });
    await print(DIFF_FORMATS[format](destinations));
    return 0;
  },
};

function diffOf(pair: Pair): ObjectDiff {
  const { before, after } = pair;
  const { resource, unit } = (after ?? before)!;
  const [name, namespace] = ['name', 'namespace'].map((part) => resource.root.at('metadata', part)?.text);
  const fields: FieldChange[] = after ? changedFields(before?.resource.root, after.resource.root) : [];
  return {
    change: !before ? 'added' : !after ? 'removed' : 'changed',
    resource: { apiVersion: resource.apiVersion, kind: resource.kind, namespace, name },
    unit: unit?.label || undefined,
    earlierUnit: changesUnit(pair) ? before!.unit!.label : undefined,
    fields: before ? fields : fields.filter(({ path }) => !/^(apiVersion|kind|metadata\.name(space)?)$/.test(path)),
  };
}
