import { namespaceAndName, type ReferenceRow, type Subject } from '../rows';
import { INGRESS } from './ingress';

const GROUP = 'cert-manager.io';

const ISSUER = {
  to: `${GROUP}/{Issuer,ClusterIssuer}`,
  rule: 'cert-manager/issuer-reference',
  effect: 'no certificate is issued (Referenced issuer not found)',
} as const;
const ANNOTATED = {
  ...ISSUER,
  from: '*/{Ingress,Gateway}',
  at: 'metadata.annotations',
  kindAt: `${GROUP}/issuer-kind`,
  groupAt: `${GROUP}/issuer-group`,
};

/** cert-manager makes the ACME account's key itself, and what a webhook solver reads is its own affair. */
const ISSUER_SECRETS: readonly Partial<ReferenceRow>[] = [
  { at: 'spec.{ca,vault.auth.clientCertificate}', nameAt: 'secretName' },
  {
    at: 'spec.{acme.externalAccountBinding,acme.solvers[].dns01.*,vault,vault.auth,vault.auth.*,venafi.*}.*',
    when: ({ name = '' }) => /secretRef$|^credentialsRef$/i.test(name),
    keysAt: 'key',
  },
];
const SECRET = {
  to: 'Secret',
  rule: 'cert-manager/issuer-secret',
  effect: 'the issuer cannot work (secret not found)',
} as const;

const INJECTED: Omit<ReferenceRow, 'to'> = {
  from: '*/{ValidatingWebhookConfiguration,MutatingWebhookConfiguration,CustomResourceDefinition,APIService}',
  at: 'metadata.annotations',
  parse: namespaceAndName,
  rule: 'webhook/ca-injection',
  ifAbsent: 'ignored',
};

const ASKS_FOR_CERTIFICATE = [`${GROUP}/issuer`, `${GROUP}/cluster-issuer`, 'kubernetes.io/tls-acme'];

export const certManager: Subject = {
  clusterWide: 'ClusterIssuer Bundle',
  passive: `*/{Certificate,Bundle} ${GROUP}/*`,
  references: [
    {
      ...ISSUER,
      from: `${GROUP}/{Certificate,CertificateRequest}`,
      at: 'spec.issuerRef',
      kindAt: 'kind',
      defaultKind: 'Issuer',
      groupAt: 'group',
    },
    { ...ANNOTATED, nameAt: `${GROUP}/issuer`, defaultKind: 'Issuer' },
    { ...ANNOTATED, nameAt: `${GROUP}/cluster-issuer`, defaultKind: 'ClusterIssuer' },
    ...ISSUER_SECRETS.flatMap((place): ReferenceRow[] => [
      { ...SECRET, ...place, from: `${GROUP}/Issuer` },
      { ...SECRET, ...place, from: `${GROUP}/ClusterIssuer`, defaultNamespace: 'any', ifAbsent: 'ignored' },
    ]),
    { ...INJECTED, nameAt: `${GROUP}/inject-ca-from`, to: `${GROUP}/Certificate` },
    { ...INJECTED, nameAt: `${GROUP}/inject-ca-from-secret`, to: 'Secret' },
  ],
  outputs: [
    {
      from: '*/Certificate',
      makes: 'Secret',
      nameAt: 'spec.secretName',
      keys: ({ root, group }) =>
        group !== GROUP || root.at('spec', 'keystores') || root.at('spec', 'additionalOutputFormats')
          ? undefined
          : ['tls.crt', 'tls.key', 'ca.crt'],
      owns: ({ group }) => group === GROUP,
    },
    { from: '*/Bundle', makes: 'ConfigMap Secret', nameAt: 'metadata.name' },
    {
      from: `${INGRESS} gateway.networking.k8s.io/Gateway`,
      makes: 'Secret',
      nameAt: 'spec.tls[].secretName spec.listeners[].tls.certificateRefs[].name',
      when: (ingress) => ASKS_FOR_CERTIFICATE.some((name) => ingress.annotation(name)),
    },
  ],
};
