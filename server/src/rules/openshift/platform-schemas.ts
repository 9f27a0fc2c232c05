// The settings of each platform in install-config.yaml, and of its machine pools. Those of rare platforms are left open.
import {
  all,
  ANY,
  BOOLEAN,
  INT32,
  INT64,
  listOf,
  MAPPING,
  object,
  openObject,
  STRING,
  STRINGS,
} from '../../schema/compact';
import type { Schema } from '../../schema/schema';

export const PLATFORMS = [
  'alibabacloud',
  'aws',
  'azure',
  'baremetal',
  'external',
  'gcp',
  'ibmcloud',
  'kubevirt',
  'libvirt',
  'none',
  'nutanix',
  'openstack',
  'ovirt',
  'powervc',
  'powervs',
  'vsphere',
];

const MAPPINGS = listOf(MAPPING);

export function poolPlatformSchema(): Schema {
  return object(all(MAPPING, PLATFORMS.join(' ')), poolSettings());
}

export function platformSchema(): Schema {
  const pools = poolSettings();
  const loadBalancer = openObject({ type: STRING });
  const onPremises = {
    ...all(STRING, 'apiVIP ingressVIP dnsRecordsType clusterOSImage'),
    ...all(STRINGS, 'apiVIPs ingressVIPs'),
    loadBalancer,
  };
  return object(all(MAPPING, PLATFORMS.join(' ')), {
    aws: object(
      all(STRING, 'region amiID hostedZone hostedZoneRole lbType publicIpv4Pool userProvisionedDNS ipFamily'),
      all(BOOLEAN, 'propagateUserTags preserveBootstrapIgnition bestEffortDeleteIgnition'),
      {
        subnets: STRINGS,
        vpc: object({ subnets: MAPPINGS }),
        userTags: MAPPING,
        serviceEndpoints: MAPPINGS,
        defaultMachinePlatform: pools.aws,
      },
    ),
    azure: object(
      all(
        STRING,
        'region cloudName armEndpoint clusterOSImage resourceGroupName baseDomainResourceGroupName userProvisionedDNS',
      ),
      all(STRING, 'networkResourceGroupName virtualNetwork controlPlaneSubnet computeSubnet outboundType ipFamily'),
      all(MAPPING, 'userTags customerManagedKey'),
      { subnets: MAPPINGS, allowSharedKeyAccess: BOOLEAN, defaultMachinePlatform: pools.azure },
    ),
    gcp: object(
      all(
        STRING,
        'projectID region network networkProjectID controlPlaneSubnet computeSubnet userProvisionedDNS firewallRulesManagement',
      ),
      all(MAPPINGS, 'userLabels userTags'),
      all(MAPPING, 'endpoint dns'),
      { defaultMachinePlatform: pools.gcp },
    ),
    baremetal: object(onPremises, baremetalSettings()),
    vsphere: object(onPremises, vsphereSettings(), { defaultMachinePlatform: pools.vsphere }),
    openstack: object(
      onPremises,
      all(
        STRING,
        'cloud region externalNetwork computeFlavor lbFloatingIP apiFloatingIP ingressFloatingIP machinesSubnet trunkSupport octaviaSupport',
      ),
      all(MAPPING, 'clusterOSImageProperties controlPlanePort'),
      { externalDNS: STRINGS, defaultMachinePlatform: pools.openstack },
    ),
    nutanix: object(
      onPremises,
      all(MAPPING, 'prismCentral defaultMachinePlatform'),
      all(MAPPINGS, 'prismElements failureDomains'),
      { subnetUUIDs: STRINGS, preloadedOSImageName: STRING, prismAPICallTimeout: INT64 },
    ),
    ovirt: openObject(all(STRING, 'api_vip ingress_vip'), all(STRINGS, 'api_vips ingress_vips'), { loadBalancer }),
    external: object(all(STRING, 'platformName cloudControllerManager')),
  });
}

function poolSettings() {
  const machine = { type: STRING, zones: STRINGS };
  return {
    aws: object(
      machine,
      all(STRING, 'amiID iamRole iamProfile'),
      all(MAPPING, 'metadataService cpuOptions hostPlacement'),
      {
        rootVolume: object(all(INT64, 'iops throughput size'), all(STRING, 'type kmsKeyARN')),
        additionalSecurityGroupIDs: STRINGS,
      },
    ),
    azure: object(
      machine,
      all(STRING, 'ultraSSDCapability vmNetworkingType'),
      all(MAPPING, 'bootDiagnostics osImage settings identity'),
      {
        osDisk: object({ diskSizeGB: INT32, diskType: STRING }, all(MAPPING, 'diskEncryptionSet securityProfile')),
        encryptionAtHost: BOOLEAN,
        dataDisks: MAPPINGS,
      },
    ),
    gcp: object(machine, all(STRING, 'secureBoot onHostMaintenance confidentialCompute serviceAccount'), {
      osDisk: object({ diskSizeGB: INT64, diskType: STRING, encryptionKey: MAPPING }),
      osImage: MAPPING,
      tags: STRINGS,
    }),
    openstack: object(machine, all(STRINGS, 'additionalNetworkIDs additionalSecurityGroupIDs'), {
      rootVolume: MAPPING,
      serverGroupPolicy: STRING,
    }),
    vsphere: object(all(INT32, 'cpus coresPerSocket'), {
      memoryMB: INT64,
      osDisk: object({ diskSizeGB: INT32 }),
      dataDisks: MAPPINGS,
      zones: STRINGS,
    }),
  };
}

function baremetalSettings(): Record<string, Schema> {
  const host = object(all(STRING, 'name role bootMACAddress bootMode hardwareProfile'), {
    bmc: object(all(STRING, 'address username password'), { disableCertificateVerification: BOOLEAN }),
    rootDeviceHints: MAPPING,
    networkConfig: ANY,
  });
  return {
    ...all(
      STRING,
      `
      libvirtURI externalBridge externalMACAddress bootstrapOSImage bmcVerifyCA
      bootstrapExternalStaticIP bootstrapExternalStaticGateway bootstrapExternalStaticDNS
      provisioningNetwork provisioningNetworkCIDR provisioningNetworkInterface provisioningNetworkGateway provisioningBridge
      provisioningMACAddress provisioningDHCPRange provisioningHostIP bootstrapProvisioningIP clusterProvisioningIP`,
    ),
    provisioningDHCPExternal: BOOLEAN,
    additionalNTPServers: STRINGS,
    defaultMachinePlatform: MAPPING,
    hosts: listOf(host),
  };
}

function vsphereSettings(): Record<string, Schema> {
  const topology = object(
    all(STRING, 'datacenter computeCluster datastore resourcePool folder template hostGroup'),
    all(STRINGS, 'networks tagIDs'),
  );
  return {
    ...all(
      STRING,
      'vCenter username password datacenter defaultDatastore folder cluster resourcePool network diskType',
    ),
    vcenters: listOf(object(all(STRING, 'server user password'), { port: INT32, datacenters: STRINGS })),
    failureDomains: listOf(object(all(STRING, 'name server region zone regionType zoneType'), { topology })),
    nodeNetworking: MAPPING,
    hosts: MAPPINGS,
  };
}
