import { droppedStoredVersion } from './dropped-stored-version';
import { dryRun } from './dry-run';
import { handshake } from './handshake';
import { immutableField } from './immutable-field';
import { legacyCrd } from './legacy-crd';
import { missingReference } from './missing-reference';
import { missingService } from './missing-service';
import { noEndpoints } from './no-endpoints';
import { unservedKind } from './unserved-kind';
import { unservedStoredVersion } from './unserved-stored-version';

export const clusterRules = [
  handshake,
  missingService,
  noEndpoints,
  legacyCrd,
  unservedStoredVersion,
  droppedStoredVersion,
  immutableField,
  unservedKind,
  missingReference,
  dryRun,
];
