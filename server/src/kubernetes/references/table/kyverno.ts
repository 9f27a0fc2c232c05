import type { Subject } from '../rows';

const POLICIES = 'kyverno.io/{Policy,ClusterPolicy}';

export const kyverno: Subject = {
  clusterWide: 'ClusterPolicy',
  outputs: [
    {
      from: POLICIES,
      nameAt: 'spec.rules[].generate.name',
      makes: (name) => name.parent?.get('kind')?.string,
    },
    {
      from: POLICIES,
      nameAt: 'spec.rules[].generate.cloneList.kinds[]',
      makes: ({ text }) => text.split('/').at(-1),
      names: '${name}',
    },
  ],
};
