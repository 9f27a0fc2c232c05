import { failsToBuild } from '../../deploy/units/builds';
import { objectsOfUnit, type Top } from '../../deploy/units/overview';
import { unitsFrom, type Unit } from '../../deploy/units/tree';
import { unknownsOf } from '../../deploy/units/unknowns';
import { shownYaml } from '../../engine/secrecy';
import { enginePath } from '../../host/files/native-paths';
import { typeOfPath } from '../../host/files/user-files';
import { counted, listed, printable } from '../../text/wording';
import { closest } from '../../util/similar';
import { UsageError, type Command } from '../command';
import { print, printNote } from '../output/print';
import { openTops } from './tree';
import { isChartFile } from '../../deploy/helm/chart/folders';

export const buildCommand: Command = {
  name: 'build',
  operands: '[ROOT] [UNIT]',
  summary: 'Print the objects of a root or a unit as the cluster would get them, with secrets masked.',
  flags: {},
  async run({ operands }) {
    const folder = operands[0] !== undefined && typeOfPath(operands[0]) === 'folder' ? operands[0] : undefined;
    const { targets, tops } = openTops(folder ?? '.');
    const { db } = targets.workspace;
    const units = unitsNamedBy(operands, tops);
    const documents = units.flatMap((unit) =>
      objectsOfUnit(db, unit).map(
        ({ root }) => `---\n${unit.label && `# ${printable(unit.label)}\n`}${shownYaml(root)}`,
      ),
    );
    await print(documents.join(''));
    const unknown = units.filter(({ id, builds }) => isChartFile(id) || unknownsOf(db, id, builds).length > 0).length;
    if (unknown > 0) printNote(`the objects of ${counted(unknown, 'unit')} are not all known; see "kubeproof tree"`);
    const fails = units.some(({ builds }) => builds.some((id) => db.get(failsToBuild, id)));
    if (fails) printNote('the real build would fail; see "kubeproof check"');
    return fails ? 1 : 0;
  },
};

/** All units of a root, or one of them. */
function unitsNamedBy(operands: readonly string[], tops: readonly Top[]): Unit[] {
  const [first] = operands;
  const named =
    first === undefined ? undefined : tops.find(({ name, folder }) => name === first || folder === enginePath(first));
  const [wanted, excess] = operands.slice(named ? 1 : 0);
  if (excess !== undefined)
    throw new UsageError(
      named ? '"kubeproof build" takes a root and one unit' : `"${first}" is no root; see "kubeproof tree"`,
    );
  const roots = tops.some(({ is }) => is === 'root') ? tops.filter(({ is }) => is === 'root') : tops;
  const candidates = named ? [named] : roots;
  if (wanted === undefined) {
    if (candidates.length === 1) return unitsFrom(candidates[0]!.unit);
    const names = roots.map(({ name }) => name);
    throw new UsageError(`name one of the roots: ${listed(names, 'or')}`);
  }
  const all = candidates.flatMap((top) => unitsFrom(top.unit).map((unit) => ({ top, unit })));
  const matches = all.filter(({ unit }) => namesOf(unit).includes(wanted));
  // An application's Kustomization and its HelmRelease commonly share a name.
  const built = matches.filter(({ unit }) => !unit.label.startsWith('HelmRelease '));
  const chosen = built.length > 0 ? built : matches;
  if (chosen.length === 1) return [chosen[0]!.unit];
  const choices = chosen.map(({ top, unit }) => `${top.name} "${unit.label}"`);
  if (choices.length > 1) throw new UsageError(`"${wanted}" names several units; give ${listed(choices, 'or', 5)}`);
  const meant = closest(wanted, [...tops.map(({ name }) => name), ...all.flatMap(({ unit }) => namesOf(unit))]);
  throw new UsageError(
    `no root or unit is named "${wanted}"; ${meant ? `did you mean "${meant}"?` : 'see "kubeproof tree"'}`,
  );
}

/** `Kind namespace/name`, `namespace/name` and `name`. */
function namesOf({ label }: Unit): string[] {
  return label === '' ? [] : [label, label.replace(/^\S+ /, ''), label.replace(/^\S+ ([^/]*\/)?/, '')];
}
