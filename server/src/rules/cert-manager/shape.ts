import { CERT_MANAGER } from '../../kubernetes/tls/cert-manager';
import type { Resource } from '../../kubernetes/resource';
import { catalogKind } from '../../schema/catalog';
import { CatalogSchema, catalogSchemaOf } from '../../schema/catalog-schema';
import { openObject } from '../../schema/compact';
import { fieldSchema } from '../../schema/schema';
import { nameOf, sitesOf } from '../../schema/walk';
import type { Field } from '../../text/tree';
import { quote } from '../../text/wording';
import { resourceRule, unsafeFix } from '../rule';
import { strayFields } from '../schema/stray-fields';
import { remedy } from '../schema/unknown-field';
import { reportWrongTypes } from '../schema/wrong-type';
import { certificateExample } from './examples';
import { fieldsWithoutSuccessor, MOVED_FIELDS, moveOldFields, oldFieldsOf } from './migration';

export const shape = resourceRule({
  id: 'cert-manager/shape',
  severity: 'error',
  summary:
    'A Certificate or issuer in v1 has a field of an older version, a misspelt field, or a value of the wrong type.',
  why: '`kubectl apply` refuses the object; laxer tools drop the field, and the certificate gets a default key or no name. This needs no CRD in view.',
  prevents: ['strict decoding error: unknown field "spec.keyAlgorithm"'],
  fixes: 'safe',
  kinds: ['Certificate', 'Issuer', 'ClusterIssuer'],
  example: certificateExample(`
    spec:
      secretName: shop-tls
      «keySize»: 4096
      dnsNames: [shop.example.com]
      issuerRef: {name: internal}`),
  check({ resource, schema, report }) {
    const { root, kind, apiVersion } = resource;
    if (apiVersion !== `${CERT_MANAGER}/v1`) return;
    const spec = root.get('spec');
    const old = kind === 'Certificate' ? oldFieldsOf(spec) : [];
    for (const field of old) {
      const place = MOVED_FIELDS.get(field.name)!.filter(Boolean).join('.');
      report(field.key, `Unknown field ${quote(field.name)}: in ${apiVersion} it is ${place}.`, {
        fix: unsafeFix('Move the old fields to their places in v1', moveOldFields(spec)),
      });
    }
    // With the CRD in view, the schema rules do the rest.
    if (schema && !(schema instanceof CatalogSchema)) return;
    const known = catalogSchemaOf(catalogKind(CERT_MANAGER, kind)!, 'v1')!;
    const sites = sitesOf(root, openObject({ spec: fieldSchema(known, 'spec')! }));
    reportWrongTypes(sites, report);
    for (const stray of strayFields({ sites }).filter(({ field }) => !old.includes(field))) {
      const note = noteOn(stray.field, resource);
      const [advice, fix] = note ? [` ${note}`] : (remedy(stray) ?? []);
      const fault = `Unknown field ${quote(stray.field.name)} in ${nameOf(stray.site)}.`;
      report(stray.field.key, `${fault}${advice ?? ' Only a newer cert-manager can have it.'}`, {
        fix,
        uncertain: advice === undefined || stray.field.isNull,
      });
    }
  },
});

function noteOn(field: Field, resource: Resource): string | undefined {
  if (fieldsWithoutSuccessor(resource).includes(field)) return "Challenges are set in the issuer's spec.acme.solvers.";
  if (field.parent?.name !== 'issuerRef') return undefined;
  if (field.name === 'namespace')
    return "An Issuer must be in the Certificate's own namespace, and a ClusterIssuer has none.";
  return field.name === 'apiVersion' || field.name === 'apiGroup' ? 'It takes "group", with no version.' : undefined;
}
