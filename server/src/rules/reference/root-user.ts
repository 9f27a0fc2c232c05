import { containersOf, podTemplateOf, WORKLOAD_KINDS } from '../../kubernetes/workloads/pods';
import { quote } from '../../text/wording';
import { resourceRule } from '../rule';

export const rootUser = resourceRule({
  id: 'reference/root-user',
  severity: 'warning',
  summary: 'A container runs as user 0 while `runAsNonRoot` holds for it.',
  why: `The API server accepts the pod, and the kubelet then refuses to start the container. Most often a container that needs root is added
to a pod, or to a chart, that sets \`runAsNonRoot\` for all.`,
  prevents: ["container's runAsUser breaks non-root policy"],
  kinds: WORKLOAD_KINDS,
  example: {
    files: {
      'web.yaml': `
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          securityContext: {runAsNonRoot: true}
          containers:
            - name: web
              image: nginx:1.29
              securityContext: {runAsUser: «0»}`,
    },
  },
  check({ resource, report }) {
    const template = podTemplateOf(resource);
    const ofPod = template?.at('spec', 'securityContext');
    for (const container of containersOf(template)) {
      const own = container.get('securityContext');
      const [user, demand] = ['runAsUser', 'runAsNonRoot'].map((name) => own?.get(name) ?? ofPod?.get(name));
      if (user?.number !== 0 || demand?.boolean !== true || own?.isUnknown || !container.get('image')) continue;
      report(
        user,
        `Container ${quote(container.get('name')?.text ?? '')} runs as root under "runAsNonRoot: true", so it cannot start (runAsUser breaks non-root policy).`,
        { related: [{ at: demand, message: 'This forbids it, unless the container sets it to false' }] },
      );
    }
  },
});
