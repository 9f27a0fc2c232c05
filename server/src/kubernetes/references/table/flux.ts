import type { ReferenceRow, Subject } from '../rows';

const KUSTOMIZATION = 'kustomize.toolkit.fluxcd.io/Kustomization';
const RELEASE = 'helm.toolkit.fluxcd.io/HelmRelease';
const NOTIFICATION = 'notification.toolkit.fluxcd.io';
const SOURCE = 'source.toolkit.fluxcd.io';
const SOURCES = `${SOURCE}/{GitRepository,OCIRepository,HelmRepository,HelmChart,Bucket,ExternalArtifact}`;

const JUDGED = { rule: 'flux/reference', namespaceAt: 'namespace' } as const;
const TO_SOURCE = { ...JUDGED, to: SOURCES, kindAt: 'kind', effect: 'nothing is deployed (source not found)' };
const TO_DATA = { rule: JUDGED.rule, to: 'ConfigMap Secret', kindAt: 'kind', optional: 'optional' };
const WAITS = 'it waits for ever (dependency not found)';
/** These may name all objects of a kind, by `*`. */
const TO_ANY: Omit<ReferenceRow, 'from'> = {
  ...JUDGED,
  to: `${SOURCES} ${KUSTOMIZATION} ${RELEASE} image.toolkit.fluxcd.io/{ImageRepository,ImagePolicy,ImageUpdateAutomation}`,
  kindAt: 'kind',
  when: (holder) => holder.get('name')?.text !== '*' && holder.get('namespace')?.text !== '*',
};

export const flux: Subject = {
  passive: `${SOURCE}/* ${NOTIFICATION}/* ${KUSTOMIZATION}`,
  references: [
    { ...TO_SOURCE, from: `${KUSTOMIZATION} ${SOURCE}/HelmChart`, at: 'spec.sourceRef' },
    { ...TO_SOURCE, from: RELEASE, at: 'spec.{chart.spec.sourceRef,chartRef}' },
    { ...TO_SOURCE, from: 'source.extensions.fluxcd.io/ArtifactGenerator', at: 'spec.sources[]' },
    {
      rule: JUDGED.rule,
      effect: TO_SOURCE.effect,
      from: `${SOURCE}/GitRepository`,
      at: 'spec.include[].repository',
      to: `${SOURCE}/GitRepository`,
    },
    { ...JUDGED, from: KUSTOMIZATION, at: 'spec.dependsOn[]', to: KUSTOMIZATION, effect: WAITS },
    { ...JUDGED, from: RELEASE, at: 'spec.dependsOn[]', to: RELEASE, effect: WAITS },
    {
      ...TO_DATA,
      from: RELEASE,
      at: 'spec.valuesFrom[]',
      keysAt: 'valuesKey',
      effect: 'the release is not installed (could not resolve chart values reference)',
    },
    {
      ...TO_DATA,
      from: KUSTOMIZATION,
      at: 'spec.postBuild.substituteFrom[]',
      effect: 'nothing is deployed (post build failed)',
    },
    {
      ...JUDGED,
      from: KUSTOMIZATION,
      at: 'spec.healthChecks[]',
      to: '*',
      kindAt: 'kind',
      groupAt: 'apiVersion',
      defaultNamespace: 'any',
      when: (_holder, { root }) => root.at('spec', 'wait')?.boolean !== true,
      effect: 'it never becomes ready (health check failed)',
      ifAbsent: 'ignored',
    },
    { ...TO_ANY, from: `${NOTIFICATION}/Receiver`, at: 'spec.resources[]', effect: 'a push does not reach it' },
    {
      ...TO_ANY,
      from: `${NOTIFICATION}/Alert`,
      at: 'spec.eventSources[]',
      rule: undefined,
      ifAbsent: 'ignored',
    },
    {
      rule: JUDGED.rule,
      from: `${NOTIFICATION}/Alert`,
      at: 'spec.providerRef',
      to: `${NOTIFICATION}/Provider`,
      effect: 'no alert is sent (failed to read provider)',
    },
    {
      from: `${SOURCES} ${NOTIFICATION}/{Provider,Receiver} ${KUSTOMIZATION} ${RELEASE}`,
      at: 'spec.{secretRef,certSecretRef,proxySecretRef,decryption.secretRef,kubeConfig.secretRef}',
      to: 'Secret',
      use: 'pull',
      effect: 'it does not become ready (secret not found)',
    },
  ],
  outputs: [
    {
      from: 'source.extensions.fluxcd.io/ArtifactGenerator',
      makes: 'ExternalArtifact',
      nameAt: 'spec.artifacts[].name',
    },
    {
      from: 'fluxcd.controlplane.io/FluxInstance',
      makes: 'GitRepository OCIRepository Bucket Kustomization',
      nameAt: 'spec.sync.name metadata.namespace',
    },
    {
      from: 'helm.toolkit.fluxcd.io/HelmRelease',
      makes: 'GitRepository OCIRepository Bucket Kustomization',
      nameAt: 'spec.values.instance.sync.name',
    },
  ],
};
