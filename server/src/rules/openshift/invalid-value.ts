import { installConfigExample } from '../shared/examples';
import { choice, reportForms, type FormTable } from '../shared/value-forms';
import { installConfigRule } from './install-config';

const hyperthreading = choice('Enabled', 'Disabled');
const architecture = choice('amd64', 'arm64', 'ppc64le', 's390x');
const AZURE_CLOUDS = [
  'AzurePublicCloud',
  'AzureUSGovernmentCloud',
  'AzureChinaCloud',
  'AzureGermanCloud',
  'AzureStackCloud',
];
const CHOICES: FormTable = {
  additionalTrustBundlePolicy: choice('Proxyonly', 'Always'),
  publish: choice('External', 'Internal', 'Mixed'),
  credentialsMode: choice('Mint', 'Passthrough', 'Manual'),
  cpuPartitioningMode: choice('None', 'AllNodes'),
  'controlPlane.hyperthreading': hyperthreading,
  'compute[].hyperthreading': hyperthreading,
  'controlPlane.architecture': architecture,
  'compute[].architecture': architecture,
  'platform.*.loadBalancer.type': choice('OpenShiftManagedDefault', 'UserManaged'),
  'platform.azure.cloudName': choice(...AZURE_CLOUDS),
  'platform.vsphere.diskType': choice('thin', 'thick', 'eagerZeroedThick'),
  'platform.baremetal.provisioningNetwork': choice('Managed', 'Unmanaged', 'Disabled'),
};

export const invalidValue = installConfigRule({
  id: 'openshift/invalid-value',
  severity: 'error',
  summary: 'A field of install-config.yaml has a value that is not among its choices.',
  why: 'The installer refuses the file. Letter case matters, also in `Proxyonly`.',
  prevents: ['Unsupported value', 'supported values'],
  fixes: 'unsafe',
  example: installConfigExample(`
    additionalTrustBundlePolicy: «ProxyOnly»`),
  check: (root, { report }) => reportForms(root, CHOICES, report),
});
