import assert from 'node:assert/strict';
import { complete } from '../../../server/src/assist/manifest/complete';
import { hover } from '../../../server/src/assist/manifest/hover';
import { poolFiles } from '../../../server/src/rules/custom/examples';
import { invalidCustomValue } from '../../../server/src/rules/custom/invalid-value';
import { misplacedField } from '../../../server/src/rules/custom/misplaced-field';
import { secretTemplate } from '../../../server/src/rules/custom/secret-template';
import { unknownCustomField } from '../../../server/src/rules/custom/unknown-field';
import { unservedVersion } from '../../../server/src/rules/custom/unserved-version';
import { image } from '../../../server/src/rules/reference/image';
import { cursorIn } from '../../support/cursor';
import { findingsOf, testRule } from '../../support/rule-tester';

const object = (apiVersion, kind, spec, metadata = '{name: shop}') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: ${metadata}\nspec: ${spec}\n`;
const one = (...parts: Parameters<typeof object>) => ({ 'a.yaml': object(...parts) });
const FLUX = 'helm.toolkit.fluxcd.io/v2';
const release = (more) => one(FLUX, 'HelmRelease', `{interval: 5m, ${more}}`);
const monitor = (spec, metadata?) => one('monitoring.coreos.com/v1', 'ServiceMonitor', spec, metadata);
const lackingSelector = (metadata?) => monitor('{endpoints: []}', metadata);
const install = (chart, version, repository = 'upstream') =>
  object(
    FLUX,
    'HelmRelease',
    `{interval: 5m, chart: {spec: {chart: ${chart}, version: "${version}", sourceRef: {kind: HelmRepository, name: ${repository}}}}}`,
  );
const composition = (field) =>
  object(
    'apiextensions.crossplane.io/v1',
    'Composition',
    `{compositeTypeRef: {apiVersion: a/v1, kind: A}, ${field}: []}`,
  );

describe('the catalog', () => {
  testRule(unknownCustomField, {
    'makes a near miss an error': {
      files: release('«valueFrom»: []'),
      severity: 'error',
      fixed: release('valuesFrom: []'),
    },
    'makes a field at the wrong level an error': {
      files: release('install: {crds: Skip, «suspend»: true}'),
      severity: 'error',
      message: /one level up/,
    },
    'only warns of a wholly unknown field': {
      files: release('«flavour»: mild'),
      severity: 'warning',
      message: /knows Flux up to \d/,
    },
    'only warns of a near miss with another shape': { files: release('«chartRefs»: []'), severity: 'warning' },
    'leaves free values alone': { files: release('values: {intervall: 1}') },
    'allows a field of an older release': { files: { 'a.yaml': composition('patchSets') } },
    'holds an object to the release in the settings': {
      files: { 'a.yaml': composition('«patchSets»'), '.kubeproof.yaml': 'operatorVersions: {crossplane: "2.1"}' },
      severity: 'error',
      message: /field of Crossplane 1\.\d+ to 1\.20.* pins Crossplane 2\.1/,
    },
    'takes the release from the chart that installs it': {
      files: { 'a.yaml': composition('«patchSets»'), 'b.yaml': install('crossplane', '2.1.3') },
      severity: 'error',
    },
    'takes it from a kustomization, with less certainty': {
      files: {
        'a.yaml': composition('«patchSets»'),
        'x/kustomization.yaml': 'helmCharts: [{name: crossplane, version: 2.1.3}]',
      },
      severity: 'warning',
    },
    'allows what any of the pinned releases has': {
      files: {
        'a.yaml': composition('patchSets'),
        'b.yaml': install('crossplane', '2.1.3'),
        'c/c.yaml': install('crossplane', '1.20.0'),
      },
    },
    'takes no range for a pin': {
      files: { 'a.yaml': composition('patchSets'), 'b.yaml': install('crossplane', '>=2.1.0') },
    },
    "takes no repackager's chart for a pin": {
      files: { 'a.yaml': composition('patchSets'), 'b.yaml': install('crossplane', '2.1.3', 'bitnami') },
    },
    'only notes an unknown field under a release newer than it knows': {
      files: release('«flavour»: mild'),
      settings: { operatorVersions: { flux: '99.0' } },
      severity: 'info',
    },
    'gives way to a CRD in view': {
      files: {
        ...release('valueFrom: []'),
        'crd.yaml': poolFiles(['x-kubernetes-preserve-unknown-fields: true'], [])
          ['crd.yaml']!.replaceAll('build.example.com', 'helm.toolkit.fluxcd.io')
          .replace('Pool', 'HelmRelease')
          .replace('name: v1', 'name: v2'),
      },
    },
    'judges a patch whose base is out of reach': {
      files: {
        ...one(FLUX, 'HelmRelease', '{«valueFrom»: []}'),
        'kustomization.yaml': 'resources: [https://example.com/a.yaml]\npatches: [{path: a.yaml}]',
      },
    },
    "knows the kinds of OpenShift's own API servers": {
      files: one('image.openshift.io/v1', 'ImageStream', '{«tag»: []}'),
    },
  });

  testRule(invalidCustomValue, {
    'makes a wrong type an error': {
      files: release('suspend: «"true"»'),
      severity: 'error',
      fixed: release('suspend: true'),
    },
    'passes over a placeholder': { files: release('suspend: "${PAUSED}"') },
    'makes a near miss of a choice an error': { files: release('install: {crds: «skip»}'), severity: 'error' },
    'only warns of another choice': { files: release('install: {crds: «Adopt»}'), severity: 'warning' },
    'warns of a value out of bounds': {
      files: release(`releaseName: «${'a'.repeat(54)}»`),
      severity: 'warning',
      message: /at most 53/,
    },
    'warns of a missing field': {
      files: { 'a.yaml': lackingSelector()['a.yaml'].replace('spec', '«spec»') },
      severity: 'warning',
      message: /lacks "selector"/,
    },
    'does not miss a field that is only misspelt': { files: monitor('{endpoints: [], selectr: {}}') },
    'does not miss a field in an object that amends a stored one': {
      files: lackingSelector('{name: shop, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}'),
    },
    'does not miss a field that the repository patches into every such object': {
      files: {
        ...lackingSelector(),
        'all/kustomization.yaml': 'patches: [{target: {kind: ServiceMonitor}, patch: "spec: {selector: {}}"}]',
      },
    },
    'allows the kinds that the Flux Operator adds': {
      files: one(
        'notification.toolkit.fluxcd.io/v1beta3',
        'Alert',
        '{providerRef: {name: a}, eventSources: [{kind: FluxInstance, name: a}]}',
      ),
    },
  });

  const OLD = 'helm.toolkit.fluxcd.io/v2beta1';
  testRule(unservedVersion, {
    'warns of a version that is no longer served': {
      files: one(`«${OLD}»`, 'HelmRelease', '{interval: 5m}'),
      severity: 'warning',
      message: /Use \S+\/v2\./,
    },
    'allows it under an older release': {
      files: one(OLD, 'HelmRelease', '{interval: 5m}'),
      settings: { operatorVersions: { flux: '2.2' } },
    },
    'refuses it under a newer one': {
      files: one(`«${OLD}»`, 'HelmRelease', '{interval: 5m}'),
      settings: { operatorVersions: { flux: '2.8' } },
      severity: 'error',
    },
    'allows it where the whole repository uses it': {
      files: Object.fromEntries(
        [1, 2, 3, 4, 5].map((n) => [`${n}.yaml`, object(OLD, 'HelmRelease', '{interval: 5m}', `{name: a${n}}`)]),
      ),
    },
    'warns of a version that never was': {
      files: one('«argoproj.io/v1»', 'AppProject', '{}'),
      message: /Use argoproj.io\/v1alpha1/,
    },
    'names the group that a kind moved to': {
      files: one('«traefik.containo.us/v1alpha1»', 'TLSStore', '{}'),
      message: /Use traefik.io\//,
    },
    'finds a misspelt kind': {
      files: one('argoproj.io/v1alpha1', '«AppProjet»', '{}'),
      fixed: one('argoproj.io/v1alpha1', 'AppProject', '{}'),
    },
    'finds a kind in the group of its sibling': {
      files: one(`«${FLUX}»`, 'HelmRepository', '{url: "https://a.example"}'),
      message: /source.toolkit.fluxcd.io\/v1"/,
    },
    'finds a slip in the group of an unknown kind': {
      files: one('«argoprj.io/v1alpha1»', 'Gadget', '{}'),
      severity: 'warning',
    },
    'finds a wrong ending of a group': { files: one('«argoproj.com/v1alpha1»', 'AppProject', '{}') },
    'leaves other kinds of a known group alone': { files: one('argoproj.io/v1alpha1', 'Gadget', '{}') },
    "leaves another project's namesake alone": { files: one('cluster.k8s.io/v1alpha1', 'Machine', '{}') },
  });

  it("does not repeat what an operator's own rule says", () => {
    const files = one(
      'cert-manager.io/v1',
      'Certificate',
      '{secretName: a, dnsNames: [a.example], issuerRef: {name: a}, isCa: true}',
    );
    assert.deepEqual(
      findingsOf(files).map(({ rule }) => rule),
      ['cert-manager/shape'],
    );
  });

  it('refuses an unknown project in the settings', () => {
    assert.match(
      findingsOf({ '.kubeproof.yaml': 'operatorVersions: {flx: "2.7"}' })[0]!.message,
      /Did you mean "flux"/,
    );
  });

  it('completes current kinds, fields and choices', () => {
    const labels = (text) => complete(cursorIn({ 'a.yaml': text }).cursor).map(({ label }) => label);
    const head = `apiVersion: ${FLUX}\nkind: HelmRelease\nmetadata: {name: a}\nspec:\n`;
    assert.deepEqual(labels('kind: HelmRelease\napiVersion: ‸\nmetadata: {name: a}'), [FLUX]);
    assert.ok(labels(`${head}  ‸`).includes('valuesFrom'));
    assert.deepEqual(labels(`${head}  install:\n    crds: ‸`).sort(), ['Create', 'CreateReplace', 'Skip']);
  });

  it('says on hover what a field takes and when it went', () => {
    const { markdown } = hover(cursorIn({ 'a.yaml': composition('patch‸Sets') }).cursor)!;
    assert.match(markdown.replaceAll('\\', ''), /list of object[^]*Crossplane 1\.20/);
  });
});

const gadget = (text) => ({ 'a.yaml': `apiVersion: shop.example/v1\nkind: Gadget\n${text}\n` });
testRule(misplacedField, {
  'lifts spec out of metadata': {
    files: gadget('metadata:\n  name: a\n  «spec»:\n    size: 1'),
    severity: 'error',
    fixed: gadget('metadata:\n  name: a\nspec:\n  size: 1'),
  },
  'finds annotations outside metadata': {
    files: gadget('metadata:\n  name: a\n«annotations»:\n  a: b'),
    severity: 'warning',
  },
  'finds a misspelt field of metadata': { files: gadget('metadata: {name: a, «lables»: {a: b}}') },
  "leaves a kind's own fields alone": { files: gadget('metadata: {name: a, title: A}\nspecs: []\ngeneration: 1') },
});

testRule(image, {
  "reads an ImageStream's sources": {
    files: one(
      'image.openshift.io/v1',
      'ImageStream',
      '{tags: [{name: a, from: {kind: DockerImage, name: «"https://quay.example/a:1"»}}]}',
    ),
  },
});

const external = (spec) => one('external-secrets.io/v1', 'ExternalSecret', `{secretStoreRef: {name: a}, ${spec}}`);
const fetching = (...keys) => `data: [${keys.map((key) => `{secretKey: ${key}, remoteRef: {key: a}}`).join(', ')}]`;
testRule(secretTemplate, {
  'counts fetched keys': {
    files: external(`${fetching('tls.crt')}, target: {template: {type: «kubernetes.io/tls»}}`),
    message: /lack "tls.key"/,
  },
  'drops them under a template': {
    files: external(`${fetching('tls.crt')}, target: {template: {type: «kubernetes.io/tls», data: {tls.key: a}}}`),
  },
  'keeps them under a merging one': {
    files: external(
      `${fetching('tls.crt')}, target: {template: {type: kubernetes.io/tls, mergePolicy: Merge, data: {tls.key: a}}}`,
    ),
  },
  'cannot tell the key of an entry that is filled in later': {
    files: external('data: ["${ENTRY}"], target: {template: {type: kubernetes.io/tls}}'),
  },
  'cannot tell what is extracted': {
    files: external('dataFrom: [{extract: {key: a}}], target: {template: {type: kubernetes.io/tls}}'),
  },
  'needs no name': {
    files: one(
      'bitnami.com/v1alpha1',
      'SealedSecret',
      '{template: {type: «kubernetes.io/tls»}}',
      '{generateName: shop-}',
    ),
  },
  'reads a SealedSecret': {
    files: one(
      'bitnami.com/v1alpha1',
      'SealedSecret',
      '{encryptedData: {id: AgA=}, template: {type: «kubernetes.io/ssh-auth»}}',
    ),
  },
});
