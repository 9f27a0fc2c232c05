import { meetsRequirement } from '../../kubernetes/api/label-selectors';
import { addField, replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { quote, show } from '../../text/wording';
import { type ReportFn, unsafeFix } from '../rule';
import { mayHaveOtherFields } from '../shared/fields';
import { workersExample } from './examples';
import { CLUSTER_NAME_LABEL, clusterApiRule, GROUP, MACHINE_GROUPS } from './objects';

/** The webhooks put these on the template themselves. */
const ADDED_LABELS = [CLUSTER_NAME_LABEL, `${GROUP}/deployment-name`, `${GROUP}/set-name`];

export const machineTemplate = clusterApiRule({
  id: 'cluster-api/machine-template',
  severity: 'error',
  summary:
    "A MachineDeployment's template names another cluster than it does itself, or lacks a label that its selector asks for.",
  why: 'The CRD accepts both and the admission webhook refuses them.',
  prevents: [
    'spec.clusterName and spec.template.spec.clusterName must be set to the same value',
    'must match spec.selector',
  ],
  fixes: 'unsafe',
  kinds: MACHINE_GROUPS,
  example: workersExample(`
    spec:
      clusterName: shop
      template:
        spec:
          clusterName: «staging»`),
  check({ resource: { root }, report }) {
    const [outer, inner] = [root.at('spec', 'clusterName'), root.at('spec', 'template', 'spec', 'clusterName')];
    if (outer?.string && inner?.string && outer.string !== inner.string) {
      const demand = 'spec.clusterName and spec.template.spec.clusterName must be set to the same value';
      report(inner, `${demand}, but are ${show(outer)} and ${show(inner)}.`, {
        related: [{ at: outer, message: 'The other name' }],
        fix: unsafeFix(`Change to ${show(outer)}`, replaceValue(inner, outer.string)),
      });
    }
    const [selector, metadata] = [root.at('spec', 'selector'), root.at('spec', 'template', 'metadata')];
    const labels = metadata?.get('labels');
    if (selector && !metadata?.isUnknown && !mayHaveOtherFields(labels)) checkSelector(selector, labels, report);
  },
});

function checkSelector(selector: Node, labels: Node | undefined, report: ReportFn): void {
  const demand = "The template's labels must match spec.selector";
  const related = labels && [{ at: labels, message: "The template's labels" }];
  for (const wanted of selector.get('matchLabels')?.fields ?? []) {
    const label = labels?.get(wanted.name);
    const mayMatch = label !== undefined && (wanted.isUnknown || label.isUnknown || label.text === wanted.text);
    if (mayMatch || wanted.hasUnknownName || wanted.name === CLUSTER_NAME_LABEL) continue;
    const found = label ? `${show(label)} there` : 'not among them';
    const edits = label ? replaceValue(label, wanted) : labels && addField(labels, wanted.name, wanted);
    report(wanted, `${demand}, but ${quote(wanted.name)} is ${found}.`, {
      related,
      fix: unsafeFix('Give the template this label', edits),
    });
  }
  for (const expression of selector.select('matchExpressions[]')) {
    const key = expression.get('key')?.text ?? '';
    const label = labels?.get(key);
    if (expression.holdsUnknown || label?.isUnknown || ADDED_LABELS.includes(key)) continue;
    if (meetsRequirement(expression, label?.text) !== false) continue;
    report(expression, `${demand}, but do not meet this demand on ${quote(key)}.`, { related });
  }
}
