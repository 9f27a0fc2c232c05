import { onlyWhen, type ResourceContext } from '../rule';
import { duplicateObject } from './duplicate-object';
import { missingKey } from './missing-key';
import { nearMiss } from './near-miss';
import { selector } from './selector';
import { servicePort } from './service-port';
import { subPath } from './sub-path';
import { targetPort } from './target-port';
import { resolvedLinks } from './links';

const hasLinks = (context: ResourceContext) => context.once(resolvedLinks).length > 0;

export const referenceRules = [
  ...onlyWhen(hasLinks, [missingKey, subPath, nearMiss, servicePort]),
  selector,
  targetPort,
  duplicateObject,
];
