import { kubernetesDocuments } from '../../kubernetes/classify';
import { kubeconfigPlacesOf } from '../../kubernetes/tls/kubeconfigs';
import { namesakeWithOtherKey } from '../../pki/certificate';
import { dayOf } from '../../pki/dates';
import { certificatesIn } from '../../pki/value';
import type { Database } from '../../project/database';
import { entriesIn } from '../../project/folders';
import { baseName, folderOf, joinPath } from '../../project/paths';
import { fileRule, type RuleContext } from '../rule';
import { ignitionIn, stateCertificatesIn, type InstallerCertificates } from './install-directory';

const SIGNER = { subject: 'OU=openshift,CN=kube-apiserver-lb-signer', ca: true };
/** The signer of the address that users reach, and so the one in their error. */
const LOAD_BALANCER_SIGNER = 'kube-apiserver-lb-signer';

export const mixedRuns = fileRule({
  id: 'openshift/mixed-runs',
  severity: 'error',
  summary:
    "`auth/kubeconfig` or a node's Ignition file comes from another run of the installer than bootstrap.ign or the hidden state.",
  why:
    'Each run makes new signers under the same names, and keeps a kubeconfig that is already there. The cluster then presents a certificate that ' +
    'the old file cannot verify, although every name matches. Run the installer again in an empty directory.',
  prevents: [
    'crypto/rsa: verification error',
    'while trying to verify candidate authority certificate "kube-apiserver-lb-signer"',
  ],
  fileKinds: ['ignition', 'data'],
  example: {
    certificates: { old: { ...SIGNER, fromDay: -9 }, fresh: { ...SIGNER, fromDay: -1 } },
    files: {
      'bootstrap.ign':
        '{"storage":{"files":[{"path":"/opt/openshift/tls/kube-apiserver-lb-signer.crt","contents":{"source":"data:;base64,<<b64 fresh.crt>>"}}]}}',
      'auth/kubeconfig': `
        apiVersion: v1
        kind: Config
        clusters:
          - name: lab
            cluster:
              server: https://api.lab.example.com:6443
              «certificate-authority-data»: <<b64 old.crt>>`,
    },
  },
  check(context) {
    const { db, file } = context;
    if (file.endsWith('.ign')) {
      const { authorities } = db.get(ignitionIn, file);
      if (authorities) compareWithRun(authorities, folderOf(file), context);
    } else if (file.endsWith('/auth/kubeconfig')) {
      const places = kubernetesDocuments(db, file).flatMap(({ root }) => kubeconfigPlacesOf(root));
      for (const place of places.filter(({ holds }) => holds === 'bundle'))
        compareWithRun({ certificates: certificatesIn(place), at: place.node.key }, folderOf(folderOf(file)), context);
    }
  },
});

function compareWithRun(trusted: Omit<InstallerCertificates, 'name'>, folder: string, context: RuleContext): void {
  const clashes = certificatesOfRun(context.db, folder).flatMap((entry) =>
    entry.certificates.flatMap((theirs) => {
      const ours = namesakeWithOtherKey(trusted.certificates, theirs);
      return ours ? [{ entry, theirs, ours }] : [];
    }),
  );
  const clash = clashes.find(({ ours }) => ours.commonName === LOAD_BALANCER_SIGNER) ?? clashes[0];
  if (!clash) return;
  const { entry, ours, theirs } = clash;
  const other = baseName(entry.at.source.file);
  const age =
    ours.notBefore === theirs.notBefore
      ? ''
      : ` This file is the ${ours.notBefore < theirs.notBefore ? 'older' : 'newer'} (${dayOf(ours.notBefore)} against ${dayOf(theirs.notBefore)}).`;
  const fault = `its CA ${ours.label} has the same name but another key (certificate signed by unknown authority, verification error)`;
  context.report(trusted.at, `This file comes from another installer run than ${other}: ${fault}.${age}`, {
    related: [{ at: entry.at, message: `The CA in ${other}` }],
  });
}

/** A single-node installation calls the file `bootstrap-in-place-for-live-iso.ign`, and `create cluster` leaves only the state. */
function certificatesOfRun(db: Database, folder: string): InstallerCertificates[] {
  const names = entriesIn(db, folder)
    .map(({ name }) => name)
    .filter((name) => /^bootstrap(-in-place-for-live-iso)?\.ign$/.test(name));
  return names.length === 0
    ? db.get(stateCertificatesIn, folder)
    : names.flatMap((name) => db.get(ignitionIn, joinPath(folder, name)).files);
}
