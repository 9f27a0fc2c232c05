import { membersOfCluster } from '../../deploy/scopes/build-scope';
import { kindKey } from '../../kubernetes/scope/keys';
import type { Resource } from '../../kubernetes/resource';
import { quote } from '../../text/wording';
import { application } from '../deploy/examples';
import { resourceRule } from '../rule';

export const namespace = resourceRule({
  id: 'argocd/namespace',
  severity: 'warning',
  summary: 'An Application lies in a namespace from which its project takes none.',
  why: "Argo CD watches its own namespace, where the projects are. Any other must be among the project's `sourceNamespaces`. The usual cause is a kustomization whose `namespace` was meant for the destination.",
  prevents: ['is not permitted to use project'],
  example: {
    files: {
      'project.yaml': `
        apiVersion: argoproj.io/v1alpha1
        kind: AppProject
        metadata: {name: retail, namespace: argocd}
        spec:
          sourceRepos: ['*']
          destinations:
            - {server: '*', namespace: '*'}`,
      'web.yaml': application(
        'name: web, namespace: «shop»',
        'project: retail',
        'destination: {name: in-cluster, namespace: shop}',
      ),
    },
  },
  kinds: ['Application'],
  check({ db, resource, scope, report }) {
    const name = resource.root.at('spec', 'project')?.string;
    if (scope.clusterId === undefined || resource.namespace === undefined) return;
    const projects = membersOfCluster(db, scope.clusterId, kindKey('AppProject')).filter((each) => each.name === name);
    const refuses = (each: Resource) =>
      each.namespace !== undefined &&
      each.namespace !== resource.namespace &&
      !each.root.at('spec', 'sourceNamespaces');
    const [project] = projects;
    if (!project || !projects.every(refuses)) return;
    const message = `This puts an Application in ${quote(resource.namespace)}, but project ${quote(name!)} takes only those in ${quote(project.namespace!)}.`;
    report(resource.root.at('metadata', 'namespace')!, message, {
      related: [{ at: project.location, message: 'The project' }],
    });
  },
});
