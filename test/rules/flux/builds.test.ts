import { invalidVariable } from '../../../server/src/rules/flux/invalid-variable';
import { missingDecryption } from '../../../server/src/rules/flux/missing-decryption';
import { missingNamespace } from '../../../server/src/rules/flux/missing-namespace';
import { undefinedVariable } from '../../../server/src/rules/flux/undefined-variable';
import { unfilledVariable } from '../../../server/src/rules/flux/unfilled-variable';
import { format } from '../../../server/src/rules/kustomize/format';
import { missingFile } from '../../../server/src/rules/kustomize/missing-file';
import { unlistedFile } from '../../../server/src/rules/kustomize/unlisted-file';
import { wrongType } from '../../../server/src/rules/schema/wrong-type';
import { bootstrapped, REPOSITORY, source, sync } from '../../support/gitops';
import { configMap, object, together } from '../../support/objects';
import { testRule } from '../../support/rule-tester';

const deploying = (text, more = '', files = {}) => ({
  ...bootstrapped('c/prod'),
  'c/prod/web.yaml': sync('web', './apps/web', more),
  'apps/web/a.yaml': text,
  ...files,
});
const data = (fields, metadata = '') => configMap('shop/web', fields, metadata);
const SET = 'postBuild: {substitute: {PORT: "80"}}';
const encrypted = (name, key) =>
  object(
    'v1',
    'Secret',
    name,
    `stringData: {${key}: "ENC[AES256_GCM,data:AA==]"}\nsops: {mac: "ENC[AES256_GCM,data:AA==]"}`,
  );

testRule(missingNamespace, {
  'finds a generated object': {
    files: deploying('', '', {
      'apps/web/kustomization.yaml': 'configMapGenerator: [{name: «web», literals: [a=b]}]\n',
    }),
    severity: 'error',
  },
  'knows the scope of custom kinds': {
    files: deploying(
      together(
        object('cert-manager.io/v1', 'Issuer', '«a»'),
        object('cert-manager.io/v1', 'ClusterIssuer', 'b'),
        object('example.test/v1', 'Widget', 'c'),
      ),
    ),
  },
  'takes targetNamespace': { files: deploying(configMap('web'), 'targetNamespace: shop') },
  'only notes it where no namespace is named at all': {
    files: { 'c/web.yaml': sync('web', './apps/web'), 'apps/web/a.yaml': configMap('«web»') },
    severity: 'info',
  },
});

testRule(missingDecryption, {
  'allows for a patch from a Kustomization that a ResourceSet makes': {
    files: {
      'cluster/meta.yaml': sync('meta', './meta/base'),
      'cluster/set.yaml': object(
        'fluxcd.controlplane.io/v1',
        'ResourceSet',
        'flux-system/teams',
        'spec: {resources: [{spec: {path: ./teams/<< inputs.team >>, sourceRef: {kind: GitRepository, name: flux-system}}}]}',
      ),
      'meta/base/a.yaml': configMap('shop/a'),
      'teams/shop/kustomization.yaml': 'resources: [web/sync.yaml]\n',
      'teams/shop/web/sync.yaml': sync('web', './teams/shop/web/app'),
      'teams/shop/web/app/a.yaml': encrypted('shop/a', 'a'),
    },
  },
  'takes decryption': { files: deploying(encrypted('shop/a', 'a'), 'decryption: {provider: sops}') },
});

/** Kustomizations that each use a variable, and have no `postBuild`. */
const withoutPostBuild = (count, use = '${PORT}') =>
  Object.fromEntries(
    Array.from({ length: count }, (_, i) => [
      [`c/prod/app${i}.yaml`, sync(`app${i}`, `./apps/app${i}`)],
      [`apps/app${i}/a.yaml`, configMap(`shop/app${i}`, `a: "p${use}"`)],
    ]).flat(),
  );

testRule(undefinedVariable, {
  'only notes it where a webhook must be adding variables': {
    files: deploying(data('a: "«${HOST}»"'), SET, withoutPostBuild(11)),
    severity: 'info',
  },
  'warns where a few Kustomizations lack postBuild': {
    files: deploying(data('a: "«${HOST}»"'), SET, withoutPostBuild(2)),
    severity: 'warning',
  },
  'points at the expression within a block': {
    files: deploying(
      'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: shop}\ndata:\n  run: |\n    echo $${HOME} ${PORT}\n    cd «${HOME}»\n',
      SET,
    ),
  },
  'sees the keys of a SOPS file': {
    files: deploying(
      data('a: "${TOKEN}", b: "«${TOKNE}»"'),
      'postBuild: {substituteFrom: [{kind: Secret, name: vars}]}',
      { 'c/prod/vars.yaml': encrypted('flux-system/vars', 'TOKEN') },
    ),
    message: /Did you mean "TOKEN"/,
  },
  'is quiet while a source is out of view': {
    files: deploying(data('a: "${A}"'), 'postBuild: {substituteFrom: [{kind: Secret, name: vars}]}'),
  },
  'is quiet on defaults and exempt objects': {
    files: deploying(
      together(
        data('a: "${A:=x}"'),
        configMap('shop/b', 'a: "${A}"', 'annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}'),
      ),
      SET,
    ),
  },
  'sees a default that takes over from a renamed variable': {
    files: deploying(data('a: "${DISK_SIZE:=1Gi}"'), 'postBuild: {substitute: {«VOLUME_SIZE»: 5Gi, OTHER: x}}'),
  },
});

