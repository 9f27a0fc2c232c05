import type { Assistant } from '../assistant';
import { complete } from './complete';
import { hover } from './hover';
import { definition, references } from './navigation';
import { rename } from './rename';

export const manifestAssistant: Assistant = { complete, hover, definition, references, rename };
