import { nameOf } from '../../schema/walk';
import { moveField, renameKey } from '../../text/edits';
import { quote } from '../../text/wording';
import { resourceRule, unsafeFix, type Fix } from '../rule';
import { strayFields, type StrayField } from './stray-fields';

export const unknownField = resourceRule({
  id: 'schema/unknown-field',
  severity: 'error',
  summary: 'An object has a field that its kind does not have.',
  why: '`kubectl apply` refuses the object; laxer tools drop the field, and the setting silently has no effect. The usual causes are a typo and wrong indentation.',
  prevents: ['strict decoding error: unknown field', 'field not declared in schema'],
  fixes: 'unsafe',
  example: {
    files: {
      'service.yaml': `
        apiVersion: v1
        kind: Service
        metadata:
          name: web
        spec:
          ports:
            - port: 80
              «targetport»: 8080`,
    },
  },
  check(context) {
    const { release, resource, report } = context;
    for (const stray of context.once(strayFields)) {
      const { field, site, meant, home } = stray;
      const couldBeNewer = release.isAssumed && !meant && !home;
      const [advice, fix] = remedy(stray) ?? [couldBeNewer ? ` Kubernetes ${release.version} is the newest release that Kubeproof knows; set kubernetesVersion to be sure.` : ''];
      const owner = site.parent ? nameOf(site) : resource.kind;
      // kubectl apply drops a key with no value before the server sees it.
      report(field.key, `Unknown field ${quote(field.name)} in ${owner}.${advice}`, { fix, uncertain: couldBeNewer || field.isNull });
    }
  },
});

export function remedy({ field, meant, home }: StrayField): [advice: string, fix?: Fix | undefined] | undefined {
  if (home) {
    const place = `one level ${home.direction}${home.name ? `, in ${quote(home.name)}` : ''}`;
    return [` It belongs ${place}.`, unsafeFix(`Move ${quote(field.name)} ${place}`, moveField(field, home.node))];
  }
  return meant ? [` Did you mean "${meant}"?`, unsafeFix(`Change to "${meant}"`, renameKey(field, meant))] : undefined;
}
