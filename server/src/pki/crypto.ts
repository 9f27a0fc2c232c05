import { onFirstUse } from '../libraries';

/** Loading it takes milliseconds, which a run without certificates does not pay. */
export const nodeCrypto = onFirstUse(() => require('node:crypto') as typeof import('node:crypto'));
