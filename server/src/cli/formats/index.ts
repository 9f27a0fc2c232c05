import type { CheckResult } from '../result';
import { formatGitHub } from './github';
import { formatGitLab } from './gitlab';
import { formatJson } from './json';
import { formatJUnit } from './junit';
import { formatSarif } from './sarif';
import { formatText } from './text';

export const FORMATS = {
  text: formatText,
  json: formatJson,
  sarif: formatSarif,
  github: formatGitHub,
  gitlab: formatGitLab,
  junit: formatJUnit,
} satisfies Record<string, (result: CheckResult) => string>;
