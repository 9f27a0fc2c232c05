import { changeTo } from '../rule';
import { controlPlaneExample } from './examples';
import { clusterApiRule, etcdOf } from './objects';

export const replicas = clusterApiRule({
  id: 'cluster-api/replicas',
  severity: 'error',
  summary: 'A KubeadmControlPlane has no replicas, or an even number with etcd on its own machines.',
  why:
    'The CRD accepts it and the admission webhook refuses it: an even number of etcd members survives no more failures than one fewer. ' +
    'With `etcd.external` any count will do.',
  prevents: ['cannot be an even number when etcd is stacked', 'cannot be less than or equal to 0'],
  fixes: 'unsafe',
  kinds: ['KubeadmControlPlane'],
  example: controlPlaneExample(`
    spec:
      replicas: «2»
      version: v1.34.0`),
  check({ resource, report }) {
    const node = resource.root.at('spec', 'replicas');
    const count = node?.number;
    if (!node || count === undefined) return;
    if (count <= 0) report(node, `A control plane's replicas cannot be less than or equal to 0, but are ${count}.`);
    else if (count % 2 === 0 && etcdOf(resource) === 'stacked') {
      const advice = `use ${count - 1} or ${count + 1}, or set etcd.external`;
      const fix = changeTo(node, count + 1);
      report(node, `The replicas cannot be an even number when etcd is stacked; ${advice}.`, { fix });
    }
  },
});
