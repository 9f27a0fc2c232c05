// The fields of kubeadm's own kinds.
import { onFirstUse } from '../../libraries';
import {
  all,
  ANY,
  BOOLEAN,
  DURATION,
  INT32,
  listOf,
  mapOf,
  MAPPING,
  object,
  STRING,
  STRINGS,
} from '../../schema/compact';
import type { Schema } from '../../schema/schema';

export const HEADER = all(STRING, 'apiVersion kind');
export const taints = (): Schema => listOf(object(all(STRING, 'key value effect timeAdded')));

export const v1beta3Kinds = onFirstUse(() => kindsOf(false));
export const v1beta4Kinds = onFirstUse(() => kindsOf(true));

function kindsOf(isV1beta4: boolean): ReadonlyMap<string, Schema> {
  const added = (fields: Record<string, Schema>) => (isV1beta4 ? fields : {});
  const dropped = (fields: Record<string, Schema>) => (isV1beta4 ? {} : fields);
  // The types of arguments are the business of kubeadm/extra-args, which can convert them.
  const extraArgs: Schema = isV1beta4 ? { ...ANY, items: object(all(ANY, 'name value')) } : ANY;
  const sources = all(MAPPING, 'fieldRef resourceFieldRef configMapKeyRef secretKeyRef fileKeyRef');
  const extras = {
    extraArgs,
    ...added({ extraEnvs: listOf(object(all(STRING, 'name value'), { valueFrom: object(sources) })) }),
  };
  const component = {
    ...extras,
    extraVolumes: listOf(object(all(STRING, 'name hostPath mountPath pathType'), { readOnly: BOOLEAN })),
  };
  const image = all(STRING, 'imageRepository imageTag');
  const endpoint = object({ advertiseAddress: STRING, bindPort: INT32 });
  const patches = object({ directory: STRING });
  const timeouts = object(
    all(DURATION, 'controlPlaneComponentHealthCheck kubeletHealthCheck kubernetesAPICall etcdAPICall'),
    all(DURATION, 'tlsBootstrap discovery upgradeManifests'),
  );
  const nodeRegistration = object(
    all(STRING, 'name criSocket imagePullPolicy'),
    { taints: taints(), kubeletExtraArgs: extraArgs, ignorePreflightErrors: STRINGS },
    added({ imagePullSerial: BOOLEAN }),
  );
  const run = { ...HEADER, nodeRegistration, patches, skipPhases: STRINGS, ...added({ dryRun: BOOLEAN, timeouts }) };
  const steps = all(STRINGS, 'ignorePreflightErrors skipPhases');
  const upgrade = {
    ...steps,
    patches,
    imagePullPolicy: STRING,
    ...all(BOOLEAN, 'certificateRenewal dryRun etcdUpgrade imagePullSerial'),
  };
  const target = {
    kubernetesVersion: STRING,
    ...all(BOOLEAN, 'allowExperimentalUpgrades allowRCUpgrades printConfig'),
  };
  const token = object(all(STRING, 'token description expires'), all(STRINGS, 'usages groups'), { ttl: DURATION });
  const etcd = object({
    local: object(image, extras, { dataDir: STRING }, all(STRINGS, 'serverCertSANs peerCertSANs')),
    external: object({ endpoints: STRINGS }, all(STRING, 'caFile certFile keyFile'), added({ httpEndpoints: STRINGS })),
  });

  const kinds = {
    InitConfiguration: object(run, {
      bootstrapTokens: listOf(token),
      localAPIEndpoint: endpoint,
      certificateKey: STRING,
    }),
    JoinConfiguration: object(run, {
      caCertPath: STRING,
      controlPlane: object({ localAPIEndpoint: endpoint, certificateKey: STRING }),
      discovery: object(dropped({ timeout: DURATION }), {
        bootstrapToken: object(all(STRING, 'token apiServerEndpoint'), {
          caCertHashes: STRINGS,
          unsafeSkipCAVerification: BOOLEAN,
        }),
        file: object({ kubeConfigPath: STRING }),
        tlsBootstrapToken: STRING,
      }),
    }),
    ClusterConfiguration: object(HEADER, {
      ...all(STRING, 'kubernetesVersion controlPlaneEndpoint certificatesDir imageRepository clusterName'),
      ...added({ encryptionAlgorithm: STRING, proxy: object({ disabled: BOOLEAN }) }),
      ...added(all(DURATION, 'certificateValidityPeriod caCertificateValidityPeriod')),
      etcd,
      networking: object(all(STRING, 'serviceSubnet podSubnet dnsDomain')),
      apiServer: object(component, { certSANs: STRINGS }, dropped({ timeoutForControlPlane: DURATION })),
      controllerManager: object(component),
      scheduler: object(component),
      dns: object(image, added({ disabled: BOOLEAN })),
      featureGates: mapOf(BOOLEAN),
    }),
    ...added({
      ResetConfiguration: object(HEADER, steps, {
        ...all(BOOLEAN, 'cleanupTmpDir dryRun force'),
        ...all(STRING, 'certificatesDir criSocket'),
        unmountFlags: STRINGS,
        timeouts,
      }),
      UpgradeConfiguration: object(HEADER, {
        apply: object(upgrade, target, { forceUpgrade: BOOLEAN }),
        diff: object({ kubernetesVersion: STRING, contextLines: INT32 }),
        node: object(upgrade),
        plan: object(target, all(BOOLEAN, 'dryRun etcdUpgrade'), { ignorePreflightErrors: STRINGS }),
        timeouts,
      }),
    }),
  };
  return new Map(Object.entries(kinds));
}
