import { fromNow } from '../../pki/dates';
import { Pem } from '../../pki/value';
import { clock, textOf } from '../../project/files';
import { folderOf, joinPath } from '../../project/paths';
import { installConfigRule } from './install-config';
import { isObject, parseJson, valueAt } from './json';

const STATE_FILE = '.openshift_install_state.json';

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
    const state = parseJson(textOf(db, joinPath(folderOf(file), STATE_FILE)) ?? '');
    // The installer reads the file only under this name; a copy beside a finished run is a keepsake.
    if (!isObject(state) || !file.endsWith('/install-config.yaml')) return;
    const now = db.read(clock);
    const expired = Object.values(state)
      .map((asset) => valueAt(asset, 'CertRaw'))
      .flatMap((raw) => (typeof raw === 'string' ? new Pem(Buffer.from(raw, 'base64').toString('latin1')).certificates : []))
      .find(({ notAfter }) => notAfter < now);
    if (!expired) return;
    report(root, `The hidden ${STATE_FILE} in this directory holds ${expired.label}, which expired ${fromNow(expired.notAfter, now)}; `
      + 'a new run here would reuse it. Start in an empty directory.');
  },
});
