import { apiVersion } from './api-version';
import { bootstrap } from './bootstrap';
import { clusterDns } from './cluster-dns';
import { componentValue } from './component-value';
import { duplicateKind } from './duplicate-kind';
import { etcd } from './etcd';
import { extraArgs } from './extra-args';
import { featureGate } from './feature-gate';
import { invalidValue } from './invalid-value';
import { kubernetesVersion } from './kubernetes-version';
import { subnetOverlap } from './subnet-overlap';
import { subnet } from './subnet';
import { unknownField } from './unknown-field';
import { unmountedFile } from './unmounted-file';
import { wrongType } from './wrong-type';

export const kubeadmRules = [
  apiVersion,
  bootstrap,
  clusterDns,
  componentValue,
  duplicateKind,
  etcd,
  extraArgs,
  featureGate,
  invalidValue,
  kubernetesVersion,
  subnetOverlap,
  subnet,
  unknownField,
  unmountedFile,
  wrongType,
];
