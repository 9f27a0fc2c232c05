import type { CheckResult } from './result';
import { formatGitHub } from './github';
import { formatGitLab } from './gitlab';
import { formatJson } from './json';
import { formatJUnit } from './junit';
import { formatMarkdown } from './markdown';
import { formatSarif } from './sarif';
import { formatText } from './text';

export const FORMATS = {
  text: formatText,
  json: formatJson,
  sarif: formatSarif,
  github: formatGitHub,
  gitlab: formatGitLab,
  junit: formatJUnit,
  markdown: formatMarkdown,
} satisfies Record<string, (result: CheckResult) => string>;
