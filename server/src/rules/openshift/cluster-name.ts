import { dnsSubdomain } from '../../kubernetes/api/names';
import { installConfigExample } from '../shared/examples';
import { given } from '../shared/fields';
import { domainName, reportForm, type ValueForm } from '../shared/value-forms';
import { installConfigRule, isRecentRelease, platformOf } from './install-config';

const LONGEST_NAME = 54;
const LONGEST_DOMAIN = 253;
const ON_PREMISES = ['baremetal', 'nutanix', 'openstack', 'vsphere'];

const baseDomain: ValueForm = { ...domainName, fault: (text) => dnsSubdomain.fault(text.replace(/\.$/, '')) };

export const clusterName = installConfigRule({
  id: 'openshift/cluster-name',
  severity: 'error',
  summary: "The cluster's name or base domain is missing, or cannot be part of a DNS name.",
  why:
    `The installer refuses the file: every address of the cluster ends in \`NAME.BASEDOMAIN\`. The name has at most ${LONGEST_NAME} characters, ` +
    `and starts with a letter on GCP and Azure.`,
  prevents: ['a lowercase RFC 1123 subdomain must consist of', 'cluster name must begin with a lower-case letter'],
  fixes: 'unsafe',
  example: installConfigExample(`
    metadata:
      name: «Lab_1»`),
  check(root, context) {
    const { report } = context;
    const platform = platformOf(root)?.name ?? '';
    const metadata = root.get('metadata');
    const [name, domain] = [given(metadata, 'name'), given(root, 'baseDomain')];
    if (!name && !metadata?.isUnknown)
      report(metadata ?? root, 'Required value: install-config.yaml lacks metadata.name.');
    if (!domain) report(root.field('baseDomain') ?? root, 'Required value: install-config.yaml lacks baseDomain.');
    const isNameWrong = name && reportForm(name, nameForm(platform), report);
    const isDomainWrong = domain && reportForm(domain, baseDomain, report);
    if (!name?.string || isNameWrong) return;
    if (name.text.includes('.') && ON_PREMISES.includes(platform)) {
      report(name, `On ${platform} the cluster name must not contain ".".`, { uncertain: !isRecentRelease(context) });
    }
    if (domain?.string && !isDomainWrong && `${name.text}.${domain.text.replace(/\.$/, '')}`.length > LONGEST_DOMAIN) {
      report(domain, `The cluster's name and baseDomain together must be no more than ${LONGEST_DOMAIN} characters.`);
    }
  },
});

function nameForm(platform: string): ValueForm {
  return {
    ...domainName,
    title: 'a cluster name',
    fault(text) {
      if (text.length > LONGEST_NAME)
        return `it has ${text.length} characters and must be no more than ${LONGEST_NAME}`;
      const needsLetter = (platform === 'gcp' || platform === 'azure') && !/^[a-z]/.test(text);
      return (
        dnsSubdomain.fault(text) ?? (needsLetter ? `on ${platform} it must begin with a lower-case letter` : undefined)
      );
    },
  };
}
