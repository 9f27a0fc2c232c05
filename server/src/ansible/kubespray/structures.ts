// What the roles need inside the variables that people most often write themselves. It cannot be generated, as templates only imply it.

export type Structure =
  | { readonly kind: 'text'; readonly pattern?: RegExp; readonly description?: string }
  | { readonly kind: 'list' | 'dictionary'; readonly of: Structure }
  | { readonly kind: 'record'; readonly required: Parts; readonly optional: Parts }
  | { readonly kind: 'any' };

type Parts = Readonly<Record<string, Structure>>;

const ANY: Structure = { kind: 'any' };
const TEXT: Structure = { kind: 'text' };
/** The description follows "must be". */
const textLike = (pattern: RegExp, description: string): Structure => ({ kind: 'text', pattern, description });
const listOf = (of: Structure): Structure => ({ kind: 'list', of });
const dictionaryOf = (of: Structure): Structure => ({ kind: 'dictionary', of });
const record = (required: Parts, optional: Parts = {}): Structure => ({ kind: 'record', required, optional });

const MIRROR = record({ host: TEXT, capabilities: ANY }, { skip_verify: ANY, override_path: ANY });
const CRIO_REGISTRY = record({ location: ANY }, { prefix: ANY, mirrors: listOf(record({ location: TEXT })) });
const POOL = record({ ip_range: listOf(TEXT) }, { auto_assign: ANY, avoid_buggy_ips: ANY });
const METALLB = { address_pools: dictionaryOf(POOL), layer2: listOf(TEXT), layer3: ANY, controller: ANY, speaker: ANY };
const VOLUME = record({ name: TEXT, hostPath: TEXT, mountPath: TEXT });
const TAINT = textLike(/:(NoSchedule|PreferNoSchedule|NoExecute)|-$/, 'a taint such as "key=value:NoSchedule"');
const FEATURE_GATE = textLike(/^\w+ *[=:] *\w+/, 'a gate such as "Name=true"');

const STRUCTURES: readonly (readonly [names: RegExp, Structure])[] = [
  [/^containerd_registries_mirrors$/, listOf(record({ prefix: TEXT, mirrors: listOf(MIRROR) }))],
  [/^containerd_registry_auth$/, listOf(record({ registry: TEXT }, { username: ANY, password: ANY, auth: ANY }))],
  [/^crio_registries$/, listOf(CRIO_REGISTRY)],
  [/^loadbalancer_apiserver$/, record({}, { address: TEXT, port: TEXT })],
  [/^metallb_config$/, record({}, METALLB)],
  [/^(apiserver|controller_manager|scheduler)_extra_volumes$/, listOf(VOLUME)],
  [/^node_taints$/, listOf(TAINT)],
  [/^(kube|kubelet|kube_(apiserver|controller|scheduler|proxy))_feature_gates$/, listOf(FEATURE_GATE)],
  [/^(supplementary_addresses_in_ssl_keys|upstream_dns_servers|searchdomains)$/, listOf(TEXT)],
  [/^docker_insecure_registries$/, listOf(TEXT)],
  [/^(additional_no_proxy|no_proxy)$/, TEXT],
];

export function structureOf(name: string): Structure | undefined {
  return STRUCTURES.find(([names]) => names.test(name))?.[1];
}
