import { collectorFile } from './collector-file';
import { collectorPipeline } from './collector-pipeline';
import { cron } from './cron';
import { goTemplate } from './go-template';
import { inputFile } from './input-file';
import { promql } from './promql';
import { syntax } from './syntax';
import { systemdUnit } from './systemd-unit';

export const embeddedRules = [
  syntax,
  inputFile,
  promql,
  cron,
  goTemplate,
  collectorPipeline,
  collectorFile,
  systemdUnit,
];
