import { renderError } from './render-error';

export const helmRules = [renderError];
