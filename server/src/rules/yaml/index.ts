import { duplicateKey } from './duplicate-key';
import { mergeOverrides } from './merge-overrides';
import { syntax } from './syntax';
import { unreadableInGo } from './unreadable-in-go';

export const yamlRules = [syntax, unreadableInGo, duplicateKey, mergeOverrides];
