import { onlyWhen } from '../rule';
import { lostBlock } from './lost-block';
import { misplacedValue } from './misplaced-value';
import { misspeltValue } from './misspelt-value';
import { releaseError } from './release-error';
import { renderError } from './render-error';
import { hasValues } from './subjects';
import { valueQuantity } from './value-quantity';
import { valueShape } from './value-shape';
import { valuesSchema } from './values-schema';

export const helmRules = [
  renderError,
  lostBlock,
  ...onlyWhen(hasValues, [valuesSchema, misspeltValue, misplacedValue, valueShape, valueQuantity, releaseError]),
];
