import { prunedData } from '../../../server/src/rules/change/pruned-data';
import { recreatedData } from '../../../server/src/rules/change/recreated-data';
import { reinstalledRelease } from '../../../server/src/rules/change/reinstalled-release';
import { stillUsed } from '../../../server/src/rules/change/still-used';
import { undeployedFile } from '../../../server/src/rules/change/undeployed-file';
import { testChanges } from '../../support/changes';
import { application, argo, claim, flux, listing, object, release, unit, user } from '../../support/deployers';

const KEEP = 'annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}';
const ARGO_OPTIONS = (options) => `annotations: {argocd.argoproj.io/sync-options: "${options}"}`;
const FINALIZER = 'finalizers: [resources-finalizer.argocd.argoproj.io]';
const namespace = (name) => `apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${name}\n`;
const definition = `apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: pools.example.com\nspec: {group: example.com, names: {kind: Pool}}\n`;
const database = (name) => object('postgresql.cnpg.io/v1 Cluster', name, 'spec: {instances: 1}');
const wiki = { 'wiki/claim.yaml': claim('files'), 'wiki/pod.yaml': user('files') };
const without = (...kept) => `«resources:»\n${kept.map((name) => `  - ${name}\n`).join('')}`;

testChanges(prunedData, {
  'a renamed claim': {
    before: flux(wiki),
    after: { 'wiki/claim.yaml': claim('«media»') },
    severity: 'error',
    message: /"docs\/files" becomes .*First annotate/,
  },
  'a database in another namespace': {
    before: flux({ 'wiki/db.yaml': database('db') }),
    after: { 'wiki/db.yaml': database('db').replace('docs', '«data»') },
    severity: 'error',
  },
  'a keep annotation in the same commit': {
    before: flux(wiki),
    after: { 'wiki/claim.yaml': claim('«media»', KEEP) },
    message: /too late/,
  },
  'a keep annotation that came first': {
    before: flux({ 'wiki/claim.yaml': claim('files', KEEP) }),
    after: { 'wiki/claim.yaml': claim('media') },
  },
  'a unit that does not prune': { before: flux(wiki, 'prune: false'), after: { 'wiki/claim.yaml': claim('media') } },
  'pruning that is switched off in the same commit': {
    before: flux(wiki),
    after: { 'cluster/wiki.yaml': unit('wiki', 'prune: false'), 'wiki/claim.yaml': claim('«media»') },
    message: /Switching pruning off comes too late/,
  },
  'a claim on a volume that is retained': {
    before: flux({
      'wiki/claim.yaml': claim('files', '', 'volumeName: nfs'),
      'wiki/volume.yaml': object('v1 PersistentVolume', 'nfs', 'spec: {}'),
    }),
    after: { 'wiki/claim.yaml': claim('media', '', 'volumeName: nfs') },
  },
  'a claim that moves to another unit': {
    before: { ...flux(wiki), 'cluster/data.yaml': unit('data'), 'data/a.yaml': claim('other') },
    after: { 'wiki/claim.yaml': null, 'data/claim.yaml': claim('«files»') },
    severity: 'warning',
    message: /moves from Kustomization "flux-system\/wiki" to Kustomization "flux-system\/data"/,
  },
  'a Namespace that leaves one of two units': {
    before: {
      ...flux({
        ...wiki,
        'wiki/ns.yaml': namespace('docs'),
        'wiki/kustomization.yaml': listing('ns.yaml', 'pod.yaml'),
      }),
      'cluster/ns.yaml': namespace('docs'),
    },
    after: { 'wiki/kustomization.yaml': without('pod.yaml') },
    severity: 'warning',
    message: /If the old one runs first/,
  },
  'a renamed unit': {
    before: flux(wiki),
    after: { 'cluster/wiki.yaml': unit('«intranet»', 'prune: true', 'wiki') },
    severity: 'warning',
    message: /with it PersistentVolumeClaim.*Orphan/,
  },
  'a renamed unit that orphans its objects': {
    before: flux(wiki, 'prune: true, deletionPolicy: Orphan'),
    after: { 'cluster/wiki.yaml': unit('intranet', 'prune: true', 'wiki') },
  },
  'a renamed unit without data': {
    before: flux({ 'wiki/pod.yaml': user('files') }),
    after: { 'cluster/wiki.yaml': unit('«intranet»', 'prune: true', 'wiki') },
    severity: 'info',
  },
  'a root that moves': {
    before: flux(wiki),
    after: {
      'cluster/sync.yaml': null,
      'cluster/wiki.yaml': null,
      'prod/sync.yaml': unit('flux-system', 'prune: true', 'prod'),
      'prod/wiki.yaml': unit('wiki'),
      'wiki/claim.yaml': claim('«media»'),
    },
  },
  'a whole application that is removed': {
    before: { ...flux(wiki), 'cluster/kustomization.yaml': listing('wiki.yaml', 'sync.yaml') },
    after: {
      'cluster/kustomization.yaml': without('sync.yaml'),
      'cluster/wiki.yaml': null,
      'wiki/claim.yaml': null,
      'wiki/pod.yaml': null,
    },
    severity: 'info',
    message: /Flux will delete PersistentVolumeClaim "docs\/files", Kustomization "flux-system\/wiki" and Pod/,
  },
  'a file that is deleted from a folder without a kustomization': {
    before: flux({ ...wiki, 'wiki/namespace.yaml': namespace('docs') }),
    after: { 'wiki/namespace.yaml': null, 'cluster/wiki.yaml': unit('wiki').replace('./wiki', '«$&»') },
    severity: 'error',
    message: /That includes PersistentVolumeClaim/,
  },
  'a CRD that leaves Flux by itself': {
    before: flux({ ...wiki, 'wiki/crd.yaml': definition, 'wiki/kustomization.yaml': listing('crd.yaml', 'pod.yaml') }),
    after: { 'wiki/kustomization.yaml': without('pod.yaml') },
    severity: 'warning',
  },
  'a claim that goes while its application stays as it is': {
    before: flux({ ...wiki, 'wiki/kustomization.yaml': listing('claim.yaml', 'pod.yaml') }),
    after: { 'wiki/kustomization.yaml': without('pod.yaml') },
    severity: 'warning',
  },
  'one that its application stops using': {
    before: flux({ ...wiki, 'wiki/kustomization.yaml': listing('claim.yaml', 'pod.yaml') }),
    after: { 'wiki/kustomization.yaml': without('pod.yaml'), 'wiki/pod.yaml': user('other') },
    severity: 'info',
  },
  'an application that is renamed throughout': {
    before: flux({ 'wiki/app.yaml': release('wiki', 'values: {host: wiki.example.com}') }),
    after: {
      'cluster/wiki.yaml': null,
      'wiki/app.yaml': null,
      'cluster/blog.yaml': unit('«blog»', undefined, 'blog'),
      'blog/app.yaml': release('blog', 'values: {host: blog.example.com}'),
    },
    severity: 'warning',
  },
  'one that gives way to another with an alike claim': {
    before: {
      ...flux({ 'wiki/claim.yaml': claim('wiki'), 'wiki/app.yaml': release('wiki', 'values: {image: one}') }),
      'cluster/kustomization.yaml': listing('wiki.yaml', 'sync.yaml'),
    },
    after: {
      'cluster/kustomization.yaml': without('sync.yaml', 'blog.yaml'),
      'cluster/blog.yaml': unit('blog'),
      'blog/claim.yaml': claim('blog'),
      'blog/app.yaml': release('blog', 'values: {image: two}'),
    },
    severity: 'info',
  },
  'a file that is broken for the moment': {
    before: flux(wiki),
    after: { 'wiki/claim.yaml': 'apiVersion: v1\nkind: [\n' },
  },
  'a build that fails': {
    before: flux({ ...wiki, 'wiki/kustomization.yaml': listing('claim.yaml') }),
    after: { 'wiki/kustomization.yaml': listing('clam.yaml') },
  },
  'a base that still does not build': {
    before: flux({
      'wiki/kustomization.yaml': listing('base'),
      'wiki/base/kustomization.yaml': listing('claim.yaml', 'lost.yaml'),
      'wiki/base/claim.yaml': claim('files'),
    }),
    after: { 'wiki/base/claim.yaml': claim('media') },
  },
  'a renamed HelmRelease': {
    before: flux({ 'wiki/app.yaml': release('forum') }),
    after: { 'wiki/app.yaml': release('«board»') },
    severity: 'warning',
    message: /suspend: true/,
  },
  'a renamed HelmRelease that was suspended': {
    before: flux({ 'wiki/app.yaml': release('forum', 'suspend: true') }),
    after: { 'wiki/app.yaml': release('board') },
  },
  'a renamed claim under Argo CD': {
    before: argo(wiki),
    after: { 'wiki/claim.yaml': claim('«media»') },
    message: /Argo CD deletes.*Prune=false/,
  },
  'one that Argo CD prunes only when asked': { before: argo(wiki, '{}'), after: { 'wiki/claim.yaml': claim('media') } },
  'one that waits for a person': {
    before: argo({ 'wiki/claim.yaml': claim('files', ARGO_OPTIONS('Prune=confirm')) }),
    after: { 'wiki/claim.yaml': claim('media') },
  },
  'a renamed Application with the finalizer': {
    before: { ...argo(wiki), 'apps/wiki.yaml': application('wiki', 'wiki', undefined, FINALIZER) },
    after: { 'apps/wiki.yaml': application('«intranet»', 'wiki', undefined, FINALIZER) },
    message: /remove its finalizer/,
  },
  'a renamed Application without it': {
    before: argo(wiki),
    after: { 'apps/wiki.yaml': application('intranet', 'wiki') },
  },
  'a renamed folder that an ApplicationSet reads': {
    before: { 'set.yaml': applicationSet('services/*'), 'services/wiki/claim.yaml': claim('files') },
    after: { 'services/wiki/claim.yaml': null, 'services/intranet/claim.yaml': claim('«files»') },
    message: /with it PersistentVolumeClaim.*preserveResourcesOnDeletion/,
  },
});

