// What the Kubeproof view shows of a checked cluster.
import type { Finding } from '../../engine/finding';
import { kubectlCommand } from '../../engine/kubectl-command';
import { certificatePlacesOf } from '../../kubernetes/tls/certificate-places';
import { identityOf, nameInCluster } from '../../kubernetes/cluster/live-paths';
import { clusterSnapshot, parseLiveObject } from '../../kubernetes/cluster/questions';
import { isAmong, type Certificate } from '../../pki/certificate';
import { dayOf, daysLeft, validityOf } from '../../pki/dates';
import { certificatesIn } from '../../pki/value';
import type { Database } from '../../project/database';
import { clock, CLUSTER_FOLDER } from '../../project/files';
import { baseName } from '../../project/paths';
import { settingsFor, SEVERITIES } from '../../project/settings';
import type { ClusterReport, ReportedCertificate, ReportedObject, Shell } from '../../protocol/cluster';
import { groupBy } from '../../util/grouping';
import { fileRange } from '../../text/source';
import type { Node } from '../../text/tree';
import type { Session } from '../session';

const MAX_CERTIFICATES = 300;
const ABOUT_THE_SERVER = ['cluster/handshake', 'cluster/server-certificate'];

interface CertificateInObject {
  readonly certificate: Certificate;
  readonly node: Node;
}

export function clusterReport(session: Session, context: string, shell: Shell): ClusterReport {
  const { workspace } = session;
  const { cluster, objects } = workspace.db.read(clusterSnapshot);
  const findings = workspace.allFindings();
  const isOfCluster = ({ file, rule }: Finding) => identityOf(file) !== undefined || ABOUT_THE_SERVER.includes(rule);
  const restsOnCluster = ({ rule, related }: Finding) =>
    rule.startsWith('cluster/') || related.some(({ file }) => identityOf(file));
  const held = [...objects.keys()]
    .flatMap((path) => certificatesOf(workspace.db, path))
    .sort((a, b) => a.certificate.notAfter - b.certificate.notAfter);
  const gaps = [...workspace.notChecked()].filter(
    ([reason, files]) => files.includes(CLUSTER_FOLDER) || reason.startsWith('dry run'),
  );
  return {
    context,
    version: cluster?.version,
    objectsRead: objects.size,
    objects: byObject(session, findings.filter(isOfCluster), shell),
    certificates: held.slice(0, MAX_CERTIFICATES).map((each) => describeCertificate(session, each)),
    moreCertificates: Math.max(0, held.length - MAX_CERTIFICATES),
    fileFindings: findings.filter((finding) => !isOfCluster(finding) && restsOnCluster(finding)).length,
    notChecked: gaps.map(([reason]) => reason),
  };
}

function byObject({ workspace, places }: Session, findings: readonly Finding[], shell: Shell): ReportedObject[] {
  const worstFirst = findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  return [...groupBy(worstFirst, ({ file }) => file)].map(([file, own]) => {
    const { kind = 'kubeconfig', namespace, name = baseName(file) } = identityOf(file) ?? {};
    const reported = own.map((finding) => {
      const { rule, severity, message } = finding;
      const command = kubectlCommand(workspace.db, finding, findings, shell);
      const fix = command === undefined ? undefined : { title: finding.fixes[0]!.title, command };
      return { ...places.location(finding), rule, severity, message, fix };
    });
    return { kind, name: namespace ? `${namespace}/${name}` : name, findings: reported };
  });
}

/** An object's webhooks mostly repeat one bundle, which is listed once. */
function certificatesOf(db: Database, path: string): CertificateInObject[] {
  const resource = parseLiveObject(db, path);
  const held: CertificateInObject[] = [];
  for (const place of resource ? certificatePlacesOf(resource) : []) {
    const seen = held.map(({ certificate }) => certificate);
    for (const certificate of certificatesIn(place))
      if (!isAmong(seen, certificate)) held.push({ certificate, node: place.node });
  }
  return held;
}

function describeCertificate(
  { workspace: { db }, places }: Session,
  { certificate, node }: CertificateInObject,
): ReportedCertificate {
  const now = db.read(clock);
  const { file } = node.source;
  return {
    ...places.location(fileRange(node.key)),
    subject: certificate.commonName || certificate.subject || '(no name)',
    holder: `${nameInCluster(file)}, ${node.name}`,
    daysLeft: daysLeft(certificate, now),
    endsOn: dayOf(certificate.notAfter),
    validity: validityOf(certificate, now, settingsFor(db, file).expiryWarningDays),
  };
}
