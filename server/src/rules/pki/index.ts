import { pkiExpiry } from './expiry';
import { pkiKeyMismatch } from './key-mismatch';
import { pkiUnreadable } from './unreadable';
import { wrongIssuer } from './wrong-issuer';
import { wrongRole } from './wrong-role';

export const pkiRules = [pkiUnreadable, pkiExpiry, pkiKeyMismatch, wrongIssuer, wrongRole];