function applicationSet(folders) {
  const repository = 'repoURL: https://git.example.com/fleet.git';
  return object(
    'argoproj.io/v1alpha1 ApplicationSet',
    'services',
    `spec:
  generators: [{git: {${repository}, directories: [{path: "${folders}"}]}}]
  template:
    metadata: {name: "{{path.basename}}"}
    spec: {project: default, source: {${repository}, path: "{{path}}"}, destination: {name: in-cluster}}`,
  );
}

testChanges(recreatedData, {
  "Flux's force": {
    before: flux({ 'wiki/claim.yaml': claim('files', '', 'storageClassName: slow') }, 'force: true'),
    after: { 'wiki/claim.yaml': claim('files', '', 'storageClassName: «fast»') },
    severity: 'error',
  },
  'a change that the server takes': {
    before: flux(wiki, 'force: true'),
    after: { 'wiki/claim.yaml': claim('files').replace('1Gi', '2Gi') },
  },
  "Argo CD's Force and Replace": {
    before: argo(wiki),
    after: { 'wiki/claim.yaml': claim('«files»', ARGO_OPTIONS('Force=true,Replace=true')) },
  },
});

const withRelease = (before, after, more = {}) => ({
  before: flux({ 'wiki/app.yaml': before }),
  after: { 'wiki/app.yaml': after },
  ...more,
});

