import { onlyWhen, type ResourceContext } from '../rule';
import { dependencyCycle } from './dependency-cycle';
import { ignoredFile } from './ignored-file';
import { invalidVariable } from './invalid-variable';
import { missingDecryption } from './missing-decryption';
import { missingNamespace } from './missing-namespace';
import { reference } from './reference';
import { sourceUrl } from './source-url';
import { undefinedVariable } from './undefined-variable';
import { unfilledVariable } from './unfilled-variable';

export const fluxRules = onlyWhen(
  ({ resource }: ResourceContext) => resource.group?.endsWith('.fluxcd.io') === true,
  [
    reference,
    dependencyCycle,
    sourceUrl,
    missingNamespace,
    missingDecryption,
    ignoredFile,
    undefinedVariable,
    invalidVariable,
    unfilledVariable,
  ],
);
