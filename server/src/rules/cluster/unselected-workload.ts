import { CONTROLLERS, FilesOverCluster } from '../../kubernetes/cluster/cluster-scope';
import { mayCarry, podLabelsOf, selectorOf } from '../../kubernetes/workloads/pods';
import { replaceValue } from '../../text/edit/edits';
import { quote, show } from '../../text/wording';
import { resourceRule, unsafeFix } from '../rule';

export const unselectedWorkload = resourceRule({
  id: 'cluster/unselected-workload',
  severity: 'warning',
  summary: 'A Service selects no pods, while the cluster runs a workload of the same name with other labels.',
  why: `The Service is accepted and gets no endpoints. A selector that merely matches nothing is not reported, as its pods may come later.
\`reference/selector\` judges a workload that is among the files.`,
  prevents: ['no endpoints available for service'],
  fixes: 'unsafe',
  kinds: ['Service'],
  example: { files: {} },
  check({ resource, scope, report }) {
    const { name, namespace, root } = resource;
    const selector = selectorOf(resource);
    if (!(scope instanceof FilesOverCluster) || name === undefined || !selector) return;
    if (scope.podsWith(selector, namespace).is !== 'absent') return;
    const namesakes = CONTROLLERS.map((kind) => ({ kind, group: 'apps', name, namespace }));
    if (namesakes.some((namesake) => scope.files.find(namesake).resources.length > 0)) return;
    const [workload] = namesakes.flatMap((namesake) => scope.live.find(namesake).resources);
    const unmet =
      workload && root.select('spec.selector.*').find((label) => !mayCarry(workload, [label.name!, label.text]));
    if (!workload || !unmet) return;
    const labels = podLabelsOf(workload);
    const actual = labels?.get(unmet.name!);
    const difference = actual
      ? `${quote(actual.name)} is ${show(actual)}, not ${show(unmet)}`
      : `there is no label ${quote(unmet.name!)}`;
    const cause = `On the pods of the live ${workload.label}, ${difference}`;
    report(unmet, `${cause}, so the Service selects no pods and gets no endpoints.`, {
      related: [{ at: labels ?? workload.location, message: "The pods' labels" }],
      fix: actual && unsafeFix(`Change to ${show(actual)}`, replaceValue(unmet, actual.text)),
    });
  },
});