testChanges(reinstalledRelease, {
  'a target namespace that changes the default name': withRelease(
    release('forum'),
    release('forum', 'targetNamespace: «docs»'),
    { message: /Set releaseName: forum/ },
  ),
  'the same, with the name kept': withRelease(
    release('forum'),
    release('forum', 'targetNamespace: docs\n  releaseName: forum'),
  ),
  'a name that is dropped': withRelease(
    release('forum', 'releaseName: board'),
    release('forum').replace('spec:', '«spec:»'),
  ),
  'another chart': withRelease(release('forum'), release('forum').replace('phpbb', '«discourse»')),
  'another chart, in place': withRelease(
    release('forum'),
    release('forum', 'upgrade: {chartNameChangeStrategy: InPlaceUpdate}').replace('phpbb', 'discourse'),
  ),
});

const reader = (name, more = '') =>
  object('v1 Pod', 'app', `spec: {containers: [{name: a, image: a, envFrom: [{secretRef: {name: ${name}${more}}}]}]}`);
const login = { 'wiki/secret.yaml': object('v1 Secret', 'login'), 'wiki/pod.yaml': reader('login') };
const external = (target) =>
  object('external-secrets.io/v1 ExternalSecret', 'login', `spec: {target: {name: ${target}}}`);
const removal = { 'wiki/secret.yaml': null, 'wiki/pod.yaml': reader('«login»') };

testChanges(stillUsed, {
  'a Secret that is pruned': { before: flux(login), after: removal, severity: 'error' },
  'one that stays in the cluster': { before: flux(login, 'prune: false'), after: removal, severity: 'warning' },
  'among loose files': { before: login, after: removal, severity: 'warning' },
  'an optional one': {
    before: flux({ ...login, 'wiki/pod.yaml': reader('login', ', optional: true') }),
    after: { 'wiki/secret.yaml': null },
  },
  'one that an operator now makes': { before: flux(login), after: { 'wiki/secret.yaml': external('login') } },
  'one that an operator no longer makes': {
    before: flux({ ...login, 'wiki/secret.yaml': external('login') }),
    after: { ...removal, 'wiki/secret.yaml': external('access') },
  },
  'one that a new chart may make': {
    before: flux(login),
    after: { ...removal, 'wiki/app.yaml': release('forum') },
    severity: 'info',
  },
  "another environment's": {
    before: { ...login, 'test/secret.yaml': object('v1 Secret', 'login') },
    after: { 'test/secret.yaml': null },
  },
});

const listed = flux({ ...wiki, 'wiki/kustomization.yaml': listing('claim.yaml', 'pod.yaml') });

testChanges(undeployedFile, {
  'a file that its overlay does not list': {
    before: { ...wiki, 'wiki/kustomization.yaml': listing('claim.yaml', 'pod.yaml') },
    after: { 'wiki/extra.yaml': claim('«extra»') },
  },
  'one that kustomize/unlisted-file warns about': { before: listed, after: { 'wiki/extra.yaml': claim('extra') } },
  'one that it mentions': {
    before: listed,
    after: {
      'wiki/extra.yaml': claim('extra'),
      'wiki/kustomization.yaml': `${listed['wiki/kustomization.yaml']}# - ./extra.yaml\n`,
    },
  },
  'an application that no unit names': {
    before: listed,
    after: { 'blog/kustomization.yaml': '«resources»: [claim.yaml]\n', 'blog/claim.yaml': claim('posts') },
  },
  'a file that is archived': {
    before: listed,
    after: { 'wiki/pod.yaml': null, 'wiki/kustomization.yaml': listing('claim.yaml'), 'old/pod.yaml': user('files') },
  },
  'one more example': {
    before: { ...listed, 'examples/a.yaml': claim('a') },
    after: { 'examples/b.yaml': claim('b') },
  },
  'a loose file among loose files': { before: wiki, after: { 'wiki/extra.yaml': claim('extra') } },
});
