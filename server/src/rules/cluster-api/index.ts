import { apiVersion } from './api-version';
import { bootstrapConfig } from './bootstrap-config';
import { clusterNetwork } from './cluster-network';
import { deprecatedVersion } from './deprecated-version';
import { externalEtcd } from './external-etcd';
import { kubernetesVersion } from './kubernetes-version';
import { machineTemplate } from './machine-template';
import { reference } from './reference';
import { replicas } from './replicas';
import { resourceSet } from './resource-set';
import { secretCertificate } from './secret-certificate';
import { secretKeys } from './secret-keys';
import { secretLabel } from './secret-label';
import { secretName } from './secret-name';
import { secretNamespace } from './secret-namespace';
import { versionFields } from './version-fields';
import { versionSkew } from './version-skew';

export const clusterApiRules = [
  apiVersion,
  bootstrapConfig,
  clusterNetwork,
  deprecatedVersion,
  externalEtcd,
  kubernetesVersion,
  machineTemplate,
  reference,
  replicas,
  resourceSet,
  secretCertificate,
  secretKeys,
  secretLabel,
  secretName,
  secretNamespace,
  versionFields,
  versionSkew,
];
