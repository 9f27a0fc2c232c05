import { duplicateObject } from './duplicate-object';
import { missingKey } from './missing-key';
import { nearMiss } from './near-miss';
import { selector } from './selector';
import { servicePort } from './service-port';
import { targetPort } from './target-port';

export const referenceRules = [missingKey, nearMiss, selector, targetPort, servicePort, duplicateObject];
