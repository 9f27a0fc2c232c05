import { certificateName } from '../../../server/src/rules/kubespray/certificate-name';
import { componentVersion } from '../../../server/src/rules/kubespray/component-version';
import { floatingAddress } from '../../../server/src/rules/kubespray/floating-address';
import { wrongStructure } from '../../../server/src/rules/kubespray/wrong-structure';
import { wrongType } from '../../../server/src/rules/kubespray/wrong-type';
import { cluster } from '../../support/inventories';
import { testRule } from '../../support/rule-tester';

testRule(certificateName, {
  'finds a range and a port': cluster(
    '2.31.0',
    'supplementary_addresses_in_ssl_keys: [«10.0.0.0/24»]\napiserver_loadbalancer_domain_name: «lb.example.com:6443»',
  ),
  'takes names, wildcards, addresses and templates': cluster(
    '2.31.0',
    `supplementary_addresses_in_ssl_keys: [API.example.com, "*.example.com", "::1", "{{ a }}", ""]`,
  ),
});

testRule(floatingAddress, {
  "follows the load balancer's address": cluster(
    '2.31.0',
    'kube_vip_enabled: true\nkube_vip_address: "{{ loadbalancer_apiserver.address }}"\nloadbalancer_apiserver: {address: «192.0.2.2», port: 6443}',
    { message: /"worker1"/ },
  ),
  'takes a free address': cluster('2.31.0', 'kube_vip_enabled: true\nkube_vip_address: 192.0.2.100'),
  'is quiet without kube-vip': cluster('2.31.0', 'kube_vip_address: 192.0.2.1'),
});

testRule(componentVersion, {
  'finds a minor version that other tables lack': cluster('2.24.0', 'kube_version: «v1.29.1»', {
    message: /etcd_version.* for Kubernetes 1\.29/,
  }),
  'takes it with those versions named': cluster(
    '2.24.0',
    'kube_version: v1.29.1\netcd_version: v3.5.10\ncrictl_version: v1.28.0\npod_infra_version: "3.9"',
  ),
});

testRule(wrongStructure, {
  'finds a key that a template demands': cluster('2.31.0', 'coredns_external_zones:\n  - «zones»: [a]', {
    message: /needs nameservers/,
  }),
  'needs no key that is optional, or below one': cluster(
    '2.31.0',
    'coredns_external_zones: [{zones: [a], nameservers: [b]}]\nmetallb_config: {layer2: [a]}',
  ),
});

testRule(wrongType, {
  'finds a list where a template indents text': cluster('2.31.0', '«audit_policy_custom_rules»: [{level: None}]'),
});
