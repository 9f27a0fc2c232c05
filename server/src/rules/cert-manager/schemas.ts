// The outline of cert-manager.io/v1, for repositories that do not hold its CRDs.
import { onFirstUse } from '../../libraries';
import { all, BOOLEAN, INT32, listOf, MAPPING, object, openObject, STRING, STRINGS } from '../../schema/compact';
import type { Schema } from '../../schema/schema';

export const certificateSchema = onFirstUse(() =>
  withSpec(
    object(
      all(STRING, 'commonName literalSubject duration renewBefore secretName signatureAlgorithm'),
      all(STRINGS, 'dnsNames ipAddresses uris emailAddresses usages'),
      all(BOOLEAN, 'isCA encodeUsagesInRequest'),
      all(INT32, 'renewBeforePercentage revisionHistoryLimit'),
      all(MAPPING, 'keystores nameConstraints renewal'),
      all(listOf(MAPPING), 'otherNames additionalOutputFormats'),
      {
        subject: object(
          all(STRINGS, 'organizations countries organizationalUnits localities provinces streetAddresses postalCodes'),
          { serialNumber: STRING },
        ),
        secretTemplate: object(all(MAPPING, 'annotations labels')),
        issuerRef: object(all(STRING, 'name kind group')),
        privateKey: object(all(STRING, 'rotationPolicy encoding algorithm'), { size: INT32 }),
      },
    ),
  ),
);

export const issuerSchema = onFirstUse(() => {
  const providers = all(MAPPING, 'akamai cloudDNS cloudflare route53 azureDNS digitalocean acmeDNS rfc2136 webhook');
  const dns01 = object(providers, { cnameStrategy: STRING, nameservers: STRINGS });
  const selector = object(all(STRINGS, 'dnsNames dnsZones'), { matchLabels: MAPPING });
  const solver = object({ dns01, http01: MAPPING, selector, waitInsteadOfSelfCheck: STRING });
  return withSpec(
    object(all(MAPPING, 'ca vault selfSigned venafi'), {
      acme: object(
        all(STRING, 'email server preferredChain caBundle profile renewalInformationSource'),
        all(BOOLEAN, 'skipTLSVerify disableAccountKeyGeneration enableDurationFeature'),
        all(MAPPING, 'externalAccountBinding privateKeySecretRef'),
        { solvers: listOf(solver) },
      ),
    }),
  );
});

const withSpec = (spec: Schema) => openObject({ spec });
