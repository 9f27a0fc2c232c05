import type { Assistant } from './assistant';
import { certificateAssistant } from './certificates';
import { inventoryAssistant } from './inventory';
import { manifestAssistant } from './manifest';

export const assistants: readonly Assistant[] = [certificateAssistant, manifestAssistant, inventoryAssistant];
