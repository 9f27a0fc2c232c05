import { fromNow } from '../../pki/dates';
import { clock } from '../../project/files';
import { counted, quote } from '../../text/wording';
import { fileRule } from '../rule';
import { ignitionIn } from './install-directory';

export const expiredIgnition = fileRule({
  id: 'openshift/expired-ignition',
  severity: 'warning',
  summary: 'The certificates inside bootstrap.ign have run out.',
  why:
    'Several last only 24 hours, and a bootstrap machine that starts later never becomes ready. The installer reuses them from the hidden ' +
    '`.openshift_install_state.json`, so run it again in an empty directory. For a cluster that is already installed the file is of no more use.',
  prevents: ['certificate has expired or is not yet valid', 'Bootstrap Ignition-Config Certificate'],
  fileKinds: ['ignition'],
  example: {
    certificates: { signer: { subject: 'OU=openshift,CN=kubelet-signer', ca: true, fromDay: -3, toDay: -2 } },
    files: {
      'bootstrap.ign':
        '{"storage":{"files":[{"path":"«/opt/openshift/tls/kubelet-signer.crt»","contents":{"source":"data:text/plain;base64,<<b64 signer.crt>>"}}]}}',
    },
  },
  check({ db, file, report }) {
    const { files } = db.get(ignitionIn, file);
    if (files.length === 0) return;
    const now = db.read(clock);
    const expired = files.flatMap((entry) => {
      const end = Math.min(...entry.certificates.map(({ notAfter }) => notAfter));
      return end < now ? [{ ...entry, end }] : [];
    });
    const [first, ...others] = expired;
    if (!first) return;
    const more = others.length === 0 ? '' : `, as did ${counted(others.length, 'more certificate file')}`;
    const outcome =
      'no cluster can be installed from this file (certificate has expired). Run the installer again in an empty directory';
    report(first.at, `${quote(first.name)} expired ${fromNow(first.end, now)}${more}, so ${outcome}.`, {
      related: others.map(({ at }) => ({ at, message: 'Also expired' })),
    });
  },
});
