import { deployedTwice } from '../../../server/src/rules/deploy/deployed-twice';
import { missingPath } from '../../../server/src/rules/deploy/missing-path';
import { uncreatedNamespace } from '../../../server/src/rules/deploy/uncreated-namespace';
import { duplicateObject } from '../../../server/src/rules/reference/duplicate-object';
import { app, appSet, bootstrapped, namespace, release, REPOSITORY, sync } from '../../support/gitops';
import { configMap, object, together } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const WEB = { 'apps/web/a.yaml': configMap('shop/web') };
const REMOTE = { '.git/config': `[remote "origin"]\n\turl = ${REPOSITORY}\n` };

testRule(missingPath, {
  'is an error where a remote is the source': {
    files: { 'a.yaml': app('web', '«apps/wep»'), ...WEB, ...REMOTE },
    severity: 'error',
    fixed: { 'a.yaml': app('web', 'apps/web') },
  },
  'is a warning where other paths tell, and finds a forgotten first folder': {
    files: { 'a.yaml': together(sync('a', './apps/web'), sync('b', '«./web»', 'nameSuffix: -b')), ...WEB },
    severity: 'warning',
    message: /Did you mean "apps\/web"/,
  },
  'is a note for another revision': {
    files: { 'a.yaml': app('web', '«old»', { source: 'targetRevision: v1' }), ...REMOTE },
    severity: 'info',
  },
  'is quiet without evidence': { files: { 'a.yaml': app('web', 'apps/wep'), ...WEB } },
  'follows a list': {
    files: { 'a.yaml': appSet('{list: {elements: [{n: web}, {n: gone}]}}', '"{{n}}"', '«"apps/{{n}}"»'), ...WEB },
    message: /apps\/gone/,
  },
  'follows clusters when no path of theirs exists': {
    files: { 'a.yaml': appSet('{clusters: {values: {d: gone}}}', 'a', '«"apps/{{values.d}}"»'), ...REMOTE },
  },
});

const role = (verbs) => object('rbac.authorization.k8s.io/v1', 'Role', 'shop/«reader»', `rules: [{verbs: ${verbs}}]`);
const twoRoles = (first, second) => ({
  'c/a.yaml': together(sync('a', './apps/a'), sync('b', './apps/b')),
  'apps/a/role.yaml': role(first),
  'apps/b/role.yaml': role(second),
});

const generating = (first, second, options = '') => {
  const generator = (literal) => `namespace: shop\nconfigMapGenerator: [{name: ${literal}}]\n${options}`;
  return {
    'c/a.yaml': together(sync('a', './apps/a'), sync('b', './apps/b')),
    'apps/a/kustomization.yaml': generator(first),
    'apps/b/kustomization.yaml': generator(second),
  };
};

