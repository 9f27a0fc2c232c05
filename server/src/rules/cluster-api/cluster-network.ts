import { overlaps, parseCidr } from '../../values/addresses';
import { show } from '../../text/wording';
import { formOf, reportForms } from '../shared/value-forms';
import { clusterApiRule } from './objects';

export const clusterNetwork = clusterApiRule({
  id: 'cluster-api/cluster-network',
  severity: 'error',
  summary: "A Cluster's pod or service range is malformed, or the two overlap.",
  why: 'The admission webhook refuses a malformed range. An overlap passes, and a pod and a Service can then get the same address.',
  prevents: ['invalid CIDR address'],
  kinds: ['Cluster'],
  example: {
    files: {
      'cluster.yaml': `
        apiVersion: cluster.x-k8s.io/v1beta2
        kind: Cluster
        metadata:
          name: shop
        spec:
          clusterNetwork:
            pods: {cidrBlocks: [«10.100.0.0/16»]}
            services: {cidrBlocks: [10.96.0.0/12]}`,
    },
  },
  check({ resource, report }) {
    const network = resource.root.at('spec', 'clusterNetwork');
    if (!network) return;
    reportForms(
      network,
      { '*.cidrBlocks[]': formOf('a CIDR such as 10.96.0.0/12', (text) => parseCidr(text) !== undefined) },
      report,
    );
    const rangesOf = (name: string) =>
      network.select(`${name}.cidrBlocks[]`).flatMap((node) => {
        const range = parseCidr(node.string ?? '');
        return range ? [{ node, range }] : [];
      });
    for (const pods of rangesOf('pods')) {
      const services = rangesOf('services').find(({ range }) => overlaps(range, pods.range));
      if (!services) continue;
      const fault = `The pod range ${show(pods.node)} overlaps the service range ${show(services.node)}`;
      report(pods.node, `${fault}, so a pod and a Service can get the same address.`, {
        severity: 'warning',
        related: [{ at: services.node, message: 'The service range' }],
      });
    }
  },
});
