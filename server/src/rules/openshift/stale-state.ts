import { fromNow } from '../../pki/dates';
import { clock } from '../../project/files';
import { folderOf } from '../../project/paths';
import { installConfigRule } from './install-config';
import { STATE_FILE, stateCertificatesIn } from './install-directory';

export const staleState = installConfigRule({
  id: 'openshift/stale-state',
  severity: 'warning',
  summary: 'install-config.yaml lies in a directory whose hidden state holds expired certificates of an earlier run.',
  why: `\`rm *\` leaves \`${STATE_FILE}\` behind, and the next run takes the old certificates from it. Start in an empty directory.`,
  prevents: ['certificate has expired or is not yet valid'],
  example: {
    certificates: { signer: { subject: 'OU=openshift,CN=kubelet-signer', ca: true, fromDay: -3, toDay: -2 } },
    files: {
      [STATE_FILE]: '{"*tls.KubeletCSRSignerCertKey": {"CertRaw": "<<b64 signer.crt>>"}}',
      'install-config.yaml': `
        «apiVersion»: v1
        baseDomain: example.com`,
    },
  },
  check(root, { db, file, report }) {
    // The installer reads the file only under this name; a copy beside a finished run is only a record.
    if (!file.endsWith('/install-config.yaml')) return;
    const certificates = db.get(stateCertificatesIn, folderOf(file)).flatMap((asset) => asset.certificates);
    if (certificates.length === 0) return;
    const now = db.read(clock);
    const expired = certificates.find(({ notAfter }) => notAfter < now);
    if (!expired) return;
    const fault = `The hidden ${STATE_FILE} in this directory holds ${expired.label}, which expired ${fromNow(expired.notAfter, now)}`;
    report(root, `${fault}; a new run here would reuse it. Start in an empty directory.`);
  },
});
