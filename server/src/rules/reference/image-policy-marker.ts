import { LooseScope } from '../../deploy/scopes/loose-scope';
import { isMissing, type Scope } from '../../kubernetes/scope/scope';
import { replaceSpan } from '../../text/edit/edits';
import { didYouMean, quote } from '../../text/wording';
import { closest } from '../../util/similar';
import { documentRule, unsafeFix } from '../rule';
import { isTypoOf } from './likeness';

const KEY = '"$imagepolicy"';
/** After a value. On a line that is commented out whole, it marks nothing. */
const MARKER = /(?<=^[^#\n]*[^#\s][ \t]+# *\{ *"\$imagepolicy" *: *")[\w.:-]+(?=" *\})/gm;
const PARTS = ['name', 'tag', 'digest'];
const POLICY = { kind: 'ImagePolicy', group: 'image.toolkit.fluxcd.io' };

export const imagePolicyMarker = documentRule({
  id: 'reference/image-policy-marker',
  severity: 'warning',
  summary: 'An `$imagepolicy` comment is malformed, or narrowly misses an ImagePolicy.',
  why: `Flux's image automation updates a value whose comment reads \`NAMESPACE:NAME\` of an ImagePolicy, with \`:name\`, \`:tag\` or \`:digest\`
for a part of the image. It passes over any other in silence, so the image is never updated.`,
  fixes: 'unsafe',
  example: {
    files: {
      'web.yaml': `
        apiVersion: image.toolkit.fluxcd.io/v1
        kind: ImagePolicy
        metadata: {name: storefront, namespace: flux-system}
        spec:
          imageRepositoryRef: {name: storefront}
          policy: {semver: {range: 1.x}}
        ---
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers:
            - name: web
              image: shop/web:1.0.0 # {"$imagepolicy": "«flux-system:storfront»"}`,
    },
  },
  check({ db, file, document: { source }, report }) {
    if (!source.text.includes(KEY)) return;
    for (const { 0: written, index } of source.text.matchAll(MARKER)) {
      const fault = faultOf(written.split(':'), new LooseScope(db, file));
      if (!fault) continue;
      const at = source.span(index, index + written.length);
      const meant = fault.meant?.join(':');
      report(at, `${fault.cause}, so Flux never updates this value.${didYouMean(meant)}`, {
        fix: meant === undefined ? undefined : unsafeFix(`Change to ${quote(meant)}`, replaceSpan(at, meant)),
      });
    }
  },
});

function faultOf(
  [namespace = '', name, ...rest]: string[],
  scope: Scope,
): { cause: string; meant?: string[] } | undefined {
  const namespaceOf = (policy: string) => scope.find({ ...POLICY, name: policy }).resources[0]?.namespace;
  if (name === undefined) {
    const own = namespaceOf(namespace);
    return { cause: "The marker lacks the ImagePolicy's namespace", meant: own ? [own, namespace] : undefined };
  }
  if (rest.length > 0 && !PARTS.includes(rest.join(':'))) {
    const part = closest(rest.join(':'), PARTS);
    return {
      cause: 'A marker ends in ":name", ":tag", ":digest" or nothing',
      meant: part ? [namespace, name, part] : undefined,
    };
  }
  if (!isMissing(scope.find({ ...POLICY, name, namespace }))) return undefined;
  const cause = `No ImagePolicy ${quote(`${namespace}/${name}`)} is in view`;
  if (PARTS.includes(name) && namespaceOf(namespace))
    return { cause, meant: [namespaceOf(namespace)!, namespace, name] };
  if (namespaceOf(name)) return { cause, meant: [namespaceOf(name)!, name, ...rest] };
  const [similar] = scope.ofKind(POLICY.kind, (policy) => isTypoOf(name, policy.name ?? '')).resources;
  return similar && { cause, meant: [similar.namespace ?? namespace, similar.name!, ...rest] };
}
