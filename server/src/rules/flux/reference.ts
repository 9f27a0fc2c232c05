import { isNamespacedKind } from '../../deploy/namespaces';
import { dataKey, mayGainKeys } from '../../kubernetes/data/keys';
import { consequenceOf, referencesJudgedBy, type Link } from '../../kubernetes/references/references';
import { quote, show } from '../../text/wording';
import { fluxKustomization } from '../deploy/examples';
import { reportMissingTarget } from '../deploy/missing-target';
import { resourceRule, type ResourceContext } from '../rule';

export const reference = resourceRule({
  id: 'flux/reference',
  severity: 'warning',
  summary: 'A source, dependency, values object, health check or Receiver entry names nothing, or the wrong namespace.',
  why: `Flux retries without end, and nothing that waits for the object is deployed. A reference without a \`namespace\` means the referring object's own, as it is built.
Where a chart, an operator or another repository may make the object, it is reported only on a second sign: a similar name, the same name in another namespace, or a file that holds it and is not deployed.`,
  prevents: [
    'source not found',
    'dependency not found',
    'could not resolve chart values reference',
    'health check failed',
  ],
  fixes: 'unsafe',
  example: {
    files: {
      'cluster/apps.yaml': `${fluxKustomization('stock', 'path: ./apps/stock')}---\n${fluxKustomization('web', 'path: ./apps/web', 'dependsOn: [{name: «stocks»}]')}`,
    },
  },
  kinds: ['Kustomization', 'HelmRelease', 'HelmChart', 'GitRepository', 'ArtifactGenerator', 'Receiver', 'Alert'],
  check(context) {
    for (const link of referencesJudgedBy(context.resource, 'flux/reference')) {
      if (link.row.defaultNamespace && !link.namespaceNode && isNamespacedKind(link)) {
        const message = `This health check has no "namespace", and Flux assumes none. ${consequenceOf(link)}`;
        context.report(link.node, message);
      } else {
        reportMissingTarget(link, context);
        // Flux's documents say that `optional` does not forgive a missing key, but its code does.
        if (link.row.keysAt && !link.optional) checkValuesKey(link, context);
      }
    }
  },
});

function checkValuesKey(link: Link, { scope, report }: ResourceContext): void {
  const [written] = link.keys;
  const key = written ? written.string : 'values.yaml';
  const { resources } = scope.find(link);
  if (key === undefined || resources.length === 0 || resources.some((each) => mayGainKeys(each) || dataKey(each, key)))
    return;
  const advice = written ? '' : ', which is read unless "valuesKey" names another';
  const message = `${link.kind} ${show(link.node)} has no key ${quote(key)}${advice}. ${consequenceOf(link)}`;
  report(written ?? link.node, message, { related: [{ at: resources[0]!.location, message: `The ${link.kind}` }] });
}
