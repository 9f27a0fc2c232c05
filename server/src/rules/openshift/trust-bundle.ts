import { isCertificate, parseCertificate, type Certificate } from '../../pki/certificate';
import { dayOf } from '../../pki/dates';
import { isKeyLabel } from '../../pki/pem';
import { repairOf } from '../../pki/repair';
import { checkSignature, isSelfIssued, isSignedBy } from '../../pki/signature';
import { Pem, pemIn } from '../../pki/value';
import { clock } from '../../project/files';
import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { counted } from '../../text/wording';
import { isLeftOut } from '../shared/blanks';
import { type Fix, type ReportFn, safeFix } from '../rule';
import { given } from '../shared/fields';
import { installConfigRule } from './install-config';

export const trustBundle = installConfigRule({
  id: 'openshift/trust-bundle',
  severity: 'error',
  summary:
    "`additionalTrustBundle` is not a bundle of certificates, or holds a server's certificate where its CA belongs.",
  why:
    'The installer refuses anything but certificates, even a blank line after the last. A server certificate passes with a warning (old installers ' +
    'dropped it), and the nodes then fail to pull images. Equal issuer and subject do not make a certificate self-signed: ' +
    'Kubeproof verifies the signature.',
  prevents: [
    'invalid block',
    'from additionalTrustBundle is x509 v1',
    'certificate signed by unknown authority',
    'certificate relies on legacy Common Name field',
  ],
  fixes: 'safe',
  example: {
    certificates: {
      ca: { subject: 'CN=Lab CA', ca: true },
      registry: { subject: 'CN=registry.example.com', issuer: 'ca', san: ['registry.example.com'] },
    },
    files: {
      'install-config.yaml': `
        apiVersion: v1
        baseDomain: example.com
        «additionalTrustBundle»: |
          <<pem registry.crt>>`,
    },
  },
  check(root, { db, report }) {
    const node = given(root, 'additionalTrustBundle');
    const pem = node && pemIn({ node, encoding: 'pem' });
    if (!node || !pem || reportMalformed(node, pem, report)) return;
    const { certificates, damagedCount } = pem;
    const warn = (message: string, fix?: Fix) => report(node.key, message, { severity: 'warning', fix });
    if (damagedCount > 0) {
      const blocks = counted(damagedCount, 'damaged or indented PEM block');
      const fix = rewriteFix(node, pem, repairOf(pem.text, 'pem')?.pem);
      warn(`additionalTrustBundle holds ${blocks}, which the installer skips in silence.`, fix);
    }
    const authorities = certificates.filter(({ isCa, isUnderstood }) => isCa || !isUnderstood);
    for (const certificate of certificates) {
      if (!authorities.includes(certificate) && !authorities.some((authority) => isSignedBy(certificate, authority)))
        warn(`additionalTrustBundle holds ${certificate.label}, ${whyNoAuthority(certificate)}.`);
    }
    const last = certificates.toSorted((a, b) => b.notAfter - a.notAfter)[0];
    if (!last || last.notAfter >= db.read(clock)) return;
    const end = `the last (${last.label}) on ${dayOf(last.notAfter)}`;
    warn(`Every certificate in additionalTrustBundle has expired, ${end}.`);
  },
});

function reportMalformed(node: Node, pem: Pem, report: ReportFn): boolean {
  const fault = faultOf(pem);
  if (fault === undefined) return false;
  const end = pem.blocks.at(-1)?.end;
  const endsBlank = end !== undefined && pem.text.slice(end).trim() === '';
  const fix = rewriteFix(node, pem, endsBlank ? `${pem.text.slice(0, end)}\n` : repairOf(pem.text, 'pem')?.pem);
  report(node.key, `additionalTrustBundle ${fault}.`, {
    uncertain: !fix && pem.certificates.length === 0 && isLeftOut(pem.text),
    fix,
  });
  return true;
}

function rewriteFix(node: Node, { text }: Pem, repaired: string | undefined): Fix | undefined {
  const isMended = repaired !== undefined && !text.includes('PRIVATE KEY') && faultOf(new Pem(repaired)) === undefined;
  return isMended ? safeFix('Rewrite it as plain PEM', replaceValue(node, repaired)) : undefined;
}

function faultOf({ text, blocks }: Pem): string | undefined {
  const last = blocks.at(-1);
  const advice = text.includes('-----BEGIN')
    ? 'the BEGIN and END lines stand alone, with only base64 between them'
    : 'it takes the PEM text itself, in a "|" block';
  if (!last) return `holds no PEM certificate that Go can read (invalid block); ${advice}`;
  for (const [index, { label, bytes }] of blocks.entries()) {
    if (isKeyLabel(label)) return 'holds a private key; it takes only certificates';
    const parsed = parseCertificate(bytes);
    if (!isCertificate(parsed) && parsed.refusal)
      return `has something other than a certificate as its block ${index + 1} (${parsed.refusal})`;
  }
  const rest = text.slice(last.end).replace(/^[ \t]*\r?\n?/, '');
  return rest === ''
    ? undefined
    : `has ${rest.trim() === '' ? 'a blank line' : 'text'} after its last certificate (invalid block)`;
}

function whyNoAuthority(certificate: Certificate): string {
  const what =
    certificate.version === 1 ? 'an X.509 v1 certificate, which cannot say that it is a CA' : 'which is not a CA';
  if (!isSelfIssued(certificate))
    return `${what}; put in the CA that issued it, ${certificate.issuerLabel} (certificate signed by unknown authority)`;
  if (checkSignature(certificate, certificate) === 'bad') {
    return `${what}. It only looks self-signed: another key of the same name signed it, so put in that CA (certificate signed by unknown authority)`;
  }
  const names = certificate.altNames?.length
    ? ''
    : " It has no SAN either, so Go refuses it as a server's certificate even when it is trusted.";
  return `${what}.${names} The installer warns of it, and old ones drop it`;
}
