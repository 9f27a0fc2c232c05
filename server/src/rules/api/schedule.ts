import { resourceRule } from '../rule';
import { reportFaults } from './validate';

export const schedule = resourceRule({
  id: 'api/schedule',
  severity: 'error',
  summary: "A CronJob's schedule or time zone cannot be read.",
  why:
    'The API server refuses the object. A schedule has five fields, with no seconds; Sunday is 0 and never 7; and the time zone goes into ' +
    '`timeZone`.',
  prevents: ['expected exactly 5 fields', 'above maximum', 'unknown time zone', 'cannot use TZ or CRON_TZ in schedule'],
  fixes: 'unsafe',
  kinds: ['CronJob'],
  acceptsFragments: true,
  example: {
    files: {
      'cronjob.yaml': `
        apiVersion: batch/v1
        kind: CronJob
        metadata:
          name: backup
        spec:
          schedule: «0 3 * * 7»
          jobTemplate:
            spec:
              template:
                spec:
                  restartPolicy: Never
                  containers:
                    - name: backup
                      image: backup:1.2`,
    },
  },
  check: (context) => reportFaults(context, 'schedule'),
});
