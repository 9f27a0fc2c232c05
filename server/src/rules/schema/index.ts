import { hasFaults } from '../api/validate';
import { onlyWhen } from '../rule';
import { enumValue } from './enum-value';
import { malformedList } from './malformed-list';
import { missingHeader } from './missing-header';
import { missingKind } from './missing-kind';
import { requiredField } from './required-field';
import { unknownField } from './unknown-field';
import { unknownKind } from './unknown-kind';
import { wrongType } from './wrong-type';

export const schemaRules = [
  malformedList,
  missingHeader,
  missingKind,
  unknownKind,
  unknownField,
  wrongType,
  ...onlyWhen(hasFaults, [requiredField, enumValue]),
];
