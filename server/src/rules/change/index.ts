import { hasStoredObject } from '../cluster/stored-object';
import { onlyWhen } from '../rule';
import { caSwap } from './ca-swap';
import { clusterApiUpdate } from './cluster-api';
import { kubesprayFirstHost } from './kubespray-first-host';
import { kubespraySetting } from './kubespray-setting';
import { kubesprayVersion } from './kubespray-version';
import { prunedData } from './pruned-data';
import { recreatedData } from './recreated-data';
import { reinstalledRelease } from './reinstalled-release';
import { stillUsed } from './still-used';
import { undeployedFile } from './undeployed-file';

export const changeRules = [
  prunedData,
  reinstalledRelease,
  stillUsed,
  caSwap,
  undeployedFile,
  ...onlyWhen(hasStoredObject, [recreatedData, clusterApiUpdate]),
  kubesprayVersion,
  kubespraySetting,
  kubesprayFirstHost,
];
