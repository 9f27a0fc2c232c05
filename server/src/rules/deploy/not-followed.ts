import { applicationsOf } from '../../deploy/argo/application-set';
import { isDeployer } from '../../deploy/deployers';
import { contentOfDeployer } from '../../deploy/units/contents';
import { resourceRule } from '../rule';
import { application } from './examples';

export const notFollowed = resourceRule({
  id: 'deploy/not-followed',
  severity: 'hint',
  summary: 'Flux or Argo CD deploys something that the files do not show.',
  why: 'What another repository, a plugin or a generator that asks a cluster brings is unknown, so it is not checked, and references to it are not reported. `kubeproof tree` lists all such places.',
  example: {
    files: {
      'web.yaml': application(
        'name: web, namespace: argocd',
        'project: default',
        'destination: {name: in-cluster, namespace: shop}',
      ).replace('apps/web', '«deploy»'),
    },
  },
  kinds: ['Kustomization', 'HelmRelease', 'Application', 'ApplicationSet'],
  when: ({ resource }) => isDeployer(resource),
  check({ db, resource, report, notChecked }) {
    for (const deployer of new Set([resource, ...applicationsOf(db, resource)])) {
      for (const { at, what } of db.get(contentOfDeployer, deployer).unknowns) {
        report(at, `Kubeproof cannot see ${what}, so those objects are not checked.`);
        notChecked('what Flux and Argo CD get from other repositories, plugins and clusters');
      }
    }
  },
});
