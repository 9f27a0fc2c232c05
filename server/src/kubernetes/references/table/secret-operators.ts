import type { Node } from '../../../text/tree';
import type { Resource } from '../../resource';
import { selectAll, type ReferenceRow, type Subject } from '../rows';

const ESO = 'external-secrets.io';
const VAULT = 'secrets.hashicorp.com/Vault{Static,Dynamic,PKI}Secret';
const OWNED = { makes: 'Secret', owns: () => true };

const STORE = {
  to: `${ESO}/{SecretStore,ClusterSecretStore}`,
  kindAt: 'kind',
  defaultKind: 'SecretStore',
  isShared: true,
  effect: 'the Secret is never synced (SecretSyncedError)',
} as const;
const STORE_PLACES = '{secretStoreRef,data[].sourceRef.storeRef,dataFrom[].sourceRef.storeRef}';

/** Each provider nests its credentials differently, but all select a Secret by its name and a key. */
const CREDENTIALS: Omit<ReferenceRow, 'from'> = {
  at: 'spec.provider.*.{auth,authSecretRef}.{*,*.*,*.*.*}',
  when: (selector) => selector.get('key') !== undefined,
  to: 'Secret',
  keysAt: 'key',
  use: 'bootstrap',
  effect: 'the store is not ready (InvalidProviderConfig)',
};

export const secretOperators: Subject = {
  clusterWide: 'ClusterSecretStore ClusterExternalSecret',
  passive: `${ESO}/* */{ExternalSecret,SealedSecret,SopsSecret,SecretProviderClass,OnePasswordItem} secrets.hashicorp.com/*`,
  references: [
    { ...STORE, from: `${ESO}/ExternalSecret`, at: `spec.${STORE_PLACES}` },
    {
      ...STORE,
      from: `${ESO}/ClusterExternalSecret`,
      at: `spec.externalSecretSpec.${STORE_PLACES}`,
      defaultNamespace: 'any',
    },
    { ...STORE, from: `${ESO}/PushSecret`, at: 'spec.secretStoreRefs[]' },
    { from: `${ESO}/PushSecret`, at: 'spec.selector.secret', to: 'Secret', effect: 'nothing is pushed' },
    {
      from: `${ESO}/ExternalSecret`,
      at: 'spec.target.template.templateFrom[].configMap',
      to: 'ConfigMap',
      keysAt: 'items[].key',
      effect: STORE.effect,
    },
    { ...CREDENTIALS, from: `${ESO}/SecretStore` },
    { ...CREDENTIALS, from: `${ESO}/ClusterSecretStore`, namespaceAt: 'namespace', defaultNamespace: 'any' },
    {
      from: VAULT,
      at: 'spec',
      nameAt: 'vaultAuthRef',
      to: 'secrets.hashicorp.com/VaultAuth',
      when: (spec) => !spec.get('vaultAuthRef')?.text.includes('/'),
      effect: 'the Secret is never synced',
    },
  ],
  outputs: [
    {
      makes: 'Secret',
      from: 'bitnami.com/SealedSecret',
      nameAt: 'spec.template.metadata.name metadata.name',
      keys: (sealed) =>
        isPatch(sealed)
          ? undefined
          : keysOfMaps(sealed.root.at('spec', 'encryptedData'), sealed.root.at('spec', 'template', 'data')),
      owns: (sealed) => !isPatch(sealed),
    },
    {
      makes: 'Secret',
      from: '*/ExternalSecret',
      nameAt: 'spec.target.name metadata.name',
      keys: ({ root, group }) => (group === ESO ? externalKeysOf(root.get('spec')) : undefined),
      owns: ({ root, group }) =>
        group === ESO && (root.at('spec', 'target', 'creationPolicy')?.text ?? 'Owner') === 'Owner',
    },
    {
      makes: 'Secret',
      from: `${ESO}/ClusterExternalSecret`,
      nameAt: 'spec.externalSecretSpec.target.name spec.externalSecretName metadata.name',
      keys: ({ root }) => externalKeysOf(root.at('spec', 'externalSecretSpec')),
    },
    { ...OWNED, from: '*/SopsSecret', nameAt: 'spec.secretTemplates[].name' },
    {
      makes: 'Secret',
      from: 'secrets-store.csi.x-k8s.io/SecretProviderClass',
      nameAt: 'spec.secretObjects[].secretName',
    },
    { ...OWNED, from: 'onepassword.com/OnePasswordItem', nameAt: 'metadata.name' },
    { ...OWNED, from: VAULT, nameAt: 'spec.destination.name' },
  ],
};

/** It is added to a Secret that exists. */
const isPatch = ({ root }: Resource) =>
  selectAll(root, '{metadata,spec.template.metadata}.annotations.sealedsecrets\\.bitnami\\.com/patch').length > 0;

/** The keys of some maps, unless one is filled in later. */
function keysOfMaps(...maps: (Node | undefined)[]): string[] | undefined {
  if (maps.some((map) => map?.isUnknown || map?.hasUnknownKey)) return undefined;
  return maps.flatMap((map) => map?.fields.map(({ name }) => name) ?? []);
}

function createsItsTarget(spec: Node | undefined): boolean {
  return ['Owner', 'Orphan'].includes(spec?.at('target', 'creationPolicy')?.text ?? 'Owner');
}

/** A template's data takes the place of what is fetched, unless it is to be merged with that. */
function externalKeysOf(spec: Node | undefined): string[] | undefined {
  const template = spec?.at('target', 'template');
  if (!spec || !createsItsTarget(spec) || template?.isUnknown || template?.get('templateFrom')) return undefined;
  const templated = keysOfMaps(template?.get('data'));
  if (!templated || (templated.length > 0 && (template?.get('mergePolicy')?.text ?? 'Replace') === 'Replace'))
    return templated;
  const fetched = spec.select('data[]').map((entry) => entry.get('secretKey')?.string);
  const isKnown = !spec.get('dataFrom') && !spec.get('data')?.isUnknown && fetched.every((key) => key !== undefined);
  return isKnown ? [...templated, ...fetched] : undefined;
}
