// The Gateway API, and Envoy Gateway's extensions of it.
import type { Subject } from '../rows';
import { BACKEND } from './ingress';

export const GATEWAY_API = 'gateway.networking.k8s.io';
const ENVOY = 'gateway.envoyproxy.io';
const ROUTES = `${GATEWAY_API}/{HTTP,GRPC,TCP,TLS,UDP}Route`;
const TYPED = { kindAt: 'kind', groupAt: 'group' };
const ANYWHERE = { ...TYPED, namespaceAt: 'namespace' };

export const gatewayApi: Subject = {
  clusterWide: 'GatewayClass',
  passive: `${ROUTES} ${GATEWAY_API}/{ReferenceGrant,BackendTLSPolicy,GatewayClass} ${ENVOY}/*`,
  references: [
    {
      ...BACKEND,
      ...ANYWHERE,
      from: ROUTES,
      at: 'spec.rules[].{backendRefs[],filters[].requestMirror.backendRef}',
      defaultKind: 'Service',
      portAt: 'port',
    },
    {
      ...ANYWHERE,
      from: ROUTES,
      at: 'spec.parentRefs[]',
      to: `${GATEWAY_API}/Gateway`,
      defaultKind: 'Gateway',
      isShared: true,
      effect: 'no Gateway serves this route',
    },
    {
      ...TYPED,
      from: ROUTES,
      at: 'spec.rules[].filters[].extensionRef',
      to: '*',
      effect: 'requests that match this rule fail',
    },
    {
      ...ANYWHERE,
      from: `${GATEWAY_API}/Gateway`,
      at: 'spec.listeners[].tls.certificateRefs[]',
      to: 'Secret',
      defaultKind: 'Secret',
      use: 'tls',
      effect: 'the listener is not programmed (InvalidCertificateRef)',
    },
    {
      from: `${GATEWAY_API}/Gateway`,
      at: 'spec',
      nameAt: 'gatewayClassName',
      to: `${GATEWAY_API}/GatewayClass`,
      ifAbsent: 'add-on',
      effect: 'no controller takes this Gateway',
    },
    {
      ...ANYWHERE,
      from: `${GATEWAY_API}/GatewayClass`,
      at: 'spec.parametersRef',
      to: '*',
      defaultNamespace: 'any',
      effect: 'the class is not accepted (InvalidParameters)',
    },
    {
      ...TYPED,
      from: `${GATEWAY_API}/BackendTLSPolicy ${ENVOY}/{BackendTraffic,ClientTraffic,Security,EnvoyExtension}Policy`,
      at: 'spec.{targetRef,targetRefs[]}',
      to: '*',
      effect: 'the policy applies to nothing',
    },
    {
      ...ANYWHERE,
      from: `${ENVOY}/SecurityPolicy`,
      at: 'spec.{oidc.clientSecret,basicAuth.users,apiKeyAuth.credentialRefs[]}',
      to: 'Secret',
      defaultKind: 'Secret',
      effect: 'the policy is not accepted, and its routes answer with status 500',
    },
  ],
};
