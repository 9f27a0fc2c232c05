import type { Assistant } from './assistant';
import { certificateAssistant } from './certificates';
import { configAssistant } from './config';
import { inventoryAssistant } from './inventory';
import { manifestAssistant } from './manifest';
import { valuesAssistant } from './values';

export const assistants: readonly Assistant[] = [
  certificateAssistant,
  manifestAssistant,
  valuesAssistant,
  inventoryAssistant,
  configAssistant,
];
