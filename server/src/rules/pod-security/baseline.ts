import { resourceRule } from '../rule';
import { checkBaseline } from './baseline-controls';
import { forbidding, judgedPod } from './policy';

export const baseline = resourceRule({
  id: 'pod-security/baseline',
  severity: 'warning',
  summary: 'A pod uses a privilege that the baseline Pod Security level forbids.',
  why: `A Namespace that enforces \`baseline\` or \`restricted\` refuses the pod.
A Deployment or Job is accepted all the same, and then makes no pods.
It is a warning because a cluster may exempt a user, a namespace or a runtime class.`,
  prevents: ['violates PodSecurity "baseline', 'would violate PodSecurity', 'FailedCreate'],
  fixes: 'unsafe',
  preset: 'baseline',
  alsoOnWhen: 'the preset `restricted` is on, or the Namespace of the pod is in scope and enforces either level',
  example: {
    files: {
      'shop.yaml': `
        apiVersion: v1
        kind: Namespace
        metadata:
          name: shop
          labels:
            pod-security.kubernetes.io/enforce: baseline
        ---
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
          namespace: shop
        spec:
          hostPID: «true»
          containers:
            - name: web
              image: nginx:1.29`,
    },
  },
  check(context) {
    const pod = context.once(judgedPod);
    if (pod) checkBaseline(pod, forbidding(context, pod));
  },
});
