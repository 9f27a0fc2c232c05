import { brokenRule } from './broken-rule';
import { invalidCustomValue } from './invalid-value';
import { missingMetadata } from './missing-metadata';
import { unevaluatedRule } from './unevaluated-rule';
import { unknownCustomField } from './unknown-field';
import { unservedVersion } from './unserved-version';

export const customRules = [unservedVersion, missingMetadata, unknownCustomField, invalidCustomValue, brokenRule, unevaluatedRule];
