import type { TypeTable } from '../constraints';
import { admissionTypes } from './admission';
import { autoscalingTypes } from './autoscaling';
import { clusterTypes } from './cluster';
import { configurationTypes } from './configuration';
import { containerTypes } from './container';
import { definitionTypes } from './definitions';
import { deviceTypes } from './devices';
import { environmentTypes } from './environment';
import { flowControlTypes } from './flow-control';
import { jobTypes } from './jobs';
import { metadataTypes } from './metadata';
import { networkingTypes } from './networking';
import { podTypes } from './pod';
import { quotaTypes } from './quotas';
import { rbacTypes } from './rbac';
import { resourceTypes } from './resources';
import { schedulingTypes } from './scheduling';
import { securityTypes } from './security';
import { selectorTypes } from './selectors';
import { serviceTypes } from './services';
import { storageTypes } from './storage';
import { volumeSourceTypes } from './volume-sources';
import { volumeTypes } from './volumes';
import { workloadTypes } from './workloads';

/** A type may stand in several tables. A kind that stands in none is judged by its schema alone, with warnings. */
export const typeTables: readonly TypeTable[] = [
  metadataTypes,
  selectorTypes,
  podTypes,
  containerTypes,
  environmentTypes,
  resourceTypes,
  securityTypes,
  schedulingTypes,
  volumeTypes,
  volumeSourceTypes,
  workloadTypes,
  jobTypes,
  autoscalingTypes,
  serviceTypes,
  networkingTypes,
  configurationTypes,
  storageTypes,
  quotaTypes,
  rbacTypes,
  admissionTypes,
  clusterTypes,
  flowControlTypes,
  deviceTypes,
  definitionTypes,
];
