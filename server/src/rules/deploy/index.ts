import { deployedTwice } from './deployed-twice';
import { missingPath } from './missing-path';
import { uncreatedNamespace } from './uncreated-namespace';

export const deployRules = [missingPath, deployedTwice, uncreatedNamespace];
