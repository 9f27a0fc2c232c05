import { onlyWhen, type RuleContext } from '../rule';
import { cycle } from './cycle';
import { duplicate } from './duplicate';
import { format } from './format';
import { invalidEntry } from './invalid-entry';
import { missingFile } from './missing-file';
import { noMatch } from './no-match';
import { notBuilt } from './not-built';
import { outsideRoot } from './outside-root';
import { patchFails } from './patch-fails';
import { unlistedFile } from './unlisted-file';
import { buildsOf } from './problems';

const hasBuilds = (context: RuleContext) => context.once(buildsOf).length > 0;

export const kustomizeRules = [
  format,
  ...onlyWhen(hasBuilds, [missingFile, outsideRoot, cycle, invalidEntry, duplicate, noMatch, patchFails, notBuilt]),
  unlistedFile,
];
