import { isCustom } from '../../kubernetes/custom/schema';
import { onlyWhen, type ResourceContext } from '../rule';
import { brokenRule } from './broken-rule';
import { invalidCustomValue } from './invalid-value';
import { misplacedField } from './misplaced-field';
import { missingMetadata } from './missing-metadata';
import { secretTemplate } from './secret-template';
import { unevaluatedRule } from './unevaluated-rule';
import { unknownCustomField } from './unknown-field';
import { unservedVersion } from './unserved-version';

const mayBeCustom = ({ schema }: ResourceContext) => schema === undefined || isCustom(schema);

export const customRules = [
  missingMetadata,
  secretTemplate,
  ...onlyWhen(mayBeCustom, [
    unservedVersion,
    misplacedField,
    unknownCustomField,
    invalidCustomValue,
    brokenRule,
    unevaluatedRule,
  ]),
];
