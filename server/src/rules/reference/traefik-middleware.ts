import type { Resource } from '../../kubernetes/resource';
import { isMissing } from '../../kubernetes/scope/scope';
import { replaceValue } from '../../text/edit/edits';
import { quote } from '../../text/wording';
import { resourceRule, unsafeFix } from '../rule';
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
    const { scope } = context;
    const entries = node.text.split(',').map((entry) => entry.trim());
    for (const entry of entries) {
      const name = entry.replace(PROVIDER, '');
      const hasProvider = name !== entry;
      const mayBeIt = (other: Resource) =>
        other.name === undefined || (other.namespace ? fullNameOf(other) === name : name.endsWith(`-${other.name}`));
      if (name.includes('@')) continue;
      const beside = scope.neighbours('Middleware');
      const isMeant = (other: Resource) =>
        other.name === name ||
        isTypoOf(name, fullNameOf(other)) ||
        (hasProvider ? beside.includes(other) && name.endsWith(`-${other.name}`) : fullNameOf(other) === name);
      const meant = [...beside, ...scope.neighbours('Middleware', 'around')].find(
        (other) => other.name && other.namespace && isMeant(other),
      );
      const isKnown = () => hasProvider && !isMissing(scope.ofKind('Middleware', mayBeIt));
      if (!meant && !isKnown()) noteCrowdedKinds(context, ['Middleware']);
      if (!meant || (hasProvider && fullNameOf(meant) === name) || isKnown()) continue;
      const right = fullNameOf(meant) + PROVIDER;
      const mended = entries.map((other) => (other === entry ? right : other)).join(',');
      context.report(
        node,
        `Traefik knows ${titleOf(meant)} as ${quote(right)}, not as ${quote(entry)}, and drops this router (middleware does not exist).`,
        {
          related: [{ at: meant.location, message: 'The Middleware' }],
          fix: unsafeFix(`Change to ${quote(right)}`, replaceValue(node, mended)),
        },
      );
    }
  },
});

const fullNameOf = ({ namespace, name }: Resource) => `${namespace}-${name}`.replaceAll('.', '-');
