import type { CheckResult } from '../result';
import { formatJson } from './json';
import { formatText } from './text';

export const FORMATS = {
  text: formatText,
  json: formatJson,
} satisfies Record<string, (result: CheckResult) => string>;
