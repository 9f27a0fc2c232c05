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

export const kustomizeRules = [format, missingFile, outsideRoot, cycle, invalidEntry, duplicate, noMatch, patchFails, notBuilt, unlistedFile];
