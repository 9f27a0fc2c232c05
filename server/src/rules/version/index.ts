import { deprecatedApi } from './deprecated-api';
import { removedApi } from './removed-api';
import { unservedApi } from './unserved-api';

export const versionRules = [removedApi, deprecatedApi, unservedApi];
