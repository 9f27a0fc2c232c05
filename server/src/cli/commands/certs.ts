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
import { READING_FLAGS, withClusterOf } from '../flags/cluster';
import { UsageError, type Arguments, type Command } from '../command';
import { print } from '../output/print';
import { CheckResult } from '../formats/result';
import { nowFrom, SETTINGS_FLAGS } from '../flags/settings';
import { openTargets, type Targets } from '../workspace/targets';

export const certsCommand: Command = {
  name: 'certs',
  operands: '[PATH... | -]',
  summary: 'List the certificates in files or a cluster, with their issuers, users and days left.',
  flags: {
    format: { value: 'NAME', help: 'text, json' },
    now: SETTINGS_FLAGS.now!,
    cluster: { help: 'List those of a live cluster; it is only read' },
    ...READING_FLAGS,
  },
  async run(args) {
    const format = args.choice('format', ['text', 'json']);
    const stray = Object.keys(READING_FLAGS).find((flag) => args.has(flag) && !args.has('cluster'));
    if (stray) throw new UsageError(`--${stray} needs --cluster`);
    const now = nowFrom(args);
    const targets = openTargets(args.operands.length > 0 || args.has('cluster') ? args.operands : ['.'], { now });
    const { listed, notListed } = await gather(args, targets);
    const result = new CheckResult(targets, []);
    const certificates = listed.map((entry) => describe(entry, targets, result, now));
    const notes = notListed.map((reason) => `Not listed: ${printable(reason)}\n`).join('');
    await print(format === 'json' ? `${JSON.stringify({ certificates, notListed })}\n` : table(certificates) + notes);
    return 0;
  },
};

async function gather(args: Arguments, { workspace, disk, folders, includes, nameOf }: Targets) {
  const { db } = workspace;
  for (const folder of folders)
    for (const file of discoverFiles(disk, folder, folder, true, isPemName)) workspace.add(file);
  const files = [...workspace.files].filter(includes);
  if (args.has('cluster')) {
    await withClusterOf(args, (host, options) =>
      host.checkCluster(workspace, { ...options, checkAll: () => void listCertificates(db, []) }),
    );
  }
  const { failedHandshake, notChecked } = db.read(clusterSnapshot);
  if (failedHandshake) throw new UsageError(failedHandshake.message);
  const unread = files.flatMap((file) => {
    const content = db.get(fileContent, file);
    return typeof content === 'object' ? `${nameOf(file)}: ${content.reason}` : [];
  });
  return { listed: listCertificates(db, files), notListed: [...unread, ...notChecked] };
}

function describe({ certificate, places, users }: Listed, { workspace }: Targets, result: CheckResult, now: number) {
  const ranges = [...places.values()];
  return {
    subject: certificate.subject,
    issuer: certificate.issuer,
    isCa: certificate.isCa === true,
    names: [...namesOf(certificate, 'dns'), ...namesOf(certificate, 'ip')],
    notBefore: new Date(certificate.notBefore).toISOString(),
    notAfter: new Date(certificate.notAfter).toISOString(),
    daysLeft: daysLeft(certificate, now),
    validity: validityOf(certificate, now, settingsFor(workspace.db, ranges[0]!.file).expiryWarningDays),
    fingerprint: fingerprintOf(certificate),
    places: ranges.map((range) => result.placeOf(range).replace(/(:\d+):\d+$/, '$1')),
    users: [...users],
  };
}

/** Further places and users each take a line below the first. */
function table(certificates: readonly ReturnType<typeof describe>[]): string {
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
  const lines = cells.map(
    (row) =>
      `${row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join('  ')
        .trimEnd()}\n`,
  );
  const tally = (['expired', 'expiring'] as const).flatMap((state) => {
    const { length } = certificates.filter(({ validity }) => validity === state);
    return length > 0 ? `${length} ${state}` : [];
  });
  return `${rows.length > 0 ? lines.join('') : ''}${[counted(certificates.length, 'certificate'), ...tally].join(', ')}.\n`;
}
