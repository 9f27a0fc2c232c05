import { caBundleEmpty } from './ca-bundle-empty';
import { caBundleMismatch } from './ca-bundle-mismatch';
import { caInjection } from './ca-injection';
import { helmGenCa } from './helm-gen-ca';
import { servingCertificate } from './serving-certificate';
import { servingName } from './serving-name';

export const webhookRules = [caBundleMismatch, caBundleEmpty, servingName, servingCertificate, caInjection, helmGenCa];
