import { isFluxKustomization } from '../../deploy/deployers';
import { kustomizationSchema } from '../../deploy/kustomize/format';
import { isComponent, isKustomizationFile, planOf, type Plan } from '../../deploy/kustomize/kustomization';
import { isListed } from '../../deploy/kustomize/usage';
import { deployerOf } from '../../deploy/units/builds';
import { deploymentsAt, unitsDeploying } from '../../deploy/units/deployments';
import type { Database } from '../../project/database';
import { sitesOf, type Site } from '../../schema/walk';
import { replaceValue } from '../../text/edit/edits';
import { show } from '../../text/wording';
import { documentRule, type ReportFn, safeFix } from '../rule';
import { unknownFieldsIn } from '../schema/unknown-field';
import { reportWrongTypes } from '../schema/wrong-type';

export const format = documentRule({
  id: 'kustomize/format',
  severity: 'error',
  summary: 'A kustomization has an unknown field, a value of the wrong type, or the wrong header.',
  why: '`kustomize build` cannot decode it. A frequent cause is a tag such as `newTag: 1.20`, which needs quotes.',
  prevents: [
    'invalid Kustomization: json: unknown field',
    'invalid Kustomization: json: cannot unmarshal',
    'kind should be Kustomization or Component',
  ],
  fixes: 'safe',
  example: {
    files: {
      'kustomization.yaml': `
        resources: []
        «namePrefx»: staging-`,
    },
  },
  roles: ['kustomization'],
  check({ db, file, document, report }) {
    const plan = isKustomizationFile(file) ? db.get(planOf, file) : undefined;
    if (plan?.root.source !== document.source) return;
    const sites = sitesOf(plan.root, kustomizationSchema());
    for (const { field, fault, advice = '', fix } of unknownFieldsIn(sites, 'a kustomization')) {
      if (!isRewrittenByFlux(db, file)) report(field.key, fault + advice, { fix });
      else report(field.key, `${fault} Flux drops it without a word.${advice}`, { fix, severity: 'warning' });
    }
    const isTurnedIntoText = ({ node, schema }: Site) =>
      schema.type === 'string' &&
      (node.type === 'number' || node.type === 'boolean') &&
      String(node.value) === node.text &&
      isRewrittenByFlux(db, file);
    const typed = sites.filter((site) => !isTurnedIntoText(site));
    reportWrongTypes(typed, report);
    checkHeader(plan, report);
  },
});

/** Flux reads the kustomization at its `path` loosely and writes it anew. Those below it are read strictly. */
function isRewrittenByFlux(db: Database, file: string): boolean {
  const deployers = deploymentsAt(db, file).flatMap((id) =>
    unitsDeploying(db, id).map((unit) => db.get(deployerOf, unit)),
  );
  return deployers.length > 0 && deployers.every((each) => each && isFluxKustomization(each)) && !isListed(db, file);
}

function checkHeader(plan: Plan, report: ReportFn): void {
  const [kind, apiVersion] = [plan.root.get('kind'), plan.root.get('apiVersion')];
  if (kind?.string && kind.string !== 'Kustomization' && !isComponent(plan))
    return report(kind, `The kind should be Kustomization or Component, not ${show(kind)}.`);
  const expected = `kustomize.config.k8s.io/${isComponent(plan) ? 'v1alpha1' : 'v1beta1'}`;
  if (!apiVersion?.string || apiVersion.string === expected || kind?.isUnknown) return;
  const message = `The apiVersion for ${kind?.text ?? 'Kustomization'} should be ${expected}, not ${show(apiVersion)}.`;
  report(apiVersion, message, { fix: safeFix(`Change to "${expected}"`, replaceValue(apiVersion, expected)) });
}
