import { brokenRule } from './broken-rule';
import { invalidCustomValue } from './invalid-value';
import { unevaluatedRule } from './unevaluated-rule';
import { unknownCustomField } from './unknown-field';
import { unservedVersion } from './unserved-version';

export const customRules = [unservedVersion, unknownCustomField, invalidCustomValue, brokenRule, unevaluatedRule];
