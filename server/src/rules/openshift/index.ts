import { agentConfig } from './agent-config';
import { baremetalHosts } from './baremetal-hosts';
import { clusterName } from './cluster-name';
import { expiredIgnition } from './expired-ignition';
import { failureDomain } from './failure-domain';
import { hostPrefix } from './host-prefix';
import { imageMirror } from './image-mirror';
import { invalidNetwork } from './invalid-network';
import { invalidValue } from './invalid-value';
import { machinePool } from './machine-pool';
import { mixedRuns } from './mixed-runs';
import { networkOverlap } from './network-overlap';
import { networkType } from './network-type';
import { platform } from './platform';
import { platformSettings } from './platform-settings';
import { provisioningNetwork } from './provisioning-network';
import { proxy } from './proxy';
import { pullSecret } from './pull-secret';
import { sshKey } from './ssh-key';
import { staleState } from './stale-state';
import { trustBundle } from './trust-bundle';
import { unknownField } from './unknown-field';
import { virtualIp } from './virtual-ip';
import { wrongType } from './wrong-type';

export const openshiftRules = [
  agentConfig,
  baremetalHosts,
  clusterName,
  expiredIgnition,
  failureDomain,
  hostPrefix,
  imageMirror,
  invalidNetwork,
  invalidValue,
  machinePool,
  mixedRuns,
  networkOverlap,
  networkType,
  platform,
  platformSettings,
  provisioningNetwork,
  proxy,
  pullSecret,
  sshKey,
  staleState,
  trustBundle,
  unknownField,
  virtualIp,
  wrongType,
];
