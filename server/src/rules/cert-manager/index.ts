import { certificate } from './certificate';
import { ingressAnnotations } from './ingress-annotations';
import { issuerReference } from './issuer-reference';
import { issuerSecret } from './issuer-secret';
import { legacyAnnotation } from './legacy-annotation';
import { legacyGroup } from './legacy-group';
import { removedVersion } from './removed-version';
import { shape } from './shape';

export const certManagerRules = [
  certificate,
  ingressAnnotations,
  issuerReference,
  issuerSecret,
  legacyAnnotation,
  legacyGroup,
  removedVersion,
  shape,
];
