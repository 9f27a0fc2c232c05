import { deployedTwice } from './deployed-twice';
import { missingPath } from './missing-path';
import { notFollowed } from './not-followed';
import { uncreatedNamespace } from './uncreated-namespace';

export const deployRules = [missingPath, deployedTwice, uncreatedNamespace, notFollowed];