testRule(deployedTwice, {
  'knows that generated names end in different hashes': {
    files: generating('values, literals: [a=1]', 'values, literals: [a=2]'),
  },
  'hints at generated objects with one hash': {
    files: generating('«values», literals: [a=1]', '«values», literals: [a=1]'),
    severity: 'hint',
  },
  'warns of generated objects without a hash': {
    files: generating(
      '«values», literals: [a=1]',
      '«values», literals: [a=2]',
      'generatorOptions: {disableNameSuffixHash: true}\n',
    ),
    severity: 'warning',
  },
  'points at a path that two share': {
    files: { 'c/a.yaml': together(sync('a', '«./apps/web»'), sync('b', '«./apps/web»')), ...WEB },
  },
  'only notes a unit that lies within another': {
    files: {
      'c/a.yaml': together(sync('all', './apps'), sync('web', '«./apps/web»')),
      'apps/db/a.yaml': configMap('shop/db'),
      'apps/web/a.yaml': configMap('shop/«web»'),
    },
    message: /among others|deployed twice/,
  },
  'warns of objects without a spec that differ': { files: twoRoles('[get]', '[list]'), severity: 'warning' },
  'only hints at those that are equal': { files: twoRoles('[get]', '[get]'), severity: 'hint' },
  'is quiet for one Application that is applied by hand and then manages itself': {
    files: {
      'argo/root.yaml': app('root', 'argo', { to: 'name: hub, namespace: argocd' }),
      'argo/web.yaml': app('web', 'apps/web', { to: 'name: hub, namespace: shop' }),
      'argo/kustomization.yaml': 'resources: [root.yaml, web.yaml]\n',
      'install/kustomization.yaml': 'resources: [../argo]\n',
      ...WEB,
    },
  },
  'is quiet for one that gets its namespace only from itself': {
    files: {
      'argo/root.yaml': app('root', 'argo/', { to: 'name: in-cluster, namespace: argocd' }).replace(
        /,? *namespace: argocd(?=[^]*spec)/,
        '',
      ),
      'argo/settings.yaml': configMap('argocd/settings'),
      ...REMOTE,
    },
  },
  'is quiet for a second repository with the same layout': {
    files: {
      'c/a.yaml': together(
        ...['web', 'db', 'mail'].map((name) => app(name, `apps/${name}`)),
        ...['web', 'db'].map((name) =>
          app(`private-${name}`, `apps/${name}`, { url: 'https://git.example/shop/private.git' }),
        ),
      ),
      ...Object.fromEntries(['web', 'db', 'mail'].map((name) => [`apps/${name}/a.yaml`, configMap(`shop/${name}`)])),
    },
  },
  'is quiet for other namespaces and other clusters': {
    files: {
      'c/a.yaml': together(
        sync('a', './apps/web'),
        sync('b', './apps/web', 'targetNamespace: b'),
        app('c', 'apps/web', { to: 'name: far' }),
      ),
      ...WEB,
    },
  },
  'only hints at a shared Namespace': {
    files: {
      'c/a.yaml': together(app('a', 'apps/a'), app('b', 'apps/b')),
      'apps/a/a.yaml': namespace('«shop»'),
      'apps/b/a.yaml': namespace('«shop»'),
    },
    severity: 'hint',
  },
});

const cluster = (files) => ({
  ...bootstrapped('c/prod'),
  'c/prod/a.yaml': together(namespace('shop'), sync('apps', './apps')),
  ...files,
});
const CHART = release(
  'shop/r',
  'chartRef: {kind: OCIRepository, name: r}, targetNamespace: made, install: {createNamespace: true}',
);

testRule(uncreatedNamespace, {
  'needs no second sign where all is in view': { files: cluster({ 'apps/a.yaml': configMap('«till»/a') }) },
  'needs one beside charts': {
    files: cluster({
      'apps/a.yaml': together(CHART, configMap('till/a'), configMap('made/a'), configMap('«shops»/a')),
    }),
    message: /Did you mean "shop"/,
  },
  'is quiet where namespaces are made elsewhere': {
    files: { ...bootstrapped('c/prod'), 'c/prod/a.yaml': sync('apps', './apps'), ...WEB },
  },
  'takes CreateNamespace': {
    files: {
      '.kubeproof.yaml': 'roots: [argo]\n',
      'argo/a.yaml': together(
        app('a', 'apps/a', {
          to: 'name: in-cluster, namespace: one',
          more: 'syncPolicy: {syncOptions: [CreateNamespace=true]}',
        }),
        app('b', 'apps/a', { to: 'name: in-cluster, namespace: «two»' }),
      ),
      'apps/a/a.yaml': configMap('a'),
    },
  },
});

testRule(duplicateObject, {
  'sees two files of one Application': {
    files: { 'c/a.yaml': app('web', 'apps/web'), ...WEB, 'apps/web/b.yaml': configMap('shop/«web»', 'mode: slow') },
  },
  "takes files beside a root's deployers for alternatives, as it does loose ones": {
    files: { 'c/web-dev.yaml': app('web', 'apps/dev'), 'c/web-prod.yaml': app('web', 'apps/prod') },
  },
});
