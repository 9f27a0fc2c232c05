import { byGroupAndKind, referringKinds, selectAll } from '../../kubernetes/references/rows';
import { show } from '../../text/wording';
import { cronFault, type CronDialect } from '../../values/cron';
import { changeTo, resourceRule } from '../rule';

const SCHEDULES: readonly { from: string; at: string; dialect?: CronDialect }[] = [
  { from: 'postgresql.cnpg.io/ScheduledBackup', at: 'spec.schedule', dialect: 'seconds-first' },
  { from: 'velero.io/Schedule', at: 'spec.schedule' },
  { from: 'keda.sh/Scaled{Object,Job}', at: 'spec.triggers[].metadata.{start,end}' },
  { from: 'argoproj.io/CronWorkflow', at: 'spec.{schedule,schedules[]}' },
  { from: 'argoproj.io/AppProject', at: 'spec.syncWindows[].schedule' },
  { from: 'argoproj.io/EventSource', at: 'spec.calendar.*.schedule' },
  { from: 'longhorn.io/RecurringJob', at: 'spec.cron' },
  { from: 'volsync.backube/Replication{Source,Destination}', at: 'spec.trigger.schedule' },
  { from: 'snapscheduler.backube/SnapshotSchedule', at: 'spec.schedule' },
  { from: 'kyverno.io/{CleanupPolicy,ClusterCleanupPolicy}', at: 'spec.schedule' },
  { from: 'karpenter.sh/NodePool', at: 'spec.disruption.budgets[].schedule' },
  { from: 'acid.zalan.do/postgresql', at: 'spec.logicalBackupSchedule' },
  { from: 'postgres-operator.crunchydata.com/PostgresCluster', at: 'spec.backups.pgbackrest.repos[].schedules.*' },
  { from: 'k8s.mariadb.com/Backup', at: 'spec.schedule.cron' },
];
const schedulesOf = byGroupAndKind(SCHEDULES);

export const cron = resourceRule({
  id: 'embedded/cron',
  severity: 'warning',
  summary: "An operator's schedule cannot be read, or does not mean what it seems to.",
  why: `The API server takes any text, and the operator then never runs the job. Most operators read five fields, with Sunday as 0 and never 7.
CloudNativePG reads seconds first, so a five-field schedule that seems nightly runs every hour.`,
  prevents: ['expected exactly 5 fields', 'above maximum'],
  fixes: 'unsafe',
  kinds: referringKinds(SCHEDULES),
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
    const { at, dialect = 'standard' } = schedulesOf(resource)[0] ?? {};
    for (const node of selectAll(resource.root, at)) {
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
