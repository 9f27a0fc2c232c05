// The units of a repository and their objects, in a form that a test can spell.
import assert from 'node:assert/strict';
import { objectsOfUnit, topsOfWorkspace } from '../../server/src/deploy/units/overview';
import { unitsFrom } from '../../server/src/deploy/units/tree';
import { unknownsOf } from '../../server/src/deploy/units/unknowns';
import { configMap } from './objects';
import { workspaceOf } from './workspace';

/** A line for each unit, with the names of its objects and a `?` if more is unknown. */
function treeOf(files) {
  const { db } = workspaceOf(files);
  const lines = (unit, name, depth) => {
    const objects = objectsOfUnit(db, unit).filter(({ kind }) => kind === 'ConfigMap');
    const marks = [
      ...objects.map((each) => each.name ?? '…'),
      ...(unknownsOf(db, unit.id, unit.builds).length > 0 ? ['?'] : []),
    ];
    const own = `${' '.repeat(depth)}${name}${marks.length > 0 ? `: ${marks.join(' ')}` : ''}`;
    return [own, ...unit.children.flatMap((child) => lines(child, child.label.replace(/.*\//, ''), depth + 1))];
  };
  return topsOfWorkspace(db).flatMap(({ is, name, unit }) => lines(unit, `${is} ${name}`, 0));
}
export const expect = (files, ...lines) => assert.deepEqual(treeOf(files), lines);
export const map = (name) => configMap(`shop/${name}`);
export const WEB = { 'apps/web/a.yaml': map('web') };

export function built(files, name) {
  const { db } = workspaceOf(files);
  const objects = topsOfWorkspace(db).flatMap(({ unit }) => unitsFrom(unit).flatMap((each) => objectsOfUnit(db, each)));
  return objects.find((each) => each.name === name && each.kind === 'ConfigMap').root.toJSON() as Record<
    string,
    Record<string, unknown>
  >;
}
