import { partOf } from '../../deploy/units/builds';
import { homeOf } from '../../deploy/units/ids';
import { objectsOfUnit, topsOfWorkspace, type Top } from '../../deploy/units/overview';
import { nameOfCluster } from '../../deploy/units/deployments';
import type { Unit } from '../../deploy/units/tree';
import { unknownsOf } from '../../deploy/units/unknowns';
import { folderOf, isWithin } from '../../project/paths';
import { counted, listed } from '../../text/wording';
import { TEXT_OR_JSON, UsageError, type Command } from '../command';
import { Places } from '../formats/places';
import { printJson, printLines } from '../output/print';
import { openTargets, type Targets } from '../workspace/targets';
import { isChartFile } from '../../deploy/helm/chart/folders';

/** A unit as both formats show it. */
interface Entry {
  readonly name: string;
  readonly type: Top['is'] | 'unit';
  /** Where it differs from its parent's. */
  readonly cluster?: string | undefined;
  readonly paths: readonly string[];
  readonly objects: number;
  readonly unknown: readonly { readonly what: string; readonly file: string; readonly line: number }[];
  readonly units: readonly Entry[];
}

export const treeCommand: Command = {
  name: 'tree',
  operands: '[FOLDER]',
  summary: 'Show the roots that Flux and Argo CD deploy from, their units, and what stays unknown.',
  flags: { format: TEXT_OR_JSON },
  async run(args) {
    const isJson = args.wantsJson();
    if (args.operands.length > 1) throw new UsageError('"kubeproof tree" takes one folder');
    const { targets, tops } = openTops(args.operands[0] ?? '.');
    const [folder = ''] = targets.folders;
    const within = tops.filter((top) => isWithin(folder, top.folder));
    const places = new Places(targets);
    const roots = (within.length > 0 ? within : tops).map((top) => ({
      ...entryOf(places, top.unit, top.unit),
      name: top.name,
      type: top.is,
    }));
    await (isJson ? printJson({ roots }) : printLines(roots.flatMap(linesOf)));
    return 0;
  },
};

/** Those of the repository that holds a folder. */
export function openTops(folder: string): { targets: Targets; tops: Top[] } {
  const targets = openTargets([folder], { isSingleRun: true });
  if (targets.folders.length === 0) throw new UsageError(`${folder} is not a folder`);
  const tops = topsOfWorkspace(targets.workspace.db);
  if (tops.length === 0)
    throw new UsageError('nothing is deployed from here: found no Flux or Argo CD object, kustomization or chart');
  return { targets, tops };
}

function entryOf(places: Places, unit: Unit, parent: Unit): Entry {
  const { workspace, nameOf } = places.targets;
  const { db } = workspace;
  const folders = unit.builds.flatMap((id) => {
    const { plan, chart } = partOf(db, id) ?? {};
    return chart ? (chart.folder ?? []) : (plan?.folder ?? folderOf(homeOf(id)));
  });
  const unknown = isChartFile(unit.id)
    ? [{ what: 'the objects of a Helm chart', file: nameOf(unit.id), line: 1 }]
    : unknownsOf(db, unit.id, unit.builds).map(({ at, what }) => ({ what, ...places.lineOf(at.focus) }));
  const cluster = () => (unit.cluster === undefined ? 'an unknown cluster' : nameOfCluster(db, unit.cluster));
  return {
    name: unit.label,
    type: 'unit',
    cluster: unit.cluster === parent.cluster ? undefined : cluster(),
    paths: [...new Set(folders)].map((folder) => nameOf(folder) || '.'),
    objects: objectsOfUnit(db, unit).length,
    unknown,
    units: unit.children.map((child) => entryOf(places, child, unit)),
  };
}

function linesOf({ name, type, cluster, paths, objects, unknown, units }: Entry): string[] {
  const facts = [
    ...(type !== 'unit' ? [type] : paths.length > 0 ? [listed(paths, 'and', 3)] : []),
    ...(objects > 0 ? [counted(objects, 'object')] : []),
    ...(cluster === undefined ? [] : [`to ${cluster}`]),
  ];
  const notes = unknown.map(({ what, file, line }) => `unknown: ${what} (${file}:${line})`);
  const heading = facts.length > 0 ? `${name}  (${facts.join(', ')})` : name;
  if (units.length === 0 && notes.length === 1) return [`${heading}  ${notes[0]}`];
  const branches = [...notes.map((note) => [note]), ...units.map(linesOf)];
  const indented = branches.flatMap((lines, position) => {
    const [first, further] = position === branches.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
    return lines.map((line, number) => (number === 0 ? first : further) + line);
  });
  return [heading, ...indented];
}
