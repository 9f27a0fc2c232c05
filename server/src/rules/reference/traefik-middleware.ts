import type { Resource } from '../../kubernetes/resource';
import { isMissing } from '../../kubernetes/scope/scope';
import { replaceValue } from '../../text/edit/edits';
import { quote } from '../../text/wording';
import { resourceRule, unsafeFix, type ResourceContext } from '../rule';
import { noteCrowdedKinds } from './crowding';
import { isTypoOf } from './likeness';
import { titleOf } from './links';

const PROVIDER = '@kubernetescrd';

export const traefikMiddleware = resourceRule({
  id: 'reference/traefik-middleware',
  severity: 'warning',
  summary: 'An Ingress names a Traefik Middleware in another way than `NAMESPACE-NAME@kubernetescrd`.',
  why: 'Traefik knows a Middleware object by its namespace, its name and its provider. With any other name it drops the router, and requests get status 404.',
  prevents: ['middleware "NAME" does not exist'],
  fixes: 'unsafe',
  kinds: ['Ingress'],
  example: {
    files: {
      'search.yaml': `
        apiVersion: traefik.io/v1alpha1
        kind: Middleware
        metadata: {name: squeeze, namespace: library}
        spec:
          compress: {}
        ---
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata:
          name: search
          namespace: library
          annotations:
            traefik.ingress.kubernetes.io/router.middlewares: «squeeze@kubernetescrd»
        spec:
          defaultBackend:
            service: {name: search, port: {number: 80}}`,
    },
  },
  check(context) {
    const node = context.resource.annotation('traefik.ingress.kubernetes.io/router.middlewares');
    if (!node?.string) return;
    const entries = node.text.split(',').map((entry) => entry.trim());
    for (const entry of entries) {
      const meant = middlewareMeantBy(entry, context);
      if (!meant) continue;
      const right = fullNameOf(meant) + PROVIDER;
      const mended = entries.map((other) => (other === entry ? right : other)).join(',');
      const cause = `Traefik knows ${titleOf(meant)} as ${quote(right)}, not as ${quote(entry)}`;
      context.report(node, `${cause}, and drops this router (middleware does not exist).`, {
        related: [{ at: meant.location, message: 'The Middleware' }],
        fix: unsafeFix(`Change to ${quote(right)}`, replaceValue(node, mended)),
      });
    }
  },
});

/** Undefined for an entry that may be right, or is another provider's. */
function middlewareMeantBy(entry: string, context: ResourceContext): Resource | undefined {
  const { scope } = context;
  const name = entry.replace(PROVIDER, '');
  if (name.includes('@')) return undefined;
  const hasProvider = name !== entry;
  const mayBeIt = (other: Resource) =>
    other.name === undefined || (other.namespace ? fullNameOf(other) === name : name.endsWith(`-${other.name}`));
  if (hasProvider && !isMissing(scope.ofKind('Middleware', mayBeIt))) return undefined;
  const beside = scope.neighbours('Middleware');
  const isMeant = (other: Resource) =>
    other.name === name ||
    isTypoOf(name, fullNameOf(other)) ||
    (hasProvider ? beside.includes(other) && name.endsWith(`-${other.name}`) : fullNameOf(other) === name);
  const candidates = [...beside, ...scope.neighbours('Middleware', 'around')];
  const meant = candidates.find((other) => other.name && other.namespace && isMeant(other));
  if (!meant) noteCrowdedKinds(context, ['Middleware']);
  return meant && fullNameOf(meant) + PROVIDER !== entry ? meant : undefined;
}

const fullNameOf = ({ namespace, name }: Resource) => `${namespace}-${name}`.replaceAll('.', '-');
