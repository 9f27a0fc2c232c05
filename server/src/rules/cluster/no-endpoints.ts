import { CALLING_KINDS, calledServicesOf } from '../../kubernetes/cluster/called-services';
import { ClusterScope } from '../../kubernetes/cluster/cluster-scope';
import { resourceRule } from '../rule';

export const noEndpoints = resourceRule({
  id: 'cluster/no-endpoints',
  severity: 'info',
  summary: 'The Service behind a webhook or APIService has no ready endpoint.',
  why: 'Calls fail until one of its pods is ready. That is normal during a rollout; if it lasts, look at the pods.',
  prevents: ['no endpoints available for service'],
  kinds: CALLING_KINDS,
  example: { files: {} },
  check({ resource, scope, report }) {
    if (!(scope instanceof ClusterScope)) return;
    const calls = calledServicesOf(resource);
    for (const call of calls.filter((one) => one === calls.find(({ name, namespace }) => name === one.name && namespace === one.namespace))) {
      const [service] = scope.find(call).resources;
      if (!service || service.root.at('spec', 'type')?.string === 'ExternalName') continue;
      const slices = scope.labelled('EndpointSlice', 'discovery.k8s.io', call.namespace, [['kubernetes.io/service-name', call.name]]);
      const endpoints = slices.resources.flatMap(({ root }) => root.select('endpoints[]'));
      if (slices.isUnknown || !scope.cluster.api.preferred('EndpointSlice') || endpoints.some((endpoint) => endpoint.at('conditions', 'ready')?.boolean !== false)) continue;
      report(call.node, `${service.label} has no ready endpoint at present, so calls to it fail ("no endpoints available for service").`, {
        related: [{ at: service.location, message: 'The Service' }],
      });
    }
  },
});
