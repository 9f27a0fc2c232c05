import { duplicateKey } from './duplicate-key';
import { syntax } from './syntax';

export const yamlRules = [syntax, duplicateKey];
