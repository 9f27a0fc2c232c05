import { podTemplateOf, runningContainersOf } from '../../kubernetes/workloads/pods';
import type { Resource } from '../../kubernetes/resource';
import { mayShareNamespace } from '../../kubernetes/scope/scope';
import type { Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import { resourceRule } from '../rule';

export const resourceRequests = resourceRule({
  id: 'best-practice/resource-requests',
  severity: 'warning',
  summary: 'A container requests no CPU or no memory.',
  why: `The scheduler takes it for weightless, the kubelet evicts it first, and an autoscaler cannot compute its utilization.
A limit, the pod's own \`resources\` or a LimitRange in scope counts as a request.
No fix is offered, since only a measurement gives the right amount.`,
  prevents: ['missing request for cpu', 'must specify requests'],
  preset: 'best-practice',
  example: {
    settings: { presets: ['best-practice'] },
    files: {
      'pod.yaml': `
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          containers:
            - name: «web»
              image: nginx:1.29
              resources:
                requests:
                  cpu: 100m`,
    },
  },
  check({ resource, scope, report }) {
    const template = podTemplateOf(resource);
    if (!template) return;
    const isDefaulted = (what: string) =>
      scope.ofKind('LimitRange', (range) => mayShareNamespace(range, resource.namespace) && setsDefault(range, what))
        .resources.length > 0;
    const isCovered = (container: Node, what: string) =>
      mayRequest(container, what) || mayRequest(template.get('spec'), what) || isDefaulted(what);
    for (const container of runningContainersOf(template)) {
      const name = container.get('name');
      const lacking = ['cpu', 'memory'].filter((what) => !isCovered(container, what));
      if (name && lacking.length > 0)
        report(name, `Container ${show(name)} requests no ${listed(lacking, 'or')}. Set resources.requests.`);
    }
  },
});

function mayRequest(owner: Node | undefined, what: string): boolean {
  const resources = owner?.get('resources');
  return [resources, resources?.get('requests'), resources?.get('limits')].some(
    (part) => part?.isUnknown || part?.field(what),
  );
}

/** A maximum or a minimum serves as the default where none is given. */
function setsDefault({ root }: Resource, what: string): boolean {
  const limits = root.select('spec.limits[]').filter((limit) => limit.get('type')?.text === 'Container');
  return limits.some((limit) => ['defaultRequest', 'default', 'max', 'min'].some((name) => limit.at(name, what)));
}
