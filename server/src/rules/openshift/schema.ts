// The fields of install-config.yaml.
import { onFirstUse } from '../../libraries';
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
import { platformSchema, poolPlatformSchema } from './platform-schemas';

export const installConfigSchema = onFirstUse(() => {
  const pool = object(all(STRING, 'name hyperthreading architecture'), all(ANY, 'fencing diskSetup management'), {
    replicas: INT64,
    platform: poolPlatformSchema(),
  });
  const clusterNetwork = listOf(object({ cidr: STRING, hostPrefix: INT32, hostSubnetLength: INT32 }));
  const mirrors = listOf(object(all(STRING, 'source sourcePolicy'), { mirrors: STRINGS }));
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
      platform: platformSchema(),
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
