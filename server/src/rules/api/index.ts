import { onlyWhen } from '../rule';
import { conflict } from './conflict';
import { duplicate } from './duplicate';
import { invalidName } from './invalid-name';
import { invalidValue } from './invalid-value';
import { repeatedListKey } from './repeated-list-key';
import { resources } from './resources';
import { schedule } from './schedule';
import { selectorMismatch } from './selector-mismatch';
import { undeclaredName } from './undeclared-name';
import { hasFaults } from './validate';

export const apiRules = [
  ...onlyWhen(hasFaults, [
    invalidName,
    invalidValue,
    conflict,
    duplicate,
    selectorMismatch,
    undeclaredName,
    resources,
    schedule,
  ]),
  repeatedListKey,
];
