import { CustomSchema } from '../../kubernetes/custom/schema';
import { CERT_MANAGER, isToBeReplaced } from '../../kubernetes/tls/cert-manager';
import { KEY_USAGES } from '../../kubernetes/tls/key-usages';
import type { Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import { type ReportFn, resourceRule } from '../rule';
import { lacks } from '../shared/fields';
import { choice, domainName, formOf, ipAddress, reportForm, type FormTable } from '../shared/value-forms';
import { certificateExample } from './examples';
import { checkLifetime } from './lifetime';
import { oldFieldsOf } from './migration';

const NAMES = ['commonName', 'literalSubject', 'dnsNames', 'ipAddresses', 'uris', 'emailAddresses', 'otherNames'];
const LONGEST_COMMON_NAME = 64;

const FORMS: FormTable = {
  secretName: domainName,
  'ipAddresses[]': ipAddress(),
  'emailAddresses[]': formOf('a bare email address', /^[^\s@<>]+@[^\s@<>]+$/),
};

/** What the CRD checks too. */
const CHOICES: FormTable = {
  'privateKey.algorithm': choice('RSA', 'ECDSA', 'Ed25519'),
  'privateKey.encoding': choice('PKCS1', 'PKCS8'),
  'privateKey.rotationPolicy': choice('Never', 'Always'),
  'usages[]': choice(...KEY_USAGES),
};

export const certificate = resourceRule({
  id: 'cert-manager/certificate',
  severity: 'error',
  summary: 'A Certificate has no name to certify, or a lifetime, key or name that cert-manager refuses.',
  why:
    "The CRD accepts most of these, and cert-manager's webhook then refuses the object. Durations know no days; " +
    '`duration` is at least 1h and defaults to 2160h, and `renewBefore` is at least 5m and less than that.',
  prevents: [
    'at least one of commonName',
    'unknown unit "d" in duration',
    'certificate duration must be greater than',
    'must be greater than renewBefore',
    'Too long',
  ],
  fixes: 'unsafe',
  kinds: ['Certificate'],
  example: certificateExample(`
    spec:
      secretName: shop-tls
      duration: «90d»
      dnsNames: [shop.example.com]
      issuerRef: {name: internal}`),
  check({ resource, schema, report }) {
    const hasCrd = schema instanceof CustomSchema;
    const spec = resource.root.get('spec');
    if (resource.apiVersion !== `${CERT_MANAGER}/v1` || spec?.kind !== 'map') return;
    const [duration, renewBefore] = [spec.get('duration'), spec.get('renewBefore')];
    checkLifetime({ duration, renewBefore, percentage: spec.get('renewBeforePercentage') }, report);
    checkNames(spec, report);
    checkKeySize(spec.get('privateKey'), report);
    for (const [path, form] of Object.entries(hasCrd ? FORMS : { ...FORMS, ...CHOICES })) {
      for (const node of spec.select(path))
        if (node.text !== '' && !isToBeReplaced(node.text)) reportForm(node, form, report);
    }
    if (hasCrd) return;
    const issuer = spec.get('issuerRef');
    const missing = ['secretName', 'issuerRef'].filter((name) => lacks(spec, name));
    if (issuer?.kind === 'map' && lacks(issuer, 'name')) missing.push('issuerRef.name');
    if (missing.length > 0) report(spec, `Required value: this Certificate lacks ${listed(missing)}.`);
  },
});

function checkNames(spec: Node, report: ReportFn): void {
  if (NAMES.every((name) => lacks(spec, name)) && !oldFieldsOf(spec).some(({ name }) => name.endsWith('SANs'))) {
    report(spec, `This Certificate certifies nothing: at least one of ${listed(NAMES, 'or')} must be set.`);
  }
  const commonName = spec.get('commonName');
  const length = Buffer.byteLength(commonName?.string ?? '');
  if (commonName && length > LONGEST_COMMON_NAME && !isToBeReplaced(commonName.text)) {
    const fault = `Too long: commonName has ${length} bytes and may have ${LONGEST_COMMON_NAME}`;
    report(commonName, `${fault}. Leave it out and list the name in dnsNames.`);
  }
  if (commonName?.string && spec.get('literalSubject')?.string)
    report(commonName.key, 'Beside a literalSubject, no commonName may be provided.');
}

function checkKeySize(key: Node | undefined, report: ReportFn): void {
  const size = key?.get('size');
  const bits = size?.number;
  if (!size || !bits) return;
  const algorithm = key?.get('algorithm')?.text || 'RSA';
  if (algorithm === 'RSA' && (bits < 2048 || bits > 8192)) {
    const aside = key?.get('algorithm') ? '' : ', which is the default algorithm,';
    report(size, `The size of an RSA key${aside} must be between 2048 and 8192, not ${show(size)}.`);
  }
  if (algorithm === 'ECDSA' && ![256, 384, 521].includes(bits)) {
    report(size, `Unsupported value: the size of an ECDSA key is 256, 384 or 521, not ${show(size)}.`);
  }
}
