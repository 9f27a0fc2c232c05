import { show } from '../../text/wording';
import { cronFault, type CronDialect } from '../../values/cron';
import { changeTo, resourceRule } from '../rule';
import { kindsOf, rowOf } from './texts';

interface Schedules {
  readonly paths: readonly string[];
  readonly dialect?: CronDialect;
}

const at = (...paths: string[]): Schedules => ({ paths });
const KEDA = at('spec.triggers[].metadata.start', 'spec.triggers[].metadata.end');

const SCHEDULES: Readonly<Record<string, Schedules>> = {
  'postgresql.cnpg.io ScheduledBackup': { paths: ['spec.schedule'], dialect: 'seconds-first' },
  'velero.io Schedule': at('spec.schedule'),
  'keda.sh ScaledObject': KEDA,
  'keda.sh ScaledJob': KEDA,
  'argoproj.io CronWorkflow': at('spec.schedule', 'spec.schedules[]'),
  'argoproj.io AppProject': at('spec.syncWindows[].schedule'),
  'argoproj.io EventSource': at('spec.calendar.*.schedule'),
  'longhorn.io RecurringJob': at('spec.cron'),
  'volsync.backube ReplicationSource': at('spec.trigger.schedule'),
  'volsync.backube ReplicationDestination': at('spec.trigger.schedule'),
  'snapscheduler.backube SnapshotSchedule': at('spec.schedule'),
  'kyverno.io CleanupPolicy': at('spec.schedule'),
  'kyverno.io ClusterCleanupPolicy': at('spec.schedule'),
  'karpenter.sh NodePool': at('spec.disruption.budgets[].schedule'),
  'acid.zalan.do postgresql': at('spec.logicalBackupSchedule'),
  'postgres-operator.crunchydata.com PostgresCluster': at('spec.backups.pgbackrest.repos[].schedules.*'),
  'k8s.mariadb.com Backup': at('spec.schedule.cron'),
};

export const cron = resourceRule({
  id: 'embedded/cron',
  severity: 'warning',
  summary: "An operator's schedule cannot be read, or does not mean what it seems to.",
  why: `The API server takes any text, and the operator then never runs the job. Most operators read five fields, with Sunday as 0 and never 7.
CloudNativePG reads seconds first, so a five-field schedule that seems nightly runs every hour.`,
  prevents: ['expected exactly 5 fields', 'above maximum'],
  fixes: 'unsafe',
  kinds: kindsOf(SCHEDULES),
  acceptsFragments: true,
  example: {
    files: {
      'backup.yaml': `
        apiVersion: postgresql.cnpg.io/v1
        kind: ScheduledBackup
        metadata:
          name: nightly
        spec:
          schedule: «"30 2 * * *"»
          cluster:
            name: shop`,
    },
  },
  check({ resource, report }) {
    const { paths = [], dialect = 'standard' } = rowOf(SCHEDULES, resource) ?? {};
    for (const node of paths.flatMap((path) => resource.root.select(path))) {
      const text = node.string?.trim();
      // Other triggers of KEDA may have a `start` of their own.
      if (!text || (resource.group === 'keda.sh' && node.parent?.parent?.get('type')?.text !== 'cron')) continue;
      const fault = cronFault(text, dialect);
      if (!fault) continue;
      const guesses = [`0 ${text}`, text.replace(/(?<=\s)7$/, '0'), text.replace(/^0 (?=(\S+ ){4}\S+$)/, '')];
      const meant = guesses.slice(dialect === 'standard' ? 1 : 0).find((guess) => !cronFault(guess, dialect));
      report(node, `${show(node)} is no schedule for ${resource.kind}: ${fault}.`, { fix: changeTo(node, meant) });
    }
  },
});
