import { fingerprintOf, type Certificate } from '../../pki/certificate';
import { fromNow, validityOf } from '../../pki/dates';
import { keyTypeOf } from '../../pki/keys';
import { isSelfIssued } from '../../pki/signature';
import { clock } from '../../project/files';
import { fileRange } from '../../text/source';
import { escapeMarkdown } from '../../text/wording';
import type { Cursor, Hover } from '../assistant';
import { certificatesAt, nodeUnder } from './find';

/** An editor cuts a hover off at 100,000 characters. */
const MAX_SHOWN = 100;

export function hover(cursor: Cursor): Hover | undefined {
  const node = nodeUnder(cursor);
  const certificates = node ? certificatesAt(node) : [];
  if (!node || certificates.length === 0) return undefined;
  const now = cursor.db.read(clock);
  const position = (index: number) => (certificates.length > 1 ? ` ${index + 1} of ${certificates.length}` : '');
  const parts = certificates
    .slice(0, MAX_SHOWN)
    .map((certificate, index) => describe(certificate, position(index), now));
  if (certificates.length > MAX_SHOWN) parts.push(`And ${certificates.length - MAX_SHOWN} more.`);
  const isOnKey = cursor.offset < fileRange(node).start;
  return { at: fileRange(isOnKey ? node.key : node), markdown: parts.join('\n\n') };
}

function describe(certificate: Certificate, position: string, now: number): string {
  const { subject, issuer, altNames = [], notBefore, notAfter, details, isCa, publicKey } = certificate;
  const names = altNames.filter(({ type }) => type !== 'other').map(({ text }) => text);
  const rows = {
    Subject: subject,
    Issuer: isSelfIssued(certificate) ? `${issuer} (itself)` : issuer,
    SANs: names.join(', ') || 'none',
    Valid: `${minuteOf(notBefore)} to ${minuteOf(notAfter)} UTC (${timeLeft(certificate, now)})`,
    Key: keyTypeOf(publicKey),
    Usage: details.usages?.join(', '),
    'SHA-256': fingerprintOf(certificate),
  };
  const lines = Object.entries(rows).flatMap(([name, value]) =>
    value === undefined ? [] : [`- ${name}: ${escapeMarkdown(value)}`],
  );
  return [`**${isCa ? 'CA certificate' : 'Certificate'}${position}**`, ...lines].join('\n');
}

/** Such as `expires in 12 days`. */
export function timeLeft(certificate: Certificate, now: number): string {
  const validity = validityOf(certificate, now);
  if (validity === 'not-yet-valid') return `becomes valid ${fromNow(certificate.notBefore, now)}`;
  return `${validity === 'expired' ? 'expired' : 'expires'} ${fromNow(certificate.notAfter, now)}`;
}

function minuteOf(time: number): string {
  return new Date(time).toISOString().slice(0, 16).replace('T', ' ');
}
