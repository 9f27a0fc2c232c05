// The projects of the built-in catalog. To add one, add a row and run `npm run generate:operators -- CLONES ID`.

export interface ProjectRow {
  readonly name: string;
  readonly repository: string;
  /** The paths of its CRD files, in any release. */
  readonly crds: RegExp;
  /** The paths of its example objects. */
  readonly examples?: RegExp;
  /** The tags or branches of its releases, if not `v1.2.3` or `1.2.3`. The first group is the version. */
  readonly refs?: RegExp;
  /** Its own API groups, where its files also hold the CRDs of others. */
  readonly groups?: RegExp;
  /** The Helm charts and images that are numbered as its releases are. */
  readonly installers?: string;
  /** A file of each release that links to the releases of other repositories, which hold the CRDs. */
  readonly components?: string;
  /** A repository that keeps copies of its CRDs and is read in its place, and where that records their licence. */
  readonly mirror?: { readonly repository: string; readonly folder: string; readonly licenseFile: string };
  /** Choices that a common installer patches into its CRDs, by a choice of the list that they join. */
  readonly addedChoices?: Readonly<Record<string, readonly string[]>>;
  /** Kinds of an aggregated API server: its OpenAPI file, and for each kind `apiVersion kind plural scope type`. */
  readonly aggregated?: { readonly file: string; readonly kinds: readonly string[] };
}

const BASES = /^config\/crd\/bases\//;
const SAMPLES = /^config\/samples\//;
const EXAMPLES = /^examples?\//;
/** The Flux Operator makes its own kinds sources of alerts and targets of receivers. */
const FLUX_OPERATOR_KINDS = ['FluxInstance', 'ResourceSet', 'ResourceSetInputProvider'];

const openshiftKind = (group: string, kind: string, scope = 'Namespaced') =>
  `${group}.openshift.io/v1 ${kind} ${kind.toLowerCase()}s ${scope} com.github.openshift.api.${group}.v1.${kind}`;

