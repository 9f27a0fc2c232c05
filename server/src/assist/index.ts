import type { Assistant } from './assistant';

export const assistants: readonly Assistant[] = [
];
