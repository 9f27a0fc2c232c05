import { referencesJudgedBy } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import { addField, replaceValue } from '../../text/edit/edits';
import { show } from '../../text/wording';
import { isAbsent, reportNearMiss } from '../shared/near-miss';
import { unsafeFix } from '../rule';
import { clusterApiRule } from './objects';

const SECRET_TYPE = 'addons.cluster.x-k8s.io/resource-set';

export const resourceSet = clusterApiRule({
  id: 'cluster-api/resource-set',
  severity: 'error',
  summary: 'A ClusterResourceSet lists a Secret of the wrong type, or narrowly misses an object beside it.',
  why:
    `Only a Secret of the type \`${SECRET_TYPE}\` is applied, so that no other is copied into a cluster by accident. ` +
    `The fault shows only in the set's conditions.`,
  prevents: ['unsupported secret type', 'WrongSecretType'],
  fixes: 'unsafe',
  kinds: ['ClusterResourceSet'],
  example: {
    files: {
      'addons.yaml': `
        apiVersion: addons.cluster.x-k8s.io/v1beta2
        kind: ClusterResourceSet
        metadata:
          name: addons
        spec:
          resources:
            - kind: Secret
              name: «cloud-config»
        ---
        apiVersion: v1
        kind: Secret
        metadata:
          name: cloud-config
        type: Opaque`,
    },
  },
  check(context) {
    const { resource, scope, report } = context;
    for (const link of referencesJudgedBy(resource, 'cluster-api/resource-set')) {
      const { kind, node: name } = link;
      if (isAbsent(context, link)) reportNearMiss(link, context);
      const { resources, isDistant } = scope.find(link);
      const [secret] = resources;
      const mayHaveType = ({ root }: Resource) => root.get('type')?.isUnknown || root.get('type')?.text === SECRET_TYPE;
      if (kind !== 'Secret' || !secret || resources.some(mayHaveType)) continue;
      const type = secret.root.get('type');
      const edits = type
        ? replaceValue(type, SECRET_TYPE)
        : addField(secret.root, 'type', SECRET_TYPE, secret.root.get('kind'));
      const found = `${secret.label} has the type ${type ? show(type) : 'Opaque'}`;
      report(name, `${found}, but a ClusterResourceSet applies only ${SECRET_TYPE} (unsupported secret type).`, {
        uncertain: isDistant,
        related: [{ at: type ?? secret.location, message: 'The Secret' }],
        fix: unsafeFix('Give the Secret that type', edits),
      });
    }
  },
});
