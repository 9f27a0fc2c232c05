import { caBundleMismatch } from './ca-bundle-mismatch';

export const webhookRules = [caBundleMismatch];
