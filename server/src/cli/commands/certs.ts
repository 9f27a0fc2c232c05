import { listCertificates, type Listed } from '../../assist/certificates/listing';
import { discoverFiles } from '../../host/files/discovery';
import { clusterSnapshot } from '../../kubernetes/cluster/questions';
import { fingerprintOf } from '../../pki/certificate';
import { dayOf, daysLeft, validityOf } from '../../pki/dates';
import { namesOf } from '../../pki/hostnames';
import { isPemName } from '../../project/documents';
import { fileContent } from '../../project/files';
import { settingsFor } from '../../project/settings';
import { counted, printable } from '../../text/wording';
import { readCluster, READING_FLAGS } from '../flags/cluster';
import { TEXT_OR_JSON, type Arguments, type Command } from '../command';
import { printJson, printLines } from '../output/print';
import { Places } from '../formats/places';
import { nowFrom, SETTINGS_FLAGS } from '../flags/settings';
import { openTargets, orCurrentFolder, type Targets } from '../workspace/targets';

type Described = ReturnType<typeof describe>;

export const certsCommand: Command = {
  name: 'certs',
  operands: '[PATH... | -]',
  summary: 'List the certificates in files or a cluster, with their issuers, users and days left.',
  flags: {
    format: TEXT_OR_JSON,
    now: SETTINGS_FLAGS.now!,
    cluster: { help: 'List those of a live cluster; it is only read' },
    ...READING_FLAGS,
  },
  async run(args) {
    const isJson = args.wantsJson();
    args.refuseWithout('cluster', Object.keys(READING_FLAGS));
    const now = nowFrom(args);
    const targets = openTargets(args.has('cluster') ? args.operands : orCurrentFolder(args.operands), { now });
    const { listed, notListed } = await gather(args, targets);
    const places = new Places(targets);
    const certificates = listed.map((entry) => describe(entry, places, now));
    if (isJson) await printJson({ certificates, notListed });
    else
      await printLines([...table(certificates), tally(certificates), ...notListed.map((why) => `Not listed: ${why}`)]);
    return 0;
  },
};

async function gather(args: Arguments, { workspace, disk, folders, includes, nameOf }: Targets) {
  const { db } = workspace;
  for (const folder of folders)
    for (const file of discoverFiles(disk, folder, folder, true, isPemName)) workspace.add(file);
  const files = [...workspace.files].filter(includes);
  if (args.has('cluster')) await readCluster(args, workspace, () => listCertificates(db, []));
  const unread = files.flatMap((file) => {
    const content = db.get(fileContent, file);
    return typeof content === 'object' ? `${nameOf(file)}: ${content.reason}` : [];
  });
  return { listed: listCertificates(db, files), notListed: [...unread, ...db.read(clusterSnapshot).notChecked] };
}

function describe({ certificate, places: found, users }: Listed, places: Places, now: number) {
  const { db } = places.targets.workspace;
  const ranges = [...found.values()];
  return {
    subject: certificate.subject,
    issuer: certificate.issuer,
    isCa: certificate.isCa === true,
    names: [...namesOf(certificate, 'dns'), ...namesOf(certificate, 'ip')],
    notBefore: new Date(certificate.notBefore).toISOString(),
    notAfter: new Date(certificate.notAfter).toISOString(),
    daysLeft: daysLeft(certificate, now),
    validity: validityOf(certificate, now, settingsFor(db, ranges[0]!.file).expiryWarningDays),
    fingerprint: fingerprintOf(certificate),
    places: ranges.map((range) => places.placeOf(range).replace(/(:\d+):\d+$/, '$1')),
    users: [...users],
  };
}

/** Further places and users each take a line below the first. */
function table(certificates: readonly Described[]): string[] {
  if (certificates.length === 0) return [];
  const brief = (name: string) => /(?:^|, )CN=([^,]+)/.exec(name)?.[1] ?? name;
  const rows = certificates.flatMap(({ daysLeft: days, notAfter, subject, issuer, places, users }) =>
    Array.from({ length: Math.max(places.length, users.length) }, (_, index) => [
      ...(index === 0 ? [String(days), dayOf(Date.parse(notAfter)), brief(subject), brief(issuer)] : ['', '', '', '']),
      places[index] ?? '',
      users[index] ?? '',
    ]),
  );
  const cells = [['DAYS', 'EXPIRES', 'SUBJECT', 'ISSUER', 'PLACE', 'USED BY'], ...rows].map((row) =>
    row.map(printable),
  );
  const widths = cells[0]!.map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]!.length), 0));
  const padded = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column]!)));
  return padded.map((row) => row.join('  ').trimEnd());
}

function tally(certificates: readonly Described[]): string {
  const counts = (['expired', 'expiring'] as const).flatMap((state) => {
    const { length } = certificates.filter(({ validity }) => validity === state);
    return length > 0 ? `${length} ${state}` : [];
  });
  return `${[counted(certificates.length, 'certificate'), ...counts].join(', ')}.`;
}
