import { resourceRule } from '../rule';
import { forbidding, judgedPod } from './policy';
import { checkRestricted } from './restricted-controls';

export const restricted = resourceRule({
  id: 'pod-security/restricted',
  severity: 'warning',
  summary: 'A pod is not hardened as the restricted Pod Security level demands.',
  why: `A Namespace that enforces \`restricted\` refuses the pod. A Deployment or Job is accepted all the same, and then makes no pods.
The fix adds the missing settings; the image must then be able to run without root.`,
  prevents: ['violates PodSecurity "restricted', 'would violate PodSecurity', 'FailedCreate'],
  fixes: 'unsafe',
  preset: 'restricted',
  alsoOnWhen: 'the Namespace of the pod is in scope and enforces that level',
  example: {
    settings: { presets: ['restricted'] },
    files: {
      'pod.yaml': `
        apiVersion: v1
        kind: Pod
        metadata:
          name: web
        spec:
          containers:
            - name: «web»
              image: nginx:1.29`,
    },
  },
  check(context) {
    const pod = context.once(judgedPod);
    if (pod?.level === 'restricted') checkRestricted(pod, forbidding(context, pod));
  },
});
