import { earlierDefinition } from '../../deploy/scopes/duplicates';
import { sameData } from '../../project/query';
import { resourceRule } from '../rule';
import { titleOf } from './links';

export const duplicateObject = resourceRule({
  id: 'reference/duplicate-object',
  severity: 'warning',
  summary: 'One object is defined twice in what deploys together.',
  why: `\`kubectl apply\` lets the later definition replace the earlier one without a word; \`kubectl create\`, Helm, Flux and Argo CD complain.
The usual cause is a copy whose name was not changed.`,
  prevents: ['already exists', 'RepeatedResourceWarning', 'may not add resource with an already registered id'],
  example: {
    files: {
      'settings.yaml': `
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: web
        data:
          mode: fast
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: «web»
        data:
          mode: careful`,
    },
  },
  check({ db, resource, scope, report }) {
    const earlier = earlierDefinition(db, resource, scope);
    if (!earlier) return;
    const isSame = sameData(earlier.root, resource.root);
    const effect = isSame
      ? 'in the same words.'
      : 'differently. "kubectl apply" keeps only the later one, and "kubectl create" fails with "already exists".';
    report(resource.location, `${titleOf(resource)} is defined twice, ${effect}`, {
      severity: isSame ? 'hint' : 'warning',
      related: [{ at: earlier.location, message: 'The earlier definition' }],
    });
  },
});
