import { applicationsOf } from '../../deploy/argo/application-set';
import { globMatcher } from '../../deploy/argo/globs';
import { maySecretExist } from '../../deploy/argo/scoped-secrets';
import { applicationSources } from '../../deploy/deployers';
import { isNamespacedKind } from '../../deploy/namespaces';
import { textAt } from '../../deploy/trees';
import { deployerOf } from '../../deploy/units/builds';
import { referencesJudgedBy } from '../../kubernetes/references/references';
import type { Resource } from '../../kubernetes/resource';
import type { Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { application } from '../deploy/examples';
import { reportMissingTarget } from '../deploy/missing-target';
import { objectsOf, unitsOf } from '../deploy/units';
import { resourceRule, type ResourceContext } from '../rule';

export const project = resourceRule({
  id: 'argocd/project',
  severity: 'warning',
  summary: "An Application's project does not exist, or does not allow its source or destination.",
  why: `Argo CD refuses to sync it. The project's \`destinations\` must also cover the namespace of every object that the Application deploys.
A repository or cluster is also allowed if its Secret names the project. Such a Secret, or a global project, may be out of view, so this is a warning.`,
  prevents: [
    'is not permitted in project',
    'do not match any of the allowed destinations in project',
    'project which does not exist',
  ],
  fixes: 'unsafe',
  example: {
    files: {
      'project.yaml': `
        apiVersion: argoproj.io/v1alpha1
        kind: AppProject
        metadata: {name: retail, namespace: argocd}
        spec:
          sourceRepos: ['*']
          destinations:
            - {server: '*', namespace: shop}`,
      'web.yaml': application(
        'name: web, namespace: argocd',
        'project: retail',
        'destination: {name: in-cluster, namespace: «checkout»}',
      ),
    },
  },
  kinds: ['Application', 'ApplicationSet'],
  check(context) {
    const { db, resource } = context;
    for (const link of referencesJudgedBy(resource, 'argocd/project'))
      if (link.name !== 'default') reportMissingTarget(link, context);
    for (const each of applicationsOf(db, resource)) checkApplication(each, context);
    for (const unit of unitsOf(context)) checkObjects(db.get(deployerOf, unit)!, objectsOf(db, unit), context);
  },
});

function projectOf({ root, isUnreadable }: Resource, { scope }: ResourceContext): Resource | undefined {
  const name = root.at('spec', 'project')?.string;
  if (name === undefined || isUnreadable) return undefined;
  const { resources, isDistant } = scope.find({ kind: 'AppProject', group: 'argoproj.io', name });
  const spec = resources[0]?.root.get('spec');
  const isKnown = spec && !spec.get('sourceRepos')?.holdsUnknown && !spec.get('destinations')?.holdsUnknown;
  // Argo CD makes the default project itself, and a manifest that has neither list leaves those in place.
  const isAmendment = name === 'default' && !spec?.get('sourceRepos') && !spec?.get('destinations');
  return resources.length === 1 && !isDistant && isKnown && !isAmendment ? resources[0] : undefined;
}

function checkApplication(application: Resource, context: ResourceContext): void {
  const owner = projectOf(application, context);
  if (!owner) return;
  const spec = application.root.get('spec');
  const isOwner = (name: string) => name === owner.name;
  const patterns = owner.root.select('spec.sourceRepos[]').map(({ text }) => normalized(text));
  for (const url of applicationSources(spec).flatMap((source) => source.select('repoURL'))) {
    const wanted = normalized(url.text);
    if (url.string === undefined || allows(patterns, wanted, false)) continue;
    if (maySecretExist(context.scope, 'repository', { project: isOwner, url: (text) => normalized(text) === wanted }))
      continue;
    reportRefusal(context, owner, 'sourceRepos', url, `source ${show(url)} (is not permitted in project)`);
  }
  const destination = spec?.get('destination');
  const namespace = destination?.get('namespace');
  if (!destination || namespace?.isUnknown || allowsDestination(owner, destination, namespace?.text)) return;
  if (isScopedCluster(owner, destination, context)) return;
  const isClusterAllowed = allowsDestination(owner, destination, undefined);
  const at = (isClusterAllowed ? namespace : (destination.get('server') ?? destination.get('name'))) ?? destination;
  const what = `${isClusterAllowed ? 'namespace' : 'cluster'} ${show(at)} (do not match any of the allowed destinations)`;
  reportRefusal(context, owner, 'destinations', at, what);
}

function checkObjects(application: Resource, objects: readonly Resource[], context: ResourceContext): void {
  const owner = projectOf(application, context);
  const destination = application.root.at('spec', 'destination');
  if (!owner || !destination || !allowsDestination(owner, destination, undefined)) return;
  const namespaces = new Set(objects.flatMap((object) => (isNamespacedKind(object) && object.namespace) || []));
  namespaces.delete(destination.get('namespace')?.text ?? '');
  const refused = [...namespaces].filter((namespace) => !allowsDestination(owner, destination, namespace));
  if (refused.length === 0 || isScopedCluster(owner, destination, context)) return;
  const what = `namespace ${listed(refused.map(quote), 'or')}, to which ${application.label} deploys (is not permitted in project)`;
  reportRefusal(context, owner, 'destinations', application.root.at('spec', 'project')!, what);
}

function isScopedCluster(owner: Resource, destination: Node, { scope }: ResourceContext): boolean {
  const key = destination.get('server') ? 'server' : 'name';
  const isDestination = (text: string) => text === textAt(destination, key);
  return maySecretExist(scope, 'cluster', { project: (name) => name === owner.name, [key]: isDestination });
}

function reportRefusal({ report }: ResourceContext, owner: Resource, list: string, at: Node, what: string): void {
  const related = [{ at: owner.root.at('spec', list) ?? owner.location, message: "The project's list" }];
  report(at, `Project ${quote(owner.name!)} does not allow the ${what}.`, { related });
}

const normalized = (url: string) =>
  url
    .trim()
    .toLowerCase()
    .replace(/^(!?)ssh:\/\/([^/:]+)[:/]/, '$1$2/')
    .replace(/^(!?[^/:]+@[^/:]+):/, '$1/')
    .replace(/(\.git)?\/?$/, '');

/** One pattern must match, and none that begins with `!` may. */
function allows(patterns: readonly string[], text: string, crossesSlash: boolean): boolean {
  const matches = (pattern: string) => pattern === '*' || globMatcher(pattern, crossesSlash)(text);
  const denials = patterns.filter((pattern) => pattern.startsWith('!'));
  return !denials.some((pattern) => matches(pattern.slice(1))) && (denials.length > 0 || patterns.some(matches));
}

/** With no namespace, whether any is allowed. Only the cluster knows which name belongs to which server. */
function allowsDestination(owner: Resource, destination: Node, namespace: string | undefined): boolean {
  const entries = owner.root.select('spec.destinations[]').filter((entry) => {
    const comparable = ['server', 'name'].filter((field) => entry.get(field) && destination.get(field)?.string);
    const isByOtherField = ['server', 'name'].some((field) => entry.get(field) && !comparable.includes(field));
    return (
      isByOtherField || comparable.some((field) => allows([entry.get(field)!.text], destination.get(field)!.text, true))
    );
  });
  if (namespace === undefined) return entries.length > 0;
  const patterns = entries.map((entry) => textAt(entry, 'namespace'));
  return allows(patterns, namespace, true);
}
