import type { ServerCertificates } from '../../kubernetes/cluster/snapshot';
import { dayOf, livesAboutADay, validityOf } from '../../pki/dates';
import type { Database } from '../../project/database';
import { clock } from '../../project/files';
import { settingsFor } from '../../project/settings';
import { engineRule, type ReportFn } from '../rule';

export const serverCertificate = engineRule({
  id: 'cluster/server-certificate',
  severity: 'error',
  summary: "The API server's own certificate or its CA expires soon, or will have expired by the date of `--now`.",
  why: `No API object holds this certificate, so only the handshake shows it. Renew it on each control plane node, as with
\`kubeadm certs renew apiserver\`, and restart the API server. Behind a load balancer, only the node that answered is seen.`,
  prevents: ['certificate has expired or is not yet valid'],
  example: { files: {} },
});

export function checkServerCertificates(db: Database, { at, path }: ServerCertificates, report: ReportFn): void {
  for (const [index, certificate] of path.entries()) {
    const validity = validityOf(certificate, db.read(clock), settingsFor(db, at.source.file).expiryWarningDays);
    if (validity !== 'expired' && validity !== 'expiring') continue;
    const subject = `The API server's ${index === 0 ? 'certificate' : 'CA'} ${certificate.label}`;
    const day = dayOf(certificate.notAfter);
    if (validity === 'expired')
      report(at, `${subject} expired on ${day} ("certificate has expired or is not yet valid").`);
    else
      report(at, `${subject} expires soon, on ${day}.`, { severity: livesAboutADay(certificate) ? 'info' : 'warning' });
  }
}
