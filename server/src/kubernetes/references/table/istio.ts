import { namespaceAndName, type Subject } from '../rows';

const GROUP = 'networking.istio.io';

export const DESTINATIONS = 'spec.{http,tcp,tls}[].route[].destination';

export const istio: Subject = {
  passive: `${GROUP}/* security.istio.io/* telemetry.istio.io/*`,
  references: [
    {
      from: `${GROUP}/VirtualService`,
      at: 'spec',
      nameAt: 'gateways',
      to: `${GROUP}/Gateway`,
      // "mesh" stands for every sidecar, and a name with dots is an older way to give the namespace.
      parse: (text) => (text === 'mesh' || text.includes('.') ? [] : namespaceAndName(text)),
      effect: 'no gateway serves these routes (Referenced gateway not found)',
    },
    {
      from: `${GROUP}/VirtualService`,
      at: DESTINATIONS,
      nameAt: 'host',
      to: 'Service',
      parse: serviceOfHost,
      portAt: 'port.number',
      use: 'backend',
      ifAbsent: 'ignored',
      effect: 'requests for this destination fail (Referenced host not found)',
    },
    { from: `${GROUP}/DestinationRule`, at: 'spec', nameAt: 'host', to: 'Service', parse: serviceOfHost },
    {
      from: `${GROUP}/Gateway`,
      at: 'spec.servers[].tls',
      nameAt: 'credentialName',
      to: 'Secret',
      // It is read where the gateway's pods run.
      defaultNamespace: 'any',
      use: 'tls',
      effect: 'the gateway serves no certificate',
    },
  ],
  selectors: [
    {
      from: 'security.istio.io/{AuthorizationPolicy,PeerAuthentication,RequestAuthentication}',
      at: 'spec.selector.matchLabels',
      selects: 'pods',
      effect: 'the policy applies to no pod',
    },
  ],
};

/** A host is a Service if it is one word, or a Service's full name. */
export function serviceOfHost(host: string): { name: string; namespace?: string }[] {
  const [, name, namespace] = /^([^.*]+)(?:\.([^.]+)\.svc\.cluster\.local)?$/.exec(host) ?? [];
  return name ? [{ name, namespace }] : [];
}
