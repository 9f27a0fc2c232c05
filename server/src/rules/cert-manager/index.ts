import { certificate } from './certificate';
import { ingressAnnotations } from './ingress-annotations';
import { issuer } from './issuer';
import { issuerReference } from './issuer-reference';
import { issuerSecret } from './issuer-secret';
import { legacyAnnotation } from './legacy-annotation';
import { legacyGroup } from './legacy-group';
import { misspeltAnnotation } from './misspelt-annotation';
import { removedVersion } from './removed-version';
import { shape } from './shape';
import { sharedSecret } from './shared-secret';
import { solverSelector } from './solver-selector';
import { staleSecret } from './stale-secret';
import { wildcardSolver } from './wildcard-solver';

export const certManagerRules = [
  certificate,
  ingressAnnotations,
  issuer,
  issuerReference,
  issuerSecret,
  legacyAnnotation,
  legacyGroup,
  misspeltAnnotation,
  removedVersion,
  shape,
  sharedSecret,
  solverSelector,
  staleSecret,
  wildcardSolver,
];
