import { replaceValue } from '../../text/edit/edits';
import type { Node } from '../../text/tree';
import { listed, quote } from '../../text/wording';
import { closest } from '../../util/similar';
import { application } from '../deploy/examples';
import { resourceRule, unsafeFix, type ResourceContext } from '../rule';

const ANNOTATION = 'argocd.argoproj.io/sync-options';
const SWITCH = ['true', 'false'];
const SWITCHES =
  'CreateNamespace Validate PruneLast Replace Force ServerSideApply ClientSideApplyMigration ApplyOutOfSyncOnly SkipDryRunOnMissingResource FailOnSharedResource RespectIgnoreDifferences';
const OPTIONS = new Map([
  ...SWITCHES.split(' ').map((name) => [name, SWITCH] as const),
  ['Prune', [...SWITCH, 'confirm']],
  ['Delete', [...SWITCH, 'confirm']],
  ['PrunePropagationPolicy', ['foreground', 'background', 'orphan']],
]);

export const syncOption = resourceRule({
  id: 'argocd/sync-option',
  severity: 'warning',
  summary: 'A sync option is misspelt, or has a value that Argo CD does not know.',
  why: 'Sync options are plain strings that Argo CD compares letter for letter, and it ignores any other without a word. One that resembles no known option may be newer than Kubeproof, and draws a note.',
  fixes: 'unsafe',
  example: {
    files: {
      'web.yaml': application(
        'name: web, namespace: argocd',
        'project: default',
        'destination: {name: in-cluster, namespace: shop}',
        'syncPolicy:',
        '  syncOptions: [«CreateNamespaces=true»]',
      ),
    },
  },
  acceptsFragments: true,
  check(context) {
    const { resource } = context;
    const annotation = resource.annotation(ANNOTATION);
    if (annotation?.string)
      for (const option of annotation.string.split(',')) checkOption(annotation, option.trim(), context);
    if (resource.group !== 'argoproj.io') return;
    for (const path of ['spec.syncPolicy.syncOptions[]', 'spec.template.spec.syncPolicy.syncOptions[]'])
      for (const item of resource.root.select(path)) if (item.string) checkOption(item, item.string, context);
  },
});

function checkOption(node: Node, option: string, { report }: ResourceContext): void {
  const [, name = '', value = ''] = /^([^=:\s]*)[=:\s]*(.*)$/s.exec(option)!;
  const nameMeant = OPTIONS.has(name) ? name : closest(name, OPTIONS.keys());
  const values = OPTIONS.get(nameMeant ?? '');
  if (option === '' || values?.some((each) => option === `${nameMeant}=${each}`)) return;
  if (!values) return report(node, `Argo CD has no sync option ${quote(name)}, and ignores it.`, { severity: 'info' });
  const given = value === '' && values === SWITCH ? 'true' : value;
  const valueMeant = values.includes(given) ? given : closest(given, values);
  if (valueMeant === undefined)
    return report(node, `Argo CD ignores ${quote(option)}: ${nameMeant} takes ${listed(values, 'or')}.`);
  const meant = `${nameMeant}=${valueMeant}`;
  report(node, `Argo CD ignores the sync option ${quote(option)}. Did you mean ${quote(meant)}?`, {
    fix: unsafeFix(`Change to ${quote(meant)}`, replaceValue(node, node.text.replace(option, meant))),
  });
}