testRule(invalidVariable, {
  'refuses a key that is no name': {
    files: deploying(data('a: b'), 'postBuild: {substituteFrom: [{kind: ConfigMap, name: vars}]}', {
      'c/prod/vars.yaml': configMap('flux-system/vars', '«ca.crt»: x'),
    }),
  },
  'refuses a dash': { files: deploying(data('a: "«${my-app}»"'), SET), severity: 'error' },
  'is quiet where nothing is filled in': { files: deploying(data('a: "${a.b}"')) },
});

testRule(unfilledVariable, {
  'only notes it where most Kustomizations lack postBuild': {
    files: deploying(data('a: b'), SET, withoutPostBuild(11, '«${PORT}»')),
    severity: 'info',
  },
  'sees a name that nothing would read later': { files: deploying(configMap('shop/"«${APP}»"')) },
  'spares scripts, and names that Flux fills in nowhere': { files: deploying(data('a: "${HOME}"')) },
  'knows that postBuild is not inherited': {
    files: {
      'c/all.yaml': sync('all', './mid', SET),
      'mid/web.yaml': sync('web', './apps/web'),
      'apps/web/a.yaml': data('a: "p«${PORT}»"'),
    },
  },
});

testRule(wrongType, {
  'sees that a variable loses its quotes': { files: deploying(data('a: «"${PORT}"», b: "p${PORT}"'), SET) },
});

testRule(format, {
  'is lenient with the kustomization that Flux writes anew': {
    files: deploying(data('a: b'), '', {
      'apps/web/kustomization.yaml': 'resources: [a.yaml]\nimages: [{name: a, newTag: 12}]\n«namespce»: a\n',
    }),
    severity: 'warning',
  },
});

testRule(missingFile, {
  "does not excuse a Secret's input where Flux builds": {
    files: deploying('', 'targetNamespace: shop', {
      'apps/web/kustomization.yaml': 'secretGenerator: [{name: a, envs: [«login.env»]}]\n',
    }),
    severity: 'error',
  },
  'is quiet on what a source includes': {
    files: {
      'c/web.yaml': together(
        source(
          'GitRepository',
          'flux-system/flux-system',
          `url: "${REPOSITORY}", include: [{repository: {name: a}, toPath: shared}]`,
        ),
        sync('web', './apps/web'),
      ),
      'apps/web/kustomization.yaml': 'resources: [../../shared/web, «../../other»]\n',
    },
  },
});

testRule(unlistedFile, {
  'warns where a root deploys the folder': {
    files: deploying(data('a: b'), '', {
      'apps/web/kustomization.yaml': 'resources: [a.yaml]\n',
      'apps/web/b.yaml': configMap('shop/«b»'),
    }),
    severity: 'warning',
    fixed: { 'apps/web/kustomization.yaml': 'resources: [a.yaml, b.yaml]\n' },
  },
  'only hints at what a README applies': {
    files: deploying(data('a: b'), '', {
      'apps/web/kustomization.yaml': 'resources: [a.yaml]\n',
      'apps/web/b.yaml': configMap('shop/«b»'),
      'apps/README.md': 'kubectl apply -f web/b.yaml',
    }),
    severity: 'hint',
  },
  'sees an application that is left out of a list of its like, unless a comment names it': {
    files: {
      'c/all.yaml': sync('all', './apps'),
      'apps/kustomization.yaml': 'resources:\n  - ./one/ks.yaml\n  # - ./off/ks.yaml\n',
      'apps/one/ks.yaml': sync('one', './x/one'),
      'x/one/a.yaml': configMap('shop/one'),
      'x/two/a.yaml': configMap('shop/two'),
      'apps/two/ks.yaml': sync('«two»', './x/two'),
      'apps/off/ks.yaml': sync('spare', './x'),
    },
    message: /"two\/ks.yaml"/,
    severity: 'warning',
  },
});
