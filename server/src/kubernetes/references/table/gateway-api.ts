import type { Subject } from '../rows';
import { BACKEND } from './ingress';

const ROUTES = 'gateway.networking.k8s.io/{HTTP,GRPC,TCP,TLS,UDP}Route';

export const gatewayApi: Subject = {
  references: [
    {
      ...BACKEND,
      from: ROUTES,
      at: 'spec.rules[].{backendRefs[],filters[].requestMirror.backendRef}',
      kindAt: 'kind',
      defaultKind: 'Service',
      groupAt: 'group',
      namespaceAt: 'namespace',
      portAt: 'port',
    },
  ],
};
