import { setValue } from '../../ansible/edits';
import type { Assignment } from '../../ansible/kubespray/assignments';
import { knownReleases, spanOf } from '../../ansible/kubespray/catalog';
import { always, conditionOf } from '../../ansible/kubespray/conditions';
import { judgeHosts } from '../../ansible/kubespray/host-view';
import type { Release } from '../../ansible/kubespray/release';
import { closest } from '../../text/similar';
import { listed, quote, show } from '../../text/wording';
import { unsafeFix } from '../rule';
import { faultOf, kubesprayRule, type Fault } from './kubespray-rule';

export const wrongValue = kubesprayRule({
  id: 'kubespray/wrong-value',
  severity: 'error',
  summary: 'A Kubespray variable has a value that the release does not list.',
  why: 'Kubespray asserts these values, some only deep into the play. Network plugins and cloud providers come and go between releases.',
  prevents: ['Stop if unsupported options selected', 'The selected choice is not supported', 'Check cloud_provider value'],
  fixes: 'unsafe',
  example: { settings: { kubesprayVersion: '2.29.0' }, files: { 'group_vars/k8s_cluster.yml': 'kube_network_plugin: «weave»\n' } },
  judge({ release, cluster, assignments }) {
    const suspects = assignments.filter(({ name, node, value }) => {
      const values = release.variables.get(name)?.values;
      const isUnsetProvider = name === 'cloud_provider' && values?.includes('') && !value;
      return values && node && !node.isUnknown && !values.includes(value as string) && !isUnsetProvider;
    });
    // By name, the definitions that win on some host where the assert runs.
    const asserted = new Map(
      [...new Set(suspects.map(({ name }) => name))].map((name) => {
        const runs = conditionOf(name) ?? always;
        return [name, new Set(judgeHosts(cluster, release, (host) => (runs(host) ? [host.get(name).field] : [])))];
      }),
    );
    return suspects.map((assignment) => {
      const condition = conditionOf(assignment.name);
      const isAsserted = !condition || condition(assignment.host) || asserted.get(assignment.name)!.has(assignment.field);
      return isAsserted ? valueFault(assignment, release, !condition) : undefined;
    });
  },
});

function valueFault(assignment: Assignment, release: Release, uncertain: boolean): Fault {
  const { name, value } = assignment;
  const node = assignment.node!;
  const values = release.variables.get(name)!.values!.map(String);
  const others = knownReleases().filter(({ variables }) => variables.get(name)?.values?.includes(value as string));
  const meant = others.length === 0 && node.string !== undefined ? closest(node.string, values) : undefined;
  const history = others.length > 0 ? ` That is a value of ${spanOf(others)}.` : '';
  const advice = name === 'cloud_provider' && values.includes('') ? ' Use "external" and name the provider in external_cloud_provider.' : '';
  const allowed = listed(
    values.map((each) => each || 'nothing'),
    'or',
    20,
  );
  return faultOf(assignment, `${release.label} takes ${allowed} for ${name}, not ${show(node)}.${history}${advice}`, {
    uncertain,
    fix: meant === undefined ? undefined : unsafeFix(`Use ${quote(meant)}`, setValue(node, meant)),
  });
}
