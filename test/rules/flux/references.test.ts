import { dependencyCycle } from '../../../server/src/rules/flux/dependency-cycle';
import { reference } from '../../../server/src/rules/flux/reference';
import { sourceUrl } from '../../../server/src/rules/flux/source-url';
import { bootstrapped, release, source, sync } from '../../support/gitops';
import { configMap, object, secret, together } from '../../support/objects';
import { testRows } from '../../support/references';
import { testRule } from '../../support/rule-tester';

const cluster = (files, more = '') => ({
  ...bootstrapped('c/prod'),
  'c/prod/apps.yaml': sync('apps', './apps', more),
  ...files,
});
const CHART = source('OCIRepository', 'shop/chart', 'url: "oci://r.example/chart"');
const using = (spec) => together(CHART, release('shop/web', `chartRef: {kind: OCIRepository, name: chart}, ${spec}`));
const FOREIGN = {
  'c/prod/tenant.yaml': together(
    source('GitRepository', 'flux-system/tenant'),
    sync('tenant', './deploy', '', 'sourceRef: {kind: GitRepository, name: tenant}'),
  ),
};

testRows('Flux and Argo CD', [
  [
    'helm.toolkit.fluxcd.io/v2 HelmRelease',
    'spec: {chart: {spec: {sourceRef: {kind: HelmRepository, name: a, namespace: b}}}}',
    'HelmRepository b/a',
  ],
  [
    'helm.toolkit.fluxcd.io/v2 HelmRelease',
    'spec: {valuesFrom: [{kind: Secret, name: a, valuesKey: k, optional: true}]}',
    'Secret shop/a?[k]',
  ],
  ['kustomize.toolkit.fluxcd.io/v1 Kustomization', 'spec: {wait: true, healthChecks: [{kind: Deployment, name: a}]}'],
  [
    'notification.toolkit.fluxcd.io/v1 Receiver',
    'spec: {resources: [{kind: GitRepository, name: a}, {kind: HelmRelease, name: "*"}]}',
    'GitRepository shop/a',
  ],
  [
    'helm.toolkit.fluxcd.io/v2 HelmRelease',
    'spec: {values: {instance: {sync: {name: a}}}}',
    'makes GitRepository a',
    'makes OCIRepository a',
    'makes Bucket a',
    'makes Kustomization a',
  ],
  ['argoproj.io/v1alpha1 ApplicationSet', 'spec: {template: {spec: {project: a}}}', 'AppProject a'],
]);

