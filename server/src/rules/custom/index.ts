import { CustomSchema } from '../../kubernetes/custom/schema';
import { onlyWhen, type ResourceContext } from '../rule';
import { brokenRule } from './broken-rule';
import { invalidCustomValue } from './invalid-value';
import { missingMetadata } from './missing-metadata';
import { unevaluatedRule } from './unevaluated-rule';
import { unknownCustomField } from './unknown-field';
import { unservedVersion } from './unserved-version';

const mayBeCustom = ({ schema }: ResourceContext) => schema === undefined || schema instanceof CustomSchema;

export const customRules = [
  missingMetadata,
  ...onlyWhen(mayBeCustom, [unservedVersion, unknownCustomField, invalidCustomValue, brokenRule, unevaluatedRule]),
];
