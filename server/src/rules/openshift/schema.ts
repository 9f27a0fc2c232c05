// The fields of install-config.yaml. A platform's own settings are left open, but for those that rules read.
import { onFirstUse } from '../../libraries';
import { all, ANY, BOOLEAN, INT32, INT64, listOf, MAPPING, object, openObject, STRING, STRINGS } from '../../schema/compact';

export const PLATFORMS = 'alibabacloud aws azure baremetal external gcp ibmcloud kubevirt libvirt none nutanix openstack ovirt powervc powervs vsphere';

export const installConfigSchema = onFirstUse(() => {
  const pool = object(all(STRING, 'name hyperthreading architecture'), all(ANY, 'fencing diskSetup management'), { replicas: INT64, platform: MAPPING });
  const clusterNetwork = listOf(object({ cidr: STRING, hostPrefix: INT32, hostSubnetLength: INT32 }));
  const mirrors = listOf(object(all(STRING, 'source sourcePolicy'), { mirrors: STRINGS }));
  const virtualIps = { ...all(STRING, 'apiVIP ingressVIP'), ...all(STRINGS, 'apiVIPs ingressVIPs'), loadBalancer: openObject({ type: STRING }) };
  return object(
    all(STRING, 'apiVersion kind baseDomain sshKey additionalTrustBundle additionalTrustBundlePolicy'),
    all(STRING, 'publish credentialsMode cpuPartitioningMode featureSet osImageStream'),
    all(mirrors, 'imageDigestSources imageContentSources'),
    all(pool, 'controlPlane arbiter'),
    {
      metadata: openObject({ name: STRING }),
      compute: listOf(pool),
      networking: object(all(STRING, 'networkType type machineCIDR serviceCIDR'), {
        machineNetwork: listOf(object({ cidr: STRING })),
        clusterNetwork,
        clusterNetworks: clusterNetwork,
        serviceNetwork: STRINGS,
        clusterNetworkMTU: INT64,
        ovnKubernetesConfig: object({ ipv4: object({ internalJoinSubnet: STRING }) }),
      }),
      platform: object(all(MAPPING, PLATFORMS), all(openObject(virtualIps), 'nutanix openstack vsphere'), {
        ovirt: openObject(all(STRING, 'api_vip ingress_vip'), all(STRINGS, 'api_vips ingress_vips'), { loadBalancer: virtualIps.loadBalancer }),
        baremetal: openObject(virtualIps, all(STRING, 'provisioningNetwork provisioningNetworkCIDR'), {
          hosts: listOf(openObject(all(STRING, 'name role bootMACAddress'))),
        }),
      }),
      // Its own rule checks its type, and can mend it.
      pullSecret: ANY,
      proxy: object(all(STRING, 'httpProxy httpsProxy noProxy')),
      fips: BOOLEAN,
      featureGates: STRINGS,
      bootstrapInPlace: object({ installationDisk: STRING }),
      capabilities: object({ baselineCapabilitySet: STRING, additionalEnabledCapabilities: STRINGS }),
      operatorPublishingStrategy: object(all(STRING, 'ingress apiserver')),
      pki: MAPPING,
    },
  );
});