// prettier-ignore
export const PROJECTS: Readonly<Record<string, ProjectRow>> = {
  'aad-pod-identity': { name: 'AAD Pod Identity', repository: 'Azure/aad-pod-identity', crds: /^config\/crd\/aadpodidentity/, examples: /^(examples|deploy)\// },
  'actions-runner-controller': { name: 'Actions Runner Controller', repository: 'actions/actions-runner-controller', crds: BASES, groups: /summerwind/, examples: SAMPLES },
  'argo-cd': { name: 'Argo CD', repository: 'argoproj/argo-cd', crds: /^manifests\/crds\//, examples: /^(docs\/operator-manual|applicationset\/examples)\//, installers: 'quay.io/argoproj/argocd' },
  'argo-cd-operator': { name: 'Argo CD Operator', repository: 'argoproj-labs/argocd-operator', crds: /^config\/crd\/bases\/argoproj.io_(argocd|namespacem|notifications)/, examples: EXAMPLES },
  'argo-rollouts': { name: 'Argo Rollouts', repository: 'argoproj/argo-rollouts', crds: /^manifests\/crds\//, examples: EXAMPLES, installers: 'quay.io/argoproj/argo-rollouts' },
  'argo-workflows': { name: 'Argo Workflows', repository: 'argoproj/argo-workflows', crds: /^manifests\/base\/crds\/full\//, examples: EXAMPLES, installers: 'quay.io/argoproj/workflow-controller' },
  'aws-load-balancer-controller': { name: 'AWS Load Balancer Controller', repository: 'kubernetes-sigs/aws-load-balancer-controller', crds: /^config\/crd\/(bases\/|gateway\/gateway\.k8s|aga\/aga\.k8s)/, examples: /^(config\/samples|docs\/examples)\// },
  'barman-cloud': { name: 'Barman Cloud plugin', repository: 'cloudnative-pg/plugin-barman-cloud', crds: BASES, examples: /^hack\/examples\// },
  calico: { name: 'Calico', repository: 'projectcalico/calico', crds: /^libcalico-go\/config\/crd\//, groups: /^crd\.projectcalico\.org$/, installers: 'tigera-operator' },
  'cert-manager': { name: 'cert-manager', repository: 'cert-manager/cert-manager', crds: /^deploy\/crds\//, installers: 'cert-manager quay.io/jetstack/cert-manager-controller' },
  cilium: { name: 'Cilium', repository: 'cilium/cilium', crds: /^crd-catalog\/cilium\/cilium\//, mirror: { repository: 'metio/kube-custom-resources-rs', folder: 'crd-catalog/cilium/cilium', licenseFile: '.reuse/dep5' } },
  'cloudnative-pg': { name: 'CloudNativePG', repository: 'cloudnative-pg/cloudnative-pg', crds: BASES, groups: /cnpg\.io$/, examples: /^docs\/src\/samples\//, installers: 'ghcr.io/cloudnative-pg/cloudnative-pg' },
  'cluster-api': { name: 'Cluster API', repository: 'kubernetes-sigs/cluster-api', crds: /^(core\/|(bootstrap|controlplane)\/kubeadm\/)?config\/crd\/bases\//, examples: /^test\/infrastructure\/docker\/(examples|templates)\// },
  contour: { name: 'Contour', repository: 'projectcontour/contour', crds: /^examples\/contour\/01-crds/, examples: EXAMPLES, installers: 'ghcr.io/projectcontour/contour' },
  crossplane: { name: 'Crossplane', repository: 'crossplane/crossplane', crds: /^cluster\/crds\//, examples: /^test\/e2e\/manifests\/(?!.*(invalid|validation))/, installers: 'crossplane' },
  'crunchy-postgres': { name: 'Crunchy Postgres Operator', repository: 'CrunchyData/postgres-operator', crds: BASES, examples: EXAMPLES },
  'envoy-gateway': { name: 'Envoy Gateway', repository: 'envoyproxy/gateway', crds: /^charts\/gateway-helm\/(charts\/crds\/)?crds\/generated\//, examples: EXAMPLES, installers: 'gateway-helm docker.io/envoyproxy/gateway' },
  'external-dns': { name: 'ExternalDNS', repository: 'kubernetes-sigs/external-dns', crds: /^(config\/crd\/standard\/|docs\/(contributing\/crd-source|sources\/crd)\/crd-manifest)/, examples: /^docs\/(sources|snippets)\// },
  'external-secrets': { name: 'External Secrets', repository: 'external-secrets/external-secrets', crds: /^config\/crds\/bases\//, examples: /^docs\/snippets\//, installers: 'external-secrets ghcr.io/external-secrets/external-secrets' },
  'external-snapshotter': { name: 'CSI Snapshotter', repository: 'kubernetes-csi/external-snapshotter', crds: /^client\/config\/crd\//, examples: EXAMPLES },
  flagger: { name: 'Flagger', repository: 'fluxcd/flagger', crds: /^artifacts\/flagger\/crd/, examples: /^artifacts\/examples\//, installers: 'flagger' },
  flux: { name: 'Flux', repository: 'fluxcd/flux2', components: 'manifests/crds/kustomization.yaml', crds: BASES, addedChoices: { ImageUpdateAutomation: FLUX_OPERATOR_KINDS }, examples: SAMPLES },
  gatekeeper: { name: 'Gatekeeper', repository: 'open-policy-agent/gatekeeper', crds: /^charts\/gatekeeper\/crds\//, examples: /^(example|demo)\//, installers: 'gatekeeper' },
  'gateway-api': { name: 'Gateway API', repository: 'kubernetes-sigs/gateway-api', crds: /^config\/crd\/(experimental|standard)\//, examples: EXAMPLES },
  'gpu-operator': { name: 'NVIDIA GPU Operator', repository: 'NVIDIA/gpu-operator', crds: BASES, examples: SAMPLES, installers: 'gpu-operator' },
  'grafana-operator': { name: 'Grafana Operator', repository: 'grafana/grafana-operator', crds: BASES, examples: EXAMPLES, installers: 'grafana-operator' },
  istio: { name: 'Istio', repository: 'istio/api', crds: /^kubernetes\/customresourcedefinitions/, examples: /^tests\/testdata\/.*-valid/, installers: 'istiod docker.io/istio/pilot' },
  'k3s-helm-controller': { name: 'K3s Helm Controller', repository: 'k3s-io/helm-controller', crds: /^pkg\/crds\/yaml\//, examples: /^manifests\/example/ },
  karpenter: { name: 'Karpenter', repository: 'aws/karpenter-provider-aws', crds: /^pkg\/apis\/crds\//, groups: /karpenter/, examples: EXAMPLES, installers: 'karpenter' },
  keda: { name: 'KEDA', repository: 'kedacore/keda', crds: BASES, examples: SAMPLES, installers: 'keda' },
  'knative-serving': { name: 'Knative Serving', repository: 'knative/serving', refs: /^knative-v(\d+\.\d+\.\d+)$/, crds: /^config\/core\/300-resources\//, groups: /^serving\./ },
  kubefed: { name: 'KubeFed', repository: 'kubernetes-retired/kubefed', crds: /^charts\/kubefed\/(charts\/controllermanager\/)?crds\//, examples: EXAMPLES, installers: 'kubefed' },
  kueue: { name: 'Kueue', repository: 'kubernetes-sigs/kueue', crds: /^config\/components\/crd\/bases\//, examples: /^site\/static\/examples\//, installers: 'kueue' },
  kyverno: { name: 'Kyverno', repository: 'kyverno/kyverno', crds: /^config\/crds\//, groups: /kyverno\.io$/, examples: /^test\/(best_practices|more)\// },
  longhorn: { name: 'Longhorn', repository: 'longhorn/longhorn', crds: /^deploy\/longhorn\.yaml/, examples: EXAMPLES, installers: 'longhorn' },
  'mariadb-operator': { name: 'MariaDB Operator', repository: 'mariadb-operator/mariadb-operator', crds: BASES, examples: EXAMPLES },
  metal3: { name: 'Metal3', repository: 'metal3-io/baremetal-operator', crds: /^config\/(base\/crds|crd)\/bases\//, examples: EXAMPLES },
  metallb: { name: 'MetalLB', repository: 'metallb/metallb', crds: BASES, examples: /^configsamples\//, installers: 'quay.io/metallb/controller' },
  multus: { name: 'Multus', repository: 'k8snetworkplumbingwg/network-attachment-definition-client', crds: /^artifacts\/networks-crd\.yaml/, examples: /^artifacts\// },
  nmstate: { name: 'Kubernetes NMState', repository: 'nmstate/kubernetes-nmstate', crds: /^deploy\/crds\//, examples: /^docs\/examples\// },
  'node-feature-discovery': { name: 'Node Feature Discovery', repository: 'kubernetes-sigs/node-feature-discovery', crds: /^deployment\/base\/nfd-crds\//, examples: EXAMPLES, installers: 'node-feature-discovery' },
  olm: { name: 'OLM API', repository: 'operator-framework/api', crds: /^crds\// },
  'open-cluster-management': { name: 'Open Cluster Management', repository: 'open-cluster-management-io/api', crds: /^(addon|cluster|operator|work)\/.*\.crd\.yaml/ },
  openshift: {
    name: 'OpenShift', repository: 'openshift/api', refs: /^release-(4\.(1\d|2[0-2]))$/, groups: /\.openshift\.io$/,
    crds: /^(?!vendor|tools|tests|payload|example|.*(featuregated|\.testsuite))\w+\/v\w+\/(zz_generated.crd-manifests\/)?[^/]*crd[^/]*\.yaml$/,
    aggregated: {
      file: 'openapi/openapi.json',
      kinds: [openshiftKind('apps', 'DeploymentConfig'), openshiftKind('build', 'BuildConfig'), openshiftKind('image', 'ImageStream'), openshiftKind('template', 'Template'), openshiftKind('user', 'Group', 'Cluster')],
    },
  },
  'openshift-logging': { name: 'OpenShift Logging', repository: 'openshift/cluster-logging-operator', refs: /^release-(5\.[6-9]|6\.\d+)$/, crds: BASES, examples: /^docs\/reference\/samples\// },
  opentelemetry: { name: 'OpenTelemetry Operator', repository: 'open-telemetry/opentelemetry-operator', crds: BASES, examples: SAMPLES },
  'prometheus-operator': { name: 'Prometheus Operator', repository: 'prometheus-operator/prometheus-operator', crds: /^example\/prometheus-operator-crd(-full)?\//, examples: EXAMPLES, installers: 'quay.io/prometheus-operator/prometheus-operator' },
  rook: { name: 'Rook', repository: 'rook/rook', crds: /^(deploy\/examples|cluster\/examples\/kubernetes\/ceph)\/crds\.yaml/, groups: /rook\.io$/, examples: /^deploy\/examples\//, installers: 'rook-ceph' },
  'sealed-secrets': { name: 'Sealed Secrets', repository: 'bitnami-labs/sealed-secrets', crds: /^helm\/sealed-secrets\/crds\//, examples: /^docs\/examples\// },
  'secrets-store-csi': { name: 'Secrets Store CSI Driver', repository: 'kubernetes-sigs/secrets-store-csi-driver', crds: BASES, examples: /^test\/bats\/tests\//, installers: 'secrets-store-csi-driver' },
  strimzi: { name: 'Strimzi', repository: 'strimzi/strimzi-kafka-operator', crds: /^install\/cluster-operator\/.*-Crd-/, examples: EXAMPLES, installers: 'strimzi-kafka-operator' },
  'system-upgrade-controller': { name: 'System Upgrade Controller', repository: 'rancher/system-upgrade-controller', crds: /^pkg\/crds\/yaml\//, examples: EXAMPLES },
  tailscale: { name: 'Tailscale Operator', repository: 'tailscale/tailscale', crds: /^cmd\/k8s-operator\/deploy\/crds\//, examples: /^cmd\/k8s-operator\/deploy\/examples\//, installers: 'tailscale-operator' },
  'tekton-operator': { name: 'Tekton Operator', repository: 'tektoncd/operator', crds: /^config\/base\/(generated-crds\/|300-)/, examples: /^config\/crs\// },
  'tekton-pipelines': { name: 'Tekton Pipelines', repository: 'tektoncd/pipeline', crds: /^config\/300-/, examples: EXAMPLES },
  traefik: { name: 'Traefik', repository: 'traefik/traefik', crds: /^docs\/content\/reference\/dynamic-configuration\/traefik\.[\w.]+_\w+\.yaml/, examples: /^docs\/content\// },
  'trust-manager': { name: 'trust-manager', repository: 'cert-manager/trust-manager', crds: /^deploy\/crds\//, installers: 'trust-manager' },
  velero: { name: 'Velero', repository: 'vmware-tanzu/velero', crds: /^config\/crd\/v(1|2alpha1)\/bases\// },
  'vertical-pod-autoscaler': { name: 'Vertical Pod Autoscaler', repository: 'kubernetes/autoscaler', refs: /^vertical-pod-autoscaler-(\d+\.\d+\.\d+)$/, crds: /^vertical-pod-autoscaler\/deploy\/vpa-v1-crd-gen/, examples: /^vertical-pod-autoscaler\/examples\// },
  victoriametrics: { name: 'VictoriaMetrics Operator', repository: 'VictoriaMetrics/operator', crds: /^config\/crd\/(bases\/|overlay\/crd\.descriptionless)/, examples: /^config\/examples\// },
  'zalando-postgres': { name: 'Zalando Postgres Operator', repository: 'zalando/postgres-operator', crds: /^charts\/postgres-operator\/crds\//, examples: /^manifests\// },
};
