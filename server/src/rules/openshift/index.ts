import { baremetalHosts } from './baremetal-hosts';
import { clusterName } from './cluster-name';
import { expiredIgnition } from './expired-ignition';
import { hostPrefix } from './host-prefix';
import { imageMirror } from './image-mirror';
import { invalidNetwork } from './invalid-network';
import { invalidValue } from './invalid-value';
import { machinePool } from './machine-pool';
import { mixedRuns } from './mixed-runs';
import { networkOverlap } from './network-overlap';
import { networkType } from './network-type';
import { platform } from './platform';
import { proxy } from './proxy';
import { pullSecret } from './pull-secret';
import { sshKey } from './ssh-key';
import { staleState } from './stale-state';
import { trustBundle } from './trust-bundle';
import { unknownField } from './unknown-field';
import { virtualIp } from './virtual-ip';
import { wrongType } from './wrong-type';

export const openshiftRules = [
  baremetalHosts,
  clusterName,
  expiredIgnition,
  hostPrefix,
  imageMirror,
  invalidNetwork,
  invalidValue,
  machinePool,
  mixedRuns,
  networkOverlap,
  networkType,
  platform,
  proxy,
  pullSecret,
  sshKey,
  staleState,
  trustBundle,
  unknownField,
  virtualIp,
  wrongType,
];
