import { onlyWhen, type ResourceContext } from '../rule';
import { bindingNamespace } from './binding-namespace';
import { duplicateObject } from './duplicate-object';
import { image } from './image';
import { imagePolicyMarker } from './image-policy-marker';
import { istioSubset } from './istio-subset';
import { labelSelector } from './label-selector';
import { resolvedLinks } from './links';
import { listener } from './listener';
import { missingEntry } from './missing-entry';
import { missingGrant } from './missing-grant';
import { missingKey } from './missing-key';
import { nearMiss } from './near-miss';
import { probePort } from './probe-port';
import { rbacResource } from './rbac-resource';
import { rootUser } from './root-user';
import { selectedPort } from './selected-port';
import { selector } from './selector';
import { servicePort } from './service-port';
import { sharedOutput } from './shared-output';
import { splitEntry } from './split-entry';
import { subPath } from './sub-path';
import { targetPort } from './target-port';
import { traefikMiddleware } from './traefik-middleware';
import { volumeBinding } from './volume-binding';

const hasLinks = (context: ResourceContext) => context.once(resolvedLinks).length > 0;

export const referenceRules = [
  ...onlyWhen(hasLinks, [missingKey, subPath, nearMiss, servicePort, listener, missingGrant]),
  selector,
  targetPort,
  labelSelector,
  selectedPort,
  probePort,
  rootUser,
  image,
  imagePolicyMarker,
  missingEntry,
  rbacResource,
  bindingNamespace,
  volumeBinding,
  splitEntry,
  istioSubset,
  traefikMiddleware,
  sharedOutput,
  duplicateObject,
];
