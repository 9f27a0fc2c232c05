// Network policies and load balancers.
import type { Subject } from '../rows';

const POLICY = 'networking.k8s.io/NetworkPolicy';
const CILIUM = 'cilium.io/CiliumNetworkPolicy';
const UNSELECTED = 'the policy applies to no pod';

export const networking: Subject = {
  clusterWide: 'CiliumBGPPeerConfig',
  passive: 'cilium.io/* metallb.io/* externaldns.k8s.io/* k8s.cni.cncf.io/*',
  references: [
    {
      from: 'metallb.io/{L2,BGP}Advertisement',
      at: 'spec',
      nameAt: 'ipAddressPools',
      to: 'metallb.io/IPAddressPool',
      effect: "the pool's addresses are not announced",
    },
    {
      from: 'cilium.io/CiliumBGPClusterConfig',
      at: 'spec.bgpInstances[].peers[].peerConfigRef',
      to: 'cilium.io/CiliumBGPPeerConfig',
      effect: 'no session is set up with this peer',
    },
  ],
  selectors: [
    {
      from: POLICY,
      at: 'spec.podSelector.matchLabels',
      selects: 'pods',
      portsAt: 'spec.ingress[].ports[].port',
      effect: UNSELECTED,
    },
    {
      from: POLICY,
      at: 'spec.{ingress[].from,egress[].to}[].podSelector.matchLabels',
      selects: 'pods',
      isPeer: true,
      when: (labels) => !labels.parent?.parent?.field('namespaceSelector'),
      effect: 'this traffic is not allowed',
    },
    {
      from: CILIUM,
      at: 'spec.endpointSelector.matchLabels',
      selects: 'pods',
      // Cilium adds labels of its own, and lets a key start with its source.
      when: (labels) => !labels.fields.some(({ name }) => /:|^io\.(cilium|kubernetes)\./.test(name)),
      effect: UNSELECTED,
    },
  ],
};
