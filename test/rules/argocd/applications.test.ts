import { generator } from '../../../server/src/rules/argocd/generator';
import { project } from '../../../server/src/rules/argocd/project';
import { syncOption } from '../../../server/src/rules/argocd/sync-option';
import { app, appSet, REPOSITORY } from '../../support/gitops';
import { configMap, object, secret, together } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const retail = (sources, destinations) =>
  object(
    'argoproj.io/v1alpha1',
    'AppProject',
    'argocd/retail',
    `spec: {sourceRepos: [${sources}], destinations: [${destinations}]}`,
  );
const ANY = '{server: "*", namespace: "*"}';
const files = (owner, options = {}) => ({
  'argo/a.yaml': together(owner, app('web', 'apps/web', { project: 'retail', ...options })),
});
const withMarkedUrl = (owner) => ({
  'argo/a.yaml': files(owner)['argo/a.yaml'].replace(`repoURL: "${REPOSITORY}"`, `repoURL: «"${REPOSITORY}"»`),
});
const typeLabel = (type) => `labels: {argocd.argoproj.io/secret-type: ${type}}`;
const registered = (type, data) => ({ 'argo/secret.yaml': secret('argocd/registered', data, typeLabel(type)) });

testRule(project, {
  'takes a pattern and another spelling of the URL': {
    files: files(retail('"https://GIT.example/shop/*"', '{name: "in-*", namespace: "sh*"}')),
  },
  'knows that * stops at a slash in a URL': { files: withMarkedUrl(retail('"https://git.example/*"', ANY)) },
  'takes the default project as Argo CD made it, unless a list is given': {
    files: files(object('argoproj.io/v1alpha1', 'AppProject', 'argocd/default', 'spec: {}'), { project: 'default' }),
  },
  'takes a project that another root deploys': {
    files: {
      '.kubeproof.yaml': 'roots: [platform, team]\n',
      'platform/a.yaml': retail('"*"', ANY),
      'team/a.yaml': app('web', 'apps/web', { project: 'retail' }),
      'apps/web/a.yaml': object('v1', 'ConfigMap', 'web'),
    },
  },
  'allows a repository whose Secret names the project': {
    files: { ...files(retail('', ANY)), ...registered('repository', `project: retail, url: "${REPOSITORY}"`) },
  },
  'allows one whose Secret is encrypted': {
    files: { ...files(retail('', ANY)), ...registered('repository', 'project: "ENC[a]", url: "ENC[b]"') },
  },
  'allows one whose Secret an operator makes': {
    files: {
      ...files(retail('', ANY)),
      'argo/secret.yaml': object(
        'external-secrets.io/v1',
        'ExternalSecret',
        'argocd/git',
        `spec: {dataFrom: [{extract: {key: git}}], target: {template: {metadata: {${typeLabel('repository')}}}}}`,
      ),
    },
  },
  'refuses a repository whose Secret names no project': {
    files: { ...withMarkedUrl(retail('', ANY)), ...registered('repository', `url: "${REPOSITORY}"`) },
  },
  'refuses another repository than the one of the Secret': {
    files: {
      ...withMarkedUrl(retail('', ANY)),
      ...registered('repository', 'project: retail, url: "https://b.example"'),
    },
  },
  'allows a cluster whose Secret names the project': {
    files: { ...files(retail('"*"', '')), ...registered('cluster', 'project: retail, name: in-cluster') },
  },
  'refuses a cluster whose Secret names another project': {
    files: {
      ...files(retail('"*"', ''), { to: 'name: «in-cluster», namespace: shop' }),
      ...registered('cluster', 'project: stock, name: in-cluster'),
    },
  },
  'heeds a denial': { files: withMarkedUrl(retail('"*", "!https://git.example/shop/*"', ANY)) },
  'heeds a denied namespace': {
    files: files(retail('"*"', `${ANY}, {server: "*", namespace: "!shop"}`), {
      to: 'name: in-cluster, namespace: «shop»',
    }),
  },
  'cannot tell which name a server has': {
    files: files(retail('"*"', '{server: "https://a.example", namespace: shop}')),
  },
  'compares servers': {
    files: files(retail('"*"', '{server: "https://a.example", namespace: shop}'), {
      to: 'server: «"https://b.example"», namespace: shop',
    }),
    message: /the cluster/,
  },
  'judges the namespaces of the built objects': {
    files: {
      ...files(retail('"*"', '{server: "*", namespace: shop}'), { project: '«retail»' }),
      'apps/web/a.yaml': configMap('till/a'),
    },
    message: /the namespace "till"/,
  },
  'sees a misspelt project': {
    files: files(retail('"*"', ANY), { project: '«retial»' }),
    fixed: files(retail('"*"', ANY)),
  },
  'leaves an unseen project alone': { files: files(retail('"*"', ANY), { project: 'platform' }) },
});

const annotated = (text) => ({
  'a.yaml': configMap('a', 'a: b', `annotations: {argocd.argoproj.io/sync-options: ${text}}`),
});

testRule(syncOption, {
  'mends one of several in an annotation': {
    files: annotated('«"Prune=false, replace=true"»'),
    fixed: annotated('"Prune=false, Replace=true"'),
  },
  'knows the values': { files: annotated('«Delete=never»'), message: /true, false or confirm/, fixed: false },
  'mends the case of a value': { files: annotated('«Validate=False»'), fixed: annotated('Validate=false') },
  'only notes an option that may be new': { files: annotated('«Teleport=true»'), severity: 'info' },
});

testRule(generator, {
  'wants two to merge': {
    files: { 'a.yaml': appSet('{«merge»: {mergeKeys: [a], generators: [{clusters: {}}]}}', 'a', 'a') },
  },
  'wants a dot with goTemplate': {
    files: { 'a.yaml': appSet('{clusters: {}}', '«"a-{{name}}"»', '"{{.name}}"', { set: 'goTemplate: true' }) },
  },
  'wants none without': { files: { 'a.yaml': appSet('{clusters: {}}', '"a-{{name}}"', '«"{{ .name }}"»') } },
});
