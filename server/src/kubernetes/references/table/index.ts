// Every way in which one object names or makes another. Rules, Kustomize's renaming, the editor and the cluster check all read this.
import type { Subject } from '../rows';
import { certManager } from './cert-manager';
import { clusterApi } from './cluster-api';
import { controlPlane } from './control-plane';
import { gatewayApi } from './gateway-api';
import { ingress } from './ingress';
import { secretOperators } from './secret-operators';
import { storage } from './storage';
import { workloads } from './workloads';

export const SUBJECTS: readonly Subject[] = [
  workloads,
  storage,
  ingress,
  controlPlane,
  gatewayApi,
  certManager,
  clusterApi,
  secretOperators,
];
