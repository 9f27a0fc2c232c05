import type { Assistant } from './assistant';
import { manifestAssistant } from './manifest';

export const assistants: readonly Assistant[] = [
  manifestAssistant,
];
