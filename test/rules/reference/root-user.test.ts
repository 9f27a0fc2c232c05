import { rootUser } from '../../../server/src/rules/reference/root-user';
import { workload } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const under = (ofPod, own) => ({
  files: {
    'a.yaml': workload('shop/web', { spec: `securityContext: ${ofPod}`, container: `securityContext: ${own}` }),
  },
});

testRule(rootUser, {
  "finds the pod's user under a container's demand": under('{runAsUser: «0»}', '{runAsNonRoot: true}'),
  'finds both in one place': under('{}', '{runAsNonRoot: true, runAsUser: «0»}'),
  'lets a container lift the demand': under('{runAsNonRoot: true}', '{runAsNonRoot: false, runAsUser: 0}'),
  'lets a container choose another user': under('{runAsNonRoot: true, runAsUser: 0}', '{runAsUser: 1000}'),
  'is quiet about a demand that is filled in later': under(
    '{runAsNonRoot: true}',
    '{runAsNonRoot: "${A}", runAsUser: 0}',
  ),
  'is quiet about a context that is filled in later': under('{runAsNonRoot: true, runAsUser: 0}', '"${CONTEXT}"'),
});
