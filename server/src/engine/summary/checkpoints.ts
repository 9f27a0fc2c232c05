import { fileUsages } from '../../deploy/file-usage';
import { filesOf, includedBy, kustomizationIn } from '../../deploy/kustomize/kustomization';
import { usesOver } from '../../deploy/partial-files';
import { areAlternatives, fewOfKindBelow } from '../../deploy/scopes/loose-scope';
import { buildsOf, deployersIn, variableSourceAt } from '../../deploy/units/builds';
import { filesNamedBy, outlinesBelow } from '../../deploy/units/tree';
import { foldersInReach } from '../../deploy/units/undeployed';
import { additionsOfUnit } from '../../deploy/units/unknowns';
import { clock, fileContent, folderEntries, pathsInFocus } from '../../project/files';
import type { Query } from '../../project/query';
import { configsOver } from '../../project/settings';
import { validityNow } from '../../rules/certificate/lifetimes';
import { isAskedAbout } from '../undeployed';

/** What comes from outside, and so is read anew in each run. */
export const OUTSIDE: readonly Query<never, unknown>[] = [fileContent, folderEntries, clock, pathsInFocus];

/**
 * The queries at which a change may end: when one of their sources has changed, they run again and are compared. A query
 * that is missing here only costs time. Their keys are stored, so they must be paths, ids or dates.
 */
export const CHECKPOINTS = [
  ...OUTSIDE,
  configsOver,
  usesOver,
  kustomizationIn,
  includedBy,
  filesOf,
  filesNamedBy,
  buildsOf,
  deployersIn,
  outlinesBelow,
  variableSourceAt,
  foldersInReach,
  additionsOfUnit,
  fileUsages,
  fewOfKindBelow,
  areAlternatives,
  isAskedAbout,
  validityNow,
] as readonly Query<unknown, unknown>[];
