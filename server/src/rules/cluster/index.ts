import { FilesOverCluster } from '../../kubernetes/cluster/cluster-scope';
import { onlyWhen, type ResourceContext } from '../rule';
import { droppedStoredVersion } from './dropped-stored-version';
import { dryRun } from './dry-run';
import { handshake } from './handshake';
import { immutableField } from './immutable-field';
import { legacyCrd } from './legacy-crd';
import { missingReference } from './missing-reference';
import { missingService } from './missing-service';
import { noEndpoints } from './no-endpoints';
import { hasStoredObject } from './stored-object';
import { serverCertificate } from './server-certificate';
import { unselectedWorkload } from './unselected-workload';
import { unservedKind } from './unserved-kind';
import { unservedStoredVersion } from './unserved-stored-version';

const isOverCluster = ({ scope }: ResourceContext) => scope instanceof FilesOverCluster;

export const clusterRules = [
  handshake,
  serverCertificate,
  missingService,
  noEndpoints,
  legacyCrd,
  unservedStoredVersion,
  ...onlyWhen(hasStoredObject, [droppedStoredVersion, immutableField]),
  ...onlyWhen(isOverCluster, [unservedKind, missingReference, unselectedWorkload, dryRun]),
];
