import { dnsSubdomain } from '../../kubernetes/api/names';
import { onFirstUse } from '../../libraries';
import { all, BOOLEAN, listOf, MAPPING, object, STRING, STRINGS } from '../../schema/compact';
import type { Node } from '../../text/tree';
import type { ReportFn } from '../rule';
import { choice, formOf, reportForms } from '../shared/value-forms';
import { configFileRule } from './config-file';

const schema = onFirstUse(() => {
  const omissions = { omitStages: STRINGS, omitManagedFields: BOOLEAN };
  const rule = object(omissions, all(STRINGS, 'users userGroups verbs namespaces nonResourceURLs'), {
    level: STRING,
    resources: listOf(object({ group: STRING }, all(STRINGS, 'resources resourceNames'))),
  });
  return object(all(STRING, 'apiVersion kind'), omissions, { metadata: MAPPING, rules: listOf(rule) });
});

export const auditPolicy = configFileRule({
  id: 'component/audit-policy',
  severity: 'error',
  summary: 'An audit policy has a removed API version, no rules, or a rule that kube-apiserver refuses.',
  why: 'The API server reads the file as it starts, and exits. Only `audit.k8s.io/v1` is left since Kubernetes 1.24.',
  prevents: ['loading audit policy file', 'loaded illegal policy with 0 rules'],
  fixes: 'safe',
  kinds: /^Policy$/,
  kind: 'Policy',
  apiVersion: 'audit.k8s.io/v1',
  schema,
  example: {
    files: {
      'audit.yaml': `
        apiVersion: audit.k8s.io/v1
        kind: Policy
        rules:
          - level: «metadata»`,
    },
  },
  check(root, { report }) {
    const rules = root.get('rules');
    if (!rules || (rules.kind === 'list' && rules.items.length === 0))
      report(root.field('rules') ?? root, 'An audit policy needs a rule (loaded illegal policy with 0 rules).');
    const stage = choice('RequestReceived', 'ResponseStarted', 'ResponseComplete', 'Panic');
    const forms = {
      'omitStages[]': stage,
      'rules[].omitStages[]': stage,
      'rules[].level': choice('None', 'Metadata', 'Request', 'RequestResponse'),
      'rules[].nonResourceURLs[]': formOf(
        'a path that starts with "/" and has "*" only at its end',
        /^(\/[^*]*\*?|\*)$/,
      ),
    };
    reportForms(root, forms, report);
    for (const rule of rules?.items ?? []) if (rule.kind === 'map') checkRule(rule, report);
  },
});

function checkRule(rule: Node, report: ReportFn): void {
  const has = (map: Node, name: string) => map.select(`${name}[]`).length > 0;
  if (!rule.get('level') && !rule.holdsUnknown) report(rule, 'This rule needs a level (Required value).');
  if (has(rule, 'nonResourceURLs') && (has(rule, 'resources') || has(rule, 'namespaces')))
    report(rule.get('nonResourceURLs')!.key, 'A rule cannot apply to both regular resources and non-resource URLs.');
  for (const entry of rule.select('resources[]')) {
    // Newer releases take "*" for every group.
    const isWildcard = entry.get('group')?.string === '*';
    reportForms(entry, { group: dnsSubdomain }, report, { severity: isWildcard ? 'info' : 'error' });
    if (has(entry, 'resourceNames') && !has(entry, 'resources') && !entry.holdsUnknown)
      report(entry.get('resourceNames')!.key, 'Using resourceNames requires at least one resource.');
  }
}
