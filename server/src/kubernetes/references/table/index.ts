// Every way in which one object names or makes another. Rules, Kustomize's renaming, the editor and the cluster check all read this.
import type { Subject } from '../rows';
import { argo } from './argo';
import { certManager } from './cert-manager';
import { clusterApi } from './cluster-api';
import { controlPlane } from './control-plane';
import { databases } from './databases';
import { deliveryTools } from './delivery-tools';
import { fluxImages } from './flux-images';
import { flux } from './flux';
import { gatewayApi } from './gateway-api';
import { ingress } from './ingress';
import { istio } from './istio';
import { kyverno } from './kyverno';
import { monitoring } from './monitoring';
import { networking } from './networking';
import { secretOperators } from './secret-operators';
import { storage } from './storage';
import { traefik } from './traefik';
import { workloads } from './workloads';

export const SUBJECTS: readonly Subject[] = [
  workloads,
  storage,
  ingress,
  controlPlane,
  gatewayApi,
  certManager,
  flux,
  argo,
  clusterApi,
  secretOperators,
  traefik,
  networking,
  monitoring,
  istio,
  fluxImages,
  deliveryTools,
  databases,
  kyverno,
];
