import { calledServicesOf, type CalledService } from '../../kubernetes/cluster/called-services';
import { ClusterScope } from '../../kubernetes/cluster/cluster-scope';
import { TLS_CLIENT_KINDS } from '../../kubernetes/tls/tls-clients';
import { selectorOf } from '../../kubernetes/workloads/pods';
import { referencesOf } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import type { Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { groupBy } from '../../util/grouping';
import { resourceRule } from '../rule';

export const noEndpoints = resourceRule({
  id: 'cluster/no-endpoints',
  severity: 'info',
  summary: 'The Service behind a webhook or APIService has no ready endpoint.',
  why: 'Calls fail until one of its pods is ready. That is normal during a rollout; if it lasts, look at the pods.',
  prevents: ['no endpoints available for service'],
  kinds: TLS_CLIENT_KINDS,
  example: { files: {} },
  check({ resource, scope, report }) {
    if (!(scope instanceof ClusterScope)) return;
    const callsByService = groupBy(calledServicesOf(resource), ({ namespace, name }) => `${namespace}/${name}`);
    for (const calls of callsByService.values()) {
      const call = calls[0]!;
      const [service] = scope.find(call).resources;
      if (!service || service.root.at('spec', 'type')?.string === 'ExternalName') continue;
      if (!lacksEndpoints(scope, call)) continue;
      const secret = absentSecretBehind(scope, service);
      const cause =
        secret === undefined ? '' : ` Its pods cannot start without the Secret ${quote(secret)}, which does not exist.`;
      const fault = `${service.label} has no ready endpoint at present, so calls to it fail`;
      report(call.node, `${fault} ("no endpoints available for service").${cause}`, {
        related: [{ at: service.location, message: 'The Service' }],
      });
    }
  },
});

function lacksEndpoints(scope: ClusterScope, { name, namespace }: CalledService): boolean {
  if (!scope.cluster.api.preferred('EndpointSlice')) return false;
  const slices = scope.labelled('EndpointSlice', 'discovery.k8s.io', namespace, [['kubernetes.io/service-name', name]]);
  const endpoints = slices.resources.flatMap(({ root }) => root.select('endpoints[]'));
  const isUnready = (endpoint: Node) => endpoint.at('conditions', 'ready')?.boolean === false;
  return slices.is !== 'unknown' && endpoints.every(isUnready);
}

function absentSecretBehind(scope: ClusterScope, service: Resource): string | undefined {
  const links = scope.podsWith(selectorOf(service) ?? [], service.namespace).resources.flatMap(referencesOf);
  return links.find(
    (link) => link.kind === 'Secret' && link.row.use === 'volume' && !link.optional && scope.find(link).is === 'absent',
  )?.name;
}
