import { admissionPlugin } from './admission-plugin';
import { auditPolicy } from './audit-policy';
import { encryptionConfig } from './encryption-config';
import { featureGate } from './feature-gate';
import { unknownFlag } from './unknown-flag';
import { unmountedFile } from './unmounted-file';

export const componentRules = [unknownFlag, featureGate, admissionPlugin, unmountedFile, encryptionConfig, auditPolicy];