testRule(reference, {
  'needs no second sign in a root that manages itself, though it has charts': {
    files: cluster({ 'apps/a.yaml': using('dependsOn: [{name: «database»}]') }),
    message: /is not among the objects.*\(In c\/prod\.\)/,
  },
  'is quiet where another repository may hold the object': {
    files: cluster({ 'apps/a.yaml': using('dependsOn: [{name: database}]'), ...FOREIGN }),
  },
  'is quiet where a chart is told to make it': {
    files: cluster({
      'apps/a.yaml': using(
        'dependsOn: [{name: db}], values: {extra: [{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: db}}]}',
      ),
    }),
  },
  'takes a similar name for a second sign': {
    files: cluster({
      'apps/a.yaml': together(CHART, release('shop/web', 'chartRef: {kind: OCIRepository, name: «chrat»}')),
      ...FOREIGN,
    }),
    fixed: { 'apps/a.yaml': together(CHART, release('shop/web', 'chartRef: {kind: OCIRepository, name: chart}')) },
  },
  'takes the same name in another namespace for one': {
    files: cluster({
      'apps/a.yaml': together(CHART, release('web/web', 'chartRef: {kind: OCIRepository, name: «chart»}')),
      ...FOREIGN,
    }),
    message: /is looked for in namespace "web", but is in "shop"/,
  },
  'takes a file that holds it and is not deployed for one': {
    files: cluster({
      'apps/a.yaml': release('shop/web', 'chartRef: {kind: OCIRepository, name: «chart»}'),
      'spare/chart.yaml': CHART,
      ...FOREIGN,
    }),
    message: /is in spare\/chart.yaml, which nothing deploys/,
  },
  'leaves a file alone that a Kustomization may deploy which is applied by hand': {
    files: cluster({
      'apps/a.yaml': release('shop/web', 'chartRef: {kind: OCIRepository, name: chart}'),
      'spare/chart.yaml': CHART,
      'install/first/steps/sources.yaml': sync('sources', './spare'),
      ...FOREIGN,
    }),
  },
  'does not count on one that its kustomization leaves out': {
    files: cluster({
      'apps/a.yaml': release('shop/web', 'chartRef: {kind: OCIRepository, name: «chart»}'),
      'spare/chart.yaml': CHART,
      'install/first/steps/sources.yaml': sync('sources', './spare'),
      'install/first/kustomization.yaml': 'resources: []\n',
      ...FOREIGN,
    }),
  },
  'takes an unused Secret beside it for one': {
    files: cluster({
      'apps/a.yaml': using('valuesFrom: [{kind: Secret, name: «web-values»}]'),
      'apps/b.yaml': secret('shop/copied', 'values.yaml: x'),
    }),
    message: /Did you mean "copied"/,
  },
  'takes a second sign beside a remote base': {
    files: cluster({
      'apps/kustomization.yaml': 'resources: [a.yaml, "https://example.test/team"]\n',
      'apps/a.yaml': together(
        CHART,
        release('shop/web', 'chartRef: {kind: OCIRepository, name: «chrat»}, dependsOn: [{name: database}]'),
      ),
    }),
  },
  'knows where the others find the bootstrap source': {
    files: {
      'c/a.yaml': together(
        sync('a', './apps'),
        sync('shop/b', './b', '', 'sourceRef: {kind: GitRepository, name: «flux-system»}'),
      ),
    },
    message: /the others find it in "flux-system"/,
  },
  'leaves the source that most Kustomizations use to the installation': {
    files: {
      '.kubeproof.yaml': 'roots: [c/prod]\n',
      'c/prod/all.yaml': together(
        ...['a', 'b', 'c'].map((name) =>
          sync(name, `./apps/${name}`, '', 'sourceRef: {kind: GitRepository, name: estate}'),
        ),
      ),
      ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`apps/${name}/a.yaml`, configMap(`shop/${name}`)])),
    },
  },
  'leaves a Secret to be made by hand': {
    files: cluster({ 'apps/a.yaml': using('valuesFrom: [{kind: Secret, name: web-values}]') }),
  },
  'misses the key that valuesFrom reads': {
    files: cluster({
      'apps/a.yaml': using('valuesFrom: [{kind: ConfigMap, name: «values»}]'),
      'apps/b.yaml': configMap('shop/values'),
    }),
    message: /has no key "values.yaml"/,
  },
  'names a valuesKey that is missing, unless it is optional': {
    files: cluster({
      'apps/a.yaml': using(
        'valuesFrom: [{kind: ConfigMap, name: values, valuesKey: «a-base.yaml»}, {kind: ConfigMap, name: values, valuesKey: b.yaml, optional: true}]',
      ),
      'apps/b.yaml': configMap('shop/values'),
    }),
    message: /has no key "a-base.yaml"/,
  },
  "looks for substituteFrom in the Kustomization's own namespace": {
    files: cluster(
      { 'apps/a.yaml': configMap('shop/a'), 'c/prod/vars.yaml': configMap('shop/vars') },
      'postBuild: {substituteFrom: [{kind: ConfigMap, name: «vars»}]}',
    ),
  },
  'wants the namespace of a health check': {
    files: cluster(
      { 'apps/a.yaml': configMap('shop/a') },
      'healthChecks: [{apiVersion: apps/v1, kind: Deployment, name: «web»}, {apiVersion: v1, kind: Namespace, name: default}]',
    ),
    message: /has no "namespace"/,
  },
  "judges a Receiver's entries": {
    files: cluster({
      'apps/a.yaml': object(
        'notification.toolkit.fluxcd.io/v1',
        'Receiver',
        'flux-system/git',
        'spec: {resources: [{kind: Kustomization, name: «gone»}, {kind: Kustomization, name: apps}]}',
      ),
    }),
  },
});

testRule(dependencyCycle, {
  'follows releases across namespaces, and spares what only waits on the cycle': {
    files: {
      'a.yaml': together(
        release('x/a', 'dependsOn: [{name: «b», namespace: z}]'),
        release('z/b', 'dependsOn: [{name: «a», namespace: x}]'),
        release('x/c', 'dependsOn: [{name: a}]'),
      ),
    },
    message: [/a → b → a/, /b → a → b/],
  },
  'takes a diamond': {
    files: {
      'a.yaml': together(
        release('x/a', 'dependsOn: [{name: b}, {name: c}]'),
        release('x/b', 'dependsOn: [{name: c}]'),
        release('x/c', 'values: {}'),
      ),
    },
  },
});

testRule(sourceUrl, {
  'refuses a tag': { files: { 'a.yaml': source('OCIRepository', 'a', 'url: «"oci://r.example:5000/a:1.0"»') } },
  'takes Docker Hub and a port': {
    files: {
      'a.yaml': together(
        source('OCIRepository', 'a', 'url: "oci://shop/web"'),
        source('OCIRepository', 'b', 'url: "oci://registry:5000/a/b"'),
      ),
    },
  },
});
