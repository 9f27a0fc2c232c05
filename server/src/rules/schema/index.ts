import { enumValue } from './enum-value';
import { requiredField } from './required-field';
import { unknownField } from './unknown-field';
import { wrongType } from './wrong-type';

export const schemaRules = [unknownField, wrongType, requiredField, enumValue];
