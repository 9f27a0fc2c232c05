import type { Field, Node } from '../../text/tree';
import { listed, show } from '../../text/wording';
import type { DocumentContext, ReportFn } from '../rule';
import { installConfigExample } from '../shared/examples';
import { given } from '../shared/fields';
import { installConfigRule, isRecentRelease, platformOf, platformsOf, poolsOf, zonesOf } from './install-config';

const WITH_REGIONS = ['aws', 'azure', 'gcp', 'ibmcloud'];
const WITH_ZONES_NAMED_BY_REGION = ['aws', 'gcp'];
const WITH_PRIVATE_CLUSTERS = ['alibabacloud', 'aws', 'azure', 'gcp', 'ibmcloud', 'powervs'];
const WITHOUT_CREDENTIALS = ['baremetal', 'external', 'none', 'vsphere'];

/** Settings that need others beside them. */
const NEEDS: Readonly<Record<string, Readonly<Record<string, readonly string[]>>>> = {
  aws: { hostedZone: ['subnets'], hostedZoneRole: ['hostedZone'] },
  azure: {
    virtualNetwork: ['networkResourceGroupName', 'controlPlaneSubnet', 'computeSubnet'],
    controlPlaneSubnet: ['virtualNetwork'],
    computeSubnet: ['virtualNetwork'],
  },
  gcp: {
    network: ['controlPlaneSubnet', 'computeSubnet'],
    controlPlaneSubnet: ['network'],
    computeSubnet: ['network'],
    networkProjectID: ['network'],
  },
};
/** What newer releases take in their place. */
const SUCCESSORS = new Map([
  ['subnets', 'vpc'],
  ['controlPlaneSubnet', 'subnets'],
  ['computeSubnet', 'subnets'],
]);

export const platformSettings = installConfigRule({
  id: 'openshift/platform-settings',
  severity: 'error',
  summary:
    "A platform's settings are incomplete, or the rest of install-config.yaml is written for another platform or region.",
  why:
    'The installer refuses the file. A cloud needs a region, its zones lie in that region, and an existing network needs its subnets. ' +
    'Only clouds have `publish: Internal` and a `credentialsMode`.',
  prevents: [
    'region must be specified',
    'Zone not in configured region',
    'for machine pool when cluster is using',
    'Internal publish strategy is not supported on',
  ],
  example: installConfigExample(`
    controlPlane:
      platform:
        aws:
          zones: [«us-east-1a»]
    platform:
      aws:
        region: eu-west-1`),
  check(root, context) {
    const platform = platformOf(root);
    if (platform?.kind !== 'map' || platform.hasUnknownKey) return;
    checkNeeds(platform, context.report);
    checkPools(root, platform, context.report);
    checkCloudOnly(root, platform.name, context);
  },
});

function checkNeeds(platform: Field, report: ReportFn): void {
  const lacksRegion = WITH_REGIONS.includes(platform.name) && !given(platform, 'region');
  if (lacksRegion) report(platform, `Required value: on ${platform.name} a region must be specified.`);
  for (const [name, needs] of Object.entries(NEEDS[platform.name] ?? {})) {
    const setting = given(platform, name);
    const missing = needs.filter((need) => !given(platform, need) && !given(platform, SUCCESSORS.get(need) ?? need));
    if (setting?.string && missing.length > 0)
      report(setting.key, `Required value: ${name} needs ${listed(missing)} beside it.`);
  }
}

function checkPools(root: Node, platform: Field, report: ReportFn): void {
  const settings = poolsOf(root).flatMap(platformsOf);
  for (const other of settings.filter(({ name }) => name !== platform.name && platform.name !== 'powervc')) {
    report(other.key, `A machine pool cannot specify ${other.name} when the cluster is using ${platform.name}.`, {
      related: [{ at: platform.key, message: "The cluster's platform" }],
    });
  }

  const region = WITH_ZONES_NAMED_BY_REGION.includes(platform.name) ? given(platform, 'region') : undefined;
  if (!region?.string) return;
  for (const zone of zonesOf(root, platform).filter(({ string }) => string?.startsWith(region.text) === false)) {
    report(zone, `The zone ${show(zone)} is not in the configured region ${show(region)}.`, {
      related: [{ at: region, message: 'The region' }],
    });
  }
}

function checkCloudOnly(root: Node, platform: string, context: DocumentContext): void {
  const details = { uncertain: !isRecentRelease(context) };
  const [publish, credentials] = [root.get('publish'), given(root, 'credentialsMode')];
  if (publish?.string === 'Internal' && !WITH_PRIVATE_CLUSTERS.includes(platform)) {
    const fault = `The Internal publish strategy is not supported on the platform ${platform}`;
    context.report(publish, `${fault}; only clouds have it.`, details);
  }
  if (credentials?.string && WITHOUT_CREDENTIALS.includes(platform)) {
    context.report(credentials.key, `credentialsMode cannot be set when using the platform ${platform}.`, details);
  }
}
