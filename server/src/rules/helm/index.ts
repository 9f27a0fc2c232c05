import { lostBlock } from './lost-block';
import { misplacedValue } from './misplaced-value';
import { misspeltValue } from './misspelt-value';
import { releaseError } from './release-error';
import { renderError } from './render-error';
import { valueQuantity } from './value-quantity';
import { valueShape } from './value-shape';
import { valuesSchema } from './values-schema';

export const helmRules = [
  renderError,
  lostBlock,
  valuesSchema,
  misspeltValue,
  misplacedValue,
  valueShape,
  valueQuantity,
  releaseError,
];
