// The fields of the kubelet's and kube-proxy's configurations, in all releases up to 1.37.
import { onFirstUse } from '../../libraries';
import {
  all,
  ANY,
  BOOLEAN,
  DURATION,
  INT32,
  INT64,
  listOf,
  mapOf,
  MAPPING,
  object,
  STRING,
  STRINGS,
} from '../../schema/compact';
import { HEADER, taints } from './schemas';

const logging = () =>
  object({
    format: STRING,
    flushFrequency: ANY,
    verbosity: INT32,
    vmodule: listOf(object({ filePattern: STRING, verbosity: INT32 })),
    options: object(all(object({ splitStream: BOOLEAN, infoBufferSize: { type: 'quantity' } }), 'json text')),
  });

export const kubeletSchema = onFirstUse(() =>
  object(
    HEADER,
    all(
      BOOLEAN,
      `
    cgroupsPerQOS cpuCFSQuota enableContentionProfiling enableControllerAttachDetach enableDebugFlagsHandler
    enableDebuggingHandlers enableProfilingHandler enableServer enableSystemLogHandler enableSystemLogQuery failCgroupV1
    failSwapOn kernelMemcgNotification localStorageCapacityIsolation makeIPTablesUtilChains mergeDefaultEvictionSettings
    protectKernelDefaults registerNode rotateCertificates runOnce seccompDefault serializeImagePulls serverTLSBootstrap
    singleProcessOOMKill`,
    ),
    all(
      STRING,
      `
    address cgroupDriver cgroupRoot clusterDomain configMapAndSecretChangeDetectionStrategy containerLogMaxSize
    containerRuntimeEndpoint contentType cpuManagerPolicy hairpinMode healthzBindAddress imagePullCredentialsVerificationPolicy
    imageServiceEndpoint kubeReservedCgroup kubeletCgroups memoryManagerPolicy memoryReservationPolicy podCIDR podLogsDir
    providerID reservedSystemCPUs resolvConf showHiddenMetricsForVersion staticPodPath staticPodURL systemCgroups
    systemReservedCgroup tlsCertFile tlsMinVersion tlsPrivateKeyFile topologyManagerPolicy topologyManagerScope volumePluginDir`,
    ),
    all(
      DURATION,
      `
    containerLogMonitorInterval cpuCFSQuotaPeriod cpuManagerReconcilePeriod evictionPressureTransitionPeriod fileCheckFrequency
    httpCheckFrequency imageMaximumGCAge imageMinimumGCAge nodeStatusReportFrequency nodeStatusUpdateFrequency
    runtimeRequestTimeout shutdownGracePeriod shutdownGracePeriodCriticalPods streamingConnectionIdleTimeout syncFrequency
    volumeStatsAggPeriod`,
    ),
    all(
      INT32,
      `
    containerLogMaxFiles containerLogMaxWorkers eventBurst eventRecordQPS evictionMaxPodGracePeriod healthzPort
    imageGCHighThresholdPercent imageGCLowThresholdPercent iptablesDropBit iptablesMasqueradeBit kubeAPIBurst kubeAPIQPS
    maxParallelImagePulls maxPods nodeLeaseDurationSeconds nodeStatusMaxImages oomScoreAdj podsPerCore port readOnlyPort
    registryBurst registryPullQPS`,
    ),
    all(
      STRINGS,
      'allowedUnsafeSysctls clusterDNS enforceNodeAllocatable preloadedImagesVerificationAllowlist tlsCipherSuites',
    ),
    all(
      mapOf(STRING),
      `
    cpuManagerPolicyOptions defaultPodSysctls evictionHard evictionMinimumReclaim evictionSoft evictionSoftGracePeriod
    kubeReserved qosReserved systemReserved topologyManagerPolicyOptions`,
    ),
    all(INT64, 'maxOpenFiles podPidsLimit'),
    {
      authentication: object({
        anonymous: object({ enabled: BOOLEAN }),
        webhook: object({ enabled: BOOLEAN, cacheTTL: DURATION }),
        x509: object({ clientCAFile: STRING }),
      }),
      authorization: object({
        mode: STRING,
        webhook: object(all(DURATION, 'cacheAuthorizedTTL cacheUnauthorizedTTL')),
      }),
      crashLoopBackOff: object({ maxContainerRestartPeriod: DURATION }),
      featureGates: mapOf(BOOLEAN),
      logging: logging(),
      memorySwap: object({ swapBehavior: STRING }),
      memoryThrottlingFactor: { type: 'number' },
      registerWithTaints: taints(),
      reservedMemory: listOf(object({ numaNode: INT32, limits: MAPPING })),
      shutdownGracePeriodByPodPriority: listOf(object({ priority: INT32, shutdownGracePeriodSeconds: INT64 })),
      staticPodURLHeader: mapOf(STRINGS),
      tlsCurvePreferences: listOf(INT32),
      tracing: object({ endpoint: STRING, samplingRatePerMillion: INT32 }),
      userNamespaces: object({ idsPerPod: INT64 }),
    },
  ),
);

export const kubeProxySchema = onFirstUse(() => {
  const syncing = all(DURATION, 'syncPeriod minSyncPeriod');
  const masquerading = { ...syncing, masqueradeBit: INT32, masqueradeAll: BOOLEAN };
  return object(
    HEADER,
    all(STRING, 'bindAddress clusterCIDR detectLocalMode healthzBindAddress hostnameOverride metricsBindAddress'),
    all(STRING, 'mode portRange showHiddenMetricsForVersion'),
    all(BOOLEAN, 'bindAddressHardFail enableProfiling windowsRunAsService'),
    {
      clientConnection: object(all(STRING, 'kubeconfig acceptContentTypes contentType'), {
        qps: { type: 'number' },
        burst: INT32,
      }),
      configSyncPeriod: DURATION,
      conntrack: object(
        all(INT32, 'maxPerCore min'),
        all(DURATION, 'tcpEstablishedTimeout tcpCloseWaitTimeout udpTimeout udpStreamTimeout'),
        { tcpBeLiberal: BOOLEAN },
      ),
      detectLocal: object(all(STRING, 'bridgeInterface interfaceNamePrefix')),
      featureGates: mapOf(BOOLEAN),
      iptables: object(masquerading, { localhostNodePorts: BOOLEAN }),
      ipvs: object(syncing, all(DURATION, 'tcpTimeout tcpFinTimeout udpTimeout'), {
        scheduler: STRING,
        excludeCIDRs: STRINGS,
        strictARP: BOOLEAN,
      }),
      logging: logging(),
      nftables: object(masquerading),
      nodePortAddresses: STRINGS,
      oomScoreAdj: INT32,
      winkernel: object(
        all(STRING, 'networkName sourceVip rootHnsEndpointName'),
        all(BOOLEAN, 'enableDSR forwardHealthCheckVip'),
      ),
    },
  );
});
