// What the programs cannot tell: names that their help hides, and releases of which there is no build to run.
// The facts are from Kubernetes' release notes and source, and from the release tables of Gardener and Sidero Labs.
import type { Component, Section } from '../../server/src/kubernetes/components/table-format';

/** Each is a list of names with white space between. */
export interface Changes {
  readonly added?: string;
  readonly removed?: string;
  readonly lockedOn?: string;
  readonly lockedOff?: string;
}

export const ANNOUNCED: Record<string, Partial<Record<Section, Changes>>> = {
  '1.35': {
    kubelet: { removed: 'pod-infra-container-image' },
    plugins: { added: 'NodeDeclaredFeatureValidator' },
    gates: {
      added: `AuthorizePodWebsocketUpgradeCreatePermission CRDObservedGenerationTracking
        CSIServiceAccountTokenSecrets ChangeContainerStatusOnKubeletRestart
        CloudControllerManagerWatchBasedRoutesReconciliation ConstrainedImpersonation DRADeviceTaintRules
        GangScheduling GenericWorkload ImageVolumeWithDigest InPlacePodLevelResourcesVerticalScaling
        MutablePVNodeAffinity MutablePodResourcesForSuspendedJobs MutableSchedulingDirectivesForSuspendedJobs
        NodeDeclaredFeatures OpportunisticBatching RestartAllContainersOnContainerExits
        StructuredAuthenticationConfigurationJWKSMetrics TaintTolerationComparisonOperators
        UserNamespacesHostNetworkSupport VolumeLimitScaling`,
      removed: `AllowServiceLBStatusOnNonLB ComponentSLIs CronJobsScheduledAnnotation LoadBalancerIPMode
        PodIndexLabel ProbeHostPodSecurityStandards SizeMemoryBackedVolumes StatefulSetAutoDeletePVC
        StrictCostEnforcementForVAP StrictCostEnforcementForWebhooks UserNamespacesPodSecurityStandards`,
      lockedOn: `AggregatedDiscoveryRemoveBetaType DisableAllocatorDualWrite DynamicResourceAllocation
        ExecProbeTimeout ImageMaximumGCAge InPlacePodVerticalScaling JobManagedBy PodObservedGenerationTracking
        PreferSameTrafficDistribution SupplementalGroupsPolicy SystemdWatchdog`,
      lockedOff: 'AllowOverwriteTerminationGracePeriodSeconds',
    },
  },
  '1.36': {
    plugins: { added: 'JobValidation PodGroupProtection PodGroupWorkloadExists PodResizeValidator' },
    gates: {
      added: `AllowServiceExternalIPs AtomicFIFO CRIListStreaming ControllerManagerReleaseLeaderElectionLockOnExit
        DRAListTypeAttributes DRANodeAllocatableResources DRAResourceClaimGranularStatusAuthorization
        DRAResourcePoolStatus DRAWorkloadResourceClaims DeclarativeValidationBeta ExtendWebSocketsToKubelet
        InPlacePodVerticalScalingInitContainers ManifestBasedAdmissionControlConfig NativeHistograms
        PLEGOnDemandRelist PersistentVolumeClaimUnusedSinceTime PodLevelResourceManagers PodsAPI
        ReloadKubeletClientCAFile ResourceHealthStatusMessage ServiceCIDRStatusFieldWiping ShardedListAndWatch
        StaleControllerConsistencyDaemonSet StaleControllerConsistencyJob StaleControllerConsistencyReplicaSet
        StaleControllerConsistencyStatefulSet TopologyAwareWorkloadScheduling WorkloadAwarePreemption
        WorkloadWithJob`,
      removed: `CSIMigrationPortworx HonorPVReclaimPolicy InPlacePodVerticalScalingAllocatedStatus
        InTreePluginPortworxUnregister MemoryManager ServiceTrafficDistribution
        StructuredAuthorizationConfiguration TopologyAwareHints WatchFromStorageWithoutResourceVersion`,
      lockedOn: `CSIServiceAccountTokenSecrets DRAAdminAccess DeclarativeValidation DisableNodeKubeProxyVersion
        ExternalServiceAccountTokenSigner ImageVolume KubeletFineGrainedAuthz KubeletPSI
        KubeletPodResourcesDynamicResources KubeletPodResourcesGet MutableCSINodeAllocatableCount NodeLogQuery
        ProcMountType SELinuxChangePolicy SELinuxMountReadWriteOncePod UserNamespacesSupport VolumeAttributesClass`,
      lockedOff: 'GitRepoVolumeDriver SeparateCacheWatchRPC',
    },
  },
  '1.37': {
    kubelet: {
      removed: `application-metrics-count-limit boot-id-file container-hints containerd containerd-namespace
        enable-load-reader event-storage-age-limit event-storage-event-limit global-housekeeping-interval
        log-cadvisor-usage machine-id-file storage-driver-buffer-duration storage-driver-db storage-driver-host
        storage-driver-password storage-driver-secure storage-driver-table storage-driver-user`,
    },
    gates: {
      added: `APIServerWebhookAuthenticationToken AtomicWriteVolumeUserFields CompositePodGroup
        ConsistentListFromCacheSkipTimeoutFallback DRADerivedAttributes DRADeviceCompatibilityGroups
        DRAFractionalCapacityRange DRAOptionalNodeOperations DRAPartitionableDevicesType DefaultPodSysctls
        EmptyDirVolumeMode EtcdRangeStream EvictionRequestAPI ExcludeAdmissionWebhookVirtualResources
        GRPCContainerProbeTLS H2CContainerProbe HPAGeneration HPAOptimizedSelectorStore HugepageAwareEviction
        InPlacePodVerticalScalingMemoryBackedVolumes InPlacePodVerticalScalingSchedulerPreemption
        InterPodAffinityHostnameFastPath KubeProxyIPVS KubeProxyNFTablesLocalhostNodePorts
        KubeletAllocatedPodsEndpoint NFTablesNetlink NodeControllerLeaseCircuitBreaker NodeLifecycleConditions
        PodGroupPreemptionPolicy PodLevelResourcesFixDefaulting PodLevelResourcesFixKubeletQOSClass
        SchedulerPreQueueingHints StaleControllerConsistencyHPA StatefulSetRecreateStrategy VolumeBindMountOptions`,
      removed: `APIServerTracing AnonymousAuthConfigurableEndpoints AnyVolumeDataSource AuthorizeNodeWithSelectors
        AuthorizeWithSelectors BtreeWatchCache ConsistentListFromCache GangScheduling JobBackoffLimitPerIndex
        JobPodReplacementPolicy JobSuccessPolicy LogarithmicScaleDown OrderedNamespaceDeletion
        PodLifecycleSleepAction PodLifecycleSleepActionAllowZero PreventStaticPodAPIReferences
        RelaxedDNSSearchValidation ResilientWatchCacheInitialization RetryGenerateName SchedulerQueueingHints
        SidecarContainers StreamingCollectionEncodingToJSON StreamingCollectionEncodingToProtobuf
        WorkloadAwarePreemption`,
      lockedOn: `DRAExtendedResource DRAPrioritizedList DRAResourceClaimDeviceStatus
        DisableCPUQuotaWithExclusiveCPUs HPAConfigurableTolerance HostnameOverride
        InPlacePodVerticalScalingInitContainers NodeDeclaredFeatures PLEGOnDemandRelist
        PodReadyToStartContainersCondition RelaxedServiceNameValidation`,
      lockedOff: 'DeclarativeValidationTakeover',
    },
  },
};

