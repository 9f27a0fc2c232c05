import type { Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import { changeTo, type ReportFn } from '../rule';
import { installConfigExample } from '../shared/examples';
import { given } from '../shared/fields';
import { repeatsIn } from '../shared/repeats';
import { installConfigRule, platformOf } from './install-config';

export const machinePool = installConfigRule({
  id: 'openshift/machine-pool',
  severity: 'error',
  summary: 'A machine pool has a name or a number of replicas that the installer refuses.',
  why:
    'The names are fixed: `master` for the control plane, and `worker` or, on AWS, `edge` for compute, each once. ' +
    'Further pools are made after the installation.',
  prevents: ['number of control plane replicas must be positive', 'Unsupported value', 'Duplicate value'],
  fixes: 'unsafe',
  example: installConfigExample(`
    compute:
      - name: «workers»
        replicas: 2`),
  check(root, { report }) {
    const replicas = root.at('controlPlane', 'replicas');
    if (replicas?.number !== undefined && replicas.number <= 0) {
      report(replicas, `The number of control plane replicas must be positive, not ${show(replicas)}.`);
    }

    checkComputePools(root, report);

    // The installer sets the control plane's name itself before it validates it.
    const own = given(root.get('controlPlane'), 'name');
    if (own?.string !== undefined && own.string !== 'master') {
      report(own, `The control plane pool is always named master, not ${show(own)}.`, {
        severity: 'info',
        fix: changeTo(own, 'master'),
      });
    }
  },
});

function checkComputePools(root: Node, report: ReportFn): void {
  const pools = root.select('compute[]').filter(({ kind }) => kind === 'map');
  const names = (platformOf(root)?.name ?? 'aws') === 'aws' ? ['worker', 'edge'] : ['worker'];
  for (const pool of pools) {
    const [name, count] = [given(pool, 'name'), pool.get('replicas')];
    if (count?.number !== undefined && count.number < 0)
      report(count, `The number of replicas must not be negative, but is ${show(count)}.`);
    if (!name) report(pool, `Required value: a compute pool needs the name ${listed(names, 'or')}.`);
    if (name?.string === undefined || names.includes(name.string)) continue;
    const note = name.string === 'edge' ? ' Only AWS has edge pools.' : '';
    report(name, `Unsupported value: a compute pool is named ${listed(names, 'or')}, not ${show(name)}.${note}`, {
      fix: pools.length === 1 ? changeTo(name, 'worker') : undefined,
    });
  }
  const supported = root.select('compute[].name').filter(({ text }) => names.includes(text));
  for (const [name, first] of repeatsIn(supported, ({ text }) => text)) {
    report(name, `Duplicate value: there is already a compute pool named ${show(name)}.`, {
      related: [{ at: first, message: 'The first one' }],
    });
  }
}
