import { CustomSchema } from '../../kubernetes/custom/schema';
import { CERT_MANAGER } from '../../kubernetes/tls/cert-manager';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { listed } from '../../text/wording';
import { type ReportFn, resourceRule, safeFix } from '../rule';
import { fieldsNamed, lacks } from '../shared/fields';

const TYPES = ['acme', 'ca', 'selfSigned', 'vault', 'venafi'];
const REQUIRED = new Map([
  ['acme', ['server', 'privateKeySecretRef']],
  ['ca', ['secretName']],
  ['vault', ['server', 'path', 'auth']],
]);

export const issuer = resourceRule({
  id: 'cert-manager/issuer',
  severity: 'error',
  summary: 'An Issuer or ClusterIssuer has no type, has two, or lacks a setting that its type needs.',
  why: "cert-manager's webhook refuses it. `selfSigned:` with nothing after it is no type; it must be `selfSigned: {}`.",
  prevents: ['at least one issuer must be configured', 'may not specify more than one issuer type'],
  fixes: 'safe',
  kinds: ['Issuer', 'ClusterIssuer'],
  example: {
    files: {
      'issuer.yaml': `
        apiVersion: cert-manager.io/v1
        kind: ClusterIssuer
        metadata:
          name: internal
        spec:
          «selfSigned»:`,
    },
  },
  check({ resource, schema, report }) {
    const hasCrd = schema instanceof CustomSchema;
    const spec = resource.root.get('spec');
    if (resource.apiVersion !== `${CERT_MANAGER}/v1` || spec?.kind !== 'map') return;
    const [type, ...others] = fieldsNamed(spec, TYPES);
    if (!type) return reportNoType(spec, report);
    for (const { key, name } of others)
      report(key, `An issuer may not specify more than one issuer type, but this has ${type.name} and ${name}.`);
    // With the CRD in view, the schema rules ask for these.
    const missing =
      hasCrd || type.kind !== 'map' ? [] : (REQUIRED.get(type.name) ?? []).filter((name) => lacks(type, name));
    if (missing.length > 0) report(type, `Required value: "${type.name}" lacks ${listed(missing)}.`);
  },
});

function reportNoType(spec: Node, report: ReportFn): void {
  // Any other field is a misspelt type, or one of a newer release.
  if (spec.fields.some(({ name }) => !TYPES.includes(name))) return;
  const [empty] = spec.fields;
  const fault = empty
    ? `"${empty.name}" has no value and counts as absent`
    : `The spec has none of ${listed(TYPES, 'or')}`;
  report(empty?.key ?? spec, `${fault} ("at least one issuer must be configured").`, {
    fix: empty?.name === 'selfSigned' ? safeFix('Write "selfSigned: {}"', replaceValue(empty, {})) : undefined,
  });
}
