// What the adapters use. They require it on demand, so a run without a cluster loads no network code.
export { checkCluster } from './check';
export { consentFor } from './connection/consent';
export { ClusterError } from './errors';
export { addressOf, Kubeconfig } from './connection/kubeconfig';
export { pullSchemas } from './pull';