/** Flags that a program may take though its help leaves them out. The programs are asked about each. */
export const HIDDEN_FLAGS: Partial<Record<Component, string>> = {
  'kube-apiserver': `apiserver-count audit-webhook-batch-initial-backoff cloud-config cloud-provider
    cloud-provider-gce-l7lb-src-cidrs cloud-provider-gce-lb-src-cidrs default-watch-cache-size enable-logs-handler
    kubelet-port kubelet-read-only-port`,
  'kube-controller-manager': `allow-untagged-cloud cloud-provider-gce-lb-src-cidrs horizontal-pod-autoscaler-downscale-delay
    horizontal-pod-autoscaler-upscale-delay node-sync-period volume-host-allow-local-loopback volume-host-cidr-denylist`,
  kubelet: 'azure-container-registry-config containerd-namespace',
  'kube-proxy': 'healthz-port metrics-port',
};

/** Names that went before the oldest release, which makes them more than a guess in any later one. */
export const REMOVED_EARLIER: Partial<Record<Section, string>> = {
  'kube-apiserver': `address alsologtostderr basic-auth-file insecure-bind-address insecure-port kubelet-https
    log-dir log-file log-file-max-size logtostderr master-service-namespace port service-account-api-audiences
    target-ram-mb`,
  'kube-controller-manager': `address alsologtostderr deleting-pods-burst deleting-pods-qps enable-taint-manager
    experimental-cluster-signing-duration horizontal-pod-autoscaler-use-rest-clients log-dir log-file
    log-file-max-size logtostderr pod-eviction-timeout port register-retry-count`,
  'kube-scheduler': `address alsologtostderr lock-object-name lock-object-namespace log-dir log-file
    log-file-max-size logtostderr policy-config-file policy-configmap port`,
  kubelet: `allow-privileged alsologtostderr cni-bin-dir cni-cache-dir cni-conf-dir container-runtime
    docker-endpoint dynamic-config-dir image-pull-progress-deadline log-dir log-file log-file-max-size logtostderr
    master-service-namespace network-plugin network-plugin-mtu non-masquerade-cidr`,
  plugins: `DenyEscalatingExec DenyExecOnPrivileged PodPreset PodSecurityPolicy`,
  gates: `AdvancedAuditing AllowInsecureBackendProxy AttachVolumeLimit BalanceAttachedNodeVolumes BlockVolume
    BoundServiceAccountTokenVolume CRIContainerLogRotation CSIBlockVolume CSIDriverRegistry CSIInlineVolume
    CSIMigration CSIMigrationAWS CSIMigrationAWSComplete CSIMigrationAzureDisk CSIMigrationAzureDiskComplete
    CSIMigrationAzureFileComplete CSIMigrationGCE CSIMigrationGCEComplete CSIMigrationOpenStack
    CSIMigrationOpenStackComplete CSIMigrationvSphere CSIMigrationvSphereComplete CSINodeInfo CSIServiceAccountToken
    CSIStorageCapacity CSIVolumeFSGroupPolicy CSRDuration ConfigurableFSGroupPolicy ControllerManagerLeaderMigration
    CronJobControllerV2 CronJobTimeZone DaemonSetUpdateSurge DefaultPodTopologySpread DelegateFSGroupToCSIDriver
    DevicePlugins DisableAcceleratorUsageMetrics DownwardAPIHugePages DryRun DynamicKubeletConfig EndpointSlice
    EndpointSliceNodeName EndpointSliceProxying EndpointSliceTerminatingCondition EphemeralContainers EvenPodsSpread
    ExpandCSIVolumes ExpandInUsePersistentVolumes ExpandPersistentVolumes ExternalPolicyForExternalIP
    GRPCContainerProbe GenericEphemeralVolume HugePageStorageMediumSize HyperVContainer IPv6DualStack IdentifyPodOS
    ImmutableEphemeralVolumes IndexedJob IngressClassNamespacedParams JobMutableNodeSchedulingDirectives
    JobTrackingWithFinalizers KubeletCredentialProviders LegacyNodeRoleBehavior
    LegacyServiceAccountTokenNoAutoGeneration LocalStorageCapacityIsolation MixedProtocolLBService
    MultiCIDRRangeAllocator NamespaceDefaultLabelName NetworkPolicyEndPort NetworkPolicyStatus
    NodeDisruptionExclusion NodeLease NonPreemptingPriority OpenAPIV3 PodAffinityNamespaceSelector
    PodDisruptionBudget PodHasNetworkCondition PodOverhead PodSecurity PreferNominatedNode
    ProbeTerminationGracePeriod RetroactiveDefaultStorageClass RootCAConfigMap RotateKubeletClientCertificate
    RunAsGroup RuntimeClass SCTPSupport SeccompDefault SelectorIndex ServiceAccountIssuerDiscovery
    ServiceAppProtocol ServiceIPStaticSubrange ServiceInternalTrafficPolicy ServiceLBNodePortControl
    ServiceLoadBalancerClass ServiceLoadBalancerFinalizer ServiceNodeExclusion ServiceTopology SetHostnameAsFQDN
    StartupProbe StatefulSetMinReadySeconds StorageObjectInUseProtection StreamingProxyRedirects
    SupportIPVSProxyMode SupportNodePidsLimit SupportPodPidsLimit SuspendJob Sysctls TTLAfterFinished
    TaintBasedEvictions TokenRequest TokenRequestProjection TopologyManager UserNamespacesStatelessPodsSupport
    ValidateProxyRedirects VolumePVCDataSource VolumeSnapshotDataSource VolumeSubpath WarningHeaders
    WindowsEndpointSliceProxying WindowsGMSA WindowsHostProcessContainers WindowsRunAsUserName`,
};
