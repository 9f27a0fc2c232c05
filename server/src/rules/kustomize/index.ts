import { onlyWhen, type RuleContext } from '../rule';
import { cycle } from './cycle';
import { duplicate } from './duplicate';
import { empty } from './empty';
import { format } from './format';
import { hashedName } from './hashed-name';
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
  empty,
  ...onlyWhen(hasBuilds, [
    missingFile,
    outsideRoot,
    cycle,
    invalidEntry,
    duplicate,
    noMatch,
    patchFails,
    hashedName,
    notBuilt,
  ]),
  unlistedFile,
];
