import type { Assistant } from './assistant';
import { certificateAssistant } from './certificates';
import { configAssistant } from './config';
import { pathAssistant } from './deploy/paths';
import { variableAssistant } from './deploy/variables';
import { inventoryAssistant } from './inventory';
import { manifestAssistant } from './manifest';
import { valuesAssistant } from './values';

export const assistants: readonly Assistant[] = [
  certificateAssistant,
  variableAssistant,
  pathAssistant,
  manifestAssistant,
  valuesAssistant,
  inventoryAssistant,
  configAssistant,
];
