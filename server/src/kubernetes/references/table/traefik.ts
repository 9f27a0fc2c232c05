import type { Subject } from '../rows';
import { BACKEND } from './ingress';

/** Traefik 2 used the second group, which is why no target has one. */
const GROUPS = '{traefik.io,traefik.containo.us}';
const ROUTES = `${GROUPS}/IngressRoute{,TCP,UDP}`;
/** What follows `@` is another provider, or the namespace is joined to the name. */
const OWN = { namespaceAt: 'namespace', parse: (name: string) => (name.includes('@') ? [] : [{ name }]) };

export const traefik: Subject = {
  passive: `${GROUPS}/*`,
  references: [
    {
      ...BACKEND,
      ...OWN,
      from: ROUTES,
      at: 'spec.routes[].services[]',
      to: 'Service */TraefikService',
      kindAt: 'kind',
      defaultKind: 'Service',
      portAt: 'port',
    },
    {
      ...OWN,
      from: `${GROUPS}/{IngressRoute,Middleware}`,
      at: 'spec.{routes[],chain}.middlewares[]',
      to: '*/Middleware',
      isShared: true,
      effect: 'Traefik drops the route (middleware does not exist)',
    },
    {
      from: ROUTES,
      at: 'spec.tls',
      nameAt: 'secretName',
      to: 'Secret',
      use: 'tls',
      effect: 'Traefik serves its default certificate instead',
    },
    {
      from: `${GROUPS}/Middleware`,
      at: 'spec.{basicAuth,digestAuth}',
      nameAt: 'secret',
      to: 'Secret',
      effect: 'Traefik drops the routes that use this middleware',
    },
  ],
};
