import { certificateName } from './certificate-name';
import { componentVersion } from './component-version';
import { componentSetting } from './component-setting';
import { conflict } from './conflict';
import { emptyGroup } from './empty-group';
import { etcdCount } from './etcd-count';
import { floatingAddress } from './floating-address';
import { hostName } from './host-name';
import { kubeadmPatches } from './kubeadm-patches';
import { missingVariable } from './missing-variable';
import { misspeltVariable } from './misspelt-variable';
import { networkRange } from './network-range';
import { outsideCluster } from './outside-cluster';
import { removedVariable } from './removed-variable';
import { unknownRelease } from './unknown-release';
import { unseenVariable } from './unseen-variable';
import { wrongStructure } from './wrong-structure';
import { wrongType } from './wrong-type';
import { wrongValue } from './wrong-value';

export const kubesprayRules = [
  kubeadmPatches,
  wrongType,
  wrongStructure,
  wrongValue,
  componentVersion,
  removedVariable,
  misspeltVariable,
  unseenVariable,
  emptyGroup,
  outsideCluster,
  etcdCount,
  hostName,
  networkRange,
  floatingAddress,
  certificateName,
  componentSetting,
  conflict,
  missingVariable,
  unknownRelease,
];
