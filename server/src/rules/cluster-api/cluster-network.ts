import { parseCidr } from '../../values/addresses';
import { show } from '../../text/wording';
import { networkAt, networkOverlapping } from '../shared/networks';
import { formOf, reportForms } from '../shared/value-forms';
import { clusterExample } from './examples';
import { clusterApiRule } from './objects';

const cidr = formOf('a CIDR such as 10.96.0.0/12', (text) => parseCidr(text) !== undefined);

export const clusterNetwork = clusterApiRule({
  id: 'cluster-api/cluster-network',
  severity: 'error',
  summary: "A Cluster's pod or service range is malformed, or the two overlap.",
  why: 'The admission webhook refuses a malformed range. An overlap passes, and a pod and a Service can then get the same address.',
  prevents: ['invalid CIDR address'],
  kinds: ['Cluster'],
  example: clusterExample(`
    spec:
      clusterNetwork:
        pods: {cidrBlocks: [«10.100.0.0/16»]}
        services: {cidrBlocks: [10.96.0.0/12]}`),
  check({ resource, report }) {
    const network = resource.root.at('spec', 'clusterNetwork');
    if (!network) return;
    reportForms(network, { '*.cidrBlocks[]': cidr }, report);
    const rangesOf = (name: string) =>
      network.select(`${name}.cidrBlocks[]`).flatMap((node) => networkAt(name, node) ?? []);
    for (const pods of rangesOf('pods')) {
      const services = networkOverlapping(rangesOf('services'), pods)?.node;
      if (!pods.node || !services) continue;
      const fault = `The pod range ${show(pods.node)} overlaps the service range ${show(services)}`;
      report(pods.node, `${fault}, so a pod and a Service can get the same address.`, {
        severity: 'warning',
        related: [{ at: services, message: 'The service range' }],
      });
    }
  },
});
