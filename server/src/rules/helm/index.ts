import { lostBlock } from './lost-block';
import { renderError } from './render-error';

export const helmRules = [renderError, lostBlock];
