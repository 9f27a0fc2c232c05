import assert from 'node:assert/strict';
import { inventoryAssistant } from '../../server/src/assist/inventory';
import { HOSTS, VARS } from '../support/inventories';
import { ROOT, workspaceOf } from '../support/workspace';

/** `|` marks the cursor. */
function cursorIn(marked, kubesprayVersion = '2.27.0') {
  const entries = Object.entries<string>({ 'hosts.ini': HOSTS, ...marked });
  const [name, text] = entries.find(([, each]) => each.includes('|'))!;
  const { db } = workspaceOf(Object.fromEntries(entries.map(([key, each]) => [key, each.replace('|', '')])), {
    settings: { kubesprayVersion },
  });
  return { db, file: `${ROOT}/${name}`, offset: text.indexOf('|') };
}

const hover = (files) => inventoryAssistant.hover!(cursorIn(files))?.markdown.replaceAll('\\', '');
const offered = (files, release?) =>
  inventoryAssistant.complete!(cursorIn(files, release)).map(({ label, text }) => text ?? label);

describe('hover in an inventory', () => {
  it('gives the shape, default and releases, and who overrides it for which hosts', () => {
    const text = hover({ [VARS]: 'kubelet_max|_pods: 200\n', 'host_vars/worker2.yml': 'kubelet_max_pods: 50\n' })!;
    assert.match(text, /\*\*kubelet_max_pods\*\*: number[^]*Default: 110[^]*every known release/);
    assert.match(
      text,
      /k8s_cluster\.yml sets it to 200 for cp1 and worker1\n- host_vars\/worker2\.yml sets it to 50 for worker2/,
    );
  });

  it('names the successor of a removed variable', () => {
    assert.match(
      hover({ [VARS]: 'metallb_ip|_range: []\n' })!,
      /does not read this\. In Kubespray 2\.20\.0 to 2\.21\.0\. Use metallb_config/,
    );
  });

  it('works on a host line and within a template, and not on other text', () => {
    assert.match(hover({ 'hosts.ini': `${HOSTS}[all]\ncp1 acc|ess_ip=10.0.0.1\n` })!, /"10\.0\.0\.1" for cp1/);
    assert.match(hover({ [VARS]: 'a: "{{ dns_mo|de }}"\n' })!, /Values: "coredns"/);
    assert.equal(hover({ [VARS]: 'a: dns_mo|de\n' }), undefined);
  });

  it("shows no secret, nor any value of the owner's", () => {
    for (const name of ['weave_password', 'cilium_ipsec_key', 'db_login'])
      assert.match(hover({ [VARS]: `|${name}: planted\n` })!, /^(?![^]*planted)[^]*sets it/);
  });

  it('leads to the definitions', () => {
    const found = inventoryAssistant.definition!(
      cursorIn({ [VARS]: 'a: "{{ mi|ne }}"\n', 'group_vars/all.yml': '---\nmine: 1\n' }),
    );
    assert.deepEqual(found, [{ file: `${ROOT}/group_vars/all.yml`, start: 4, end: 8 }]);
  });
});

describe('completion in an inventory', () => {
  it("offers the release's variables that the file lacks", () => {
    const names = offered({ [VARS]: 'dns_mode: manual\nkube_|\n' });
    assert.deepEqual(
      ['kube_proxy_mode: ', 'loadbalancer_apiserver: ', 'dns_mode: ', 'ipv6_stack: '].map((name) =>
        names.includes(name),
      ),
      [true, true, false, false],
    );
  });

  it('offers values by release', () => {
    assert.deepEqual(offered({ [VARS]: 'kube_proxy_mode: |\n' }, '2.28.0'), ['iptables', 'ipvs', 'nftables']);
    assert.equal(offered({ [VARS]: 'kube_version: v1|\n' })[0], 'v1.31.4');
  });

  it('speaks INI in an INI file', () => {
    assert.deepEqual(offered({ 'hosts.ini': `${HOSTS}[all:vars]\nhelm_enabled=|\n` }), ['True', 'False']);
    assert.ok(offered({ 'hosts.ini': `${HOSTS}[all]\ncp1 acc|\n` }).includes('access_ip='));
    assert.ok(offered({ 'hosts.ini': `${HOSTS}|\n` }).includes('calico_rr'));
  });

  it('finds the variables of a YAML inventory while it is broken', () => {
    assert.ok(
      offered({ 'a/hosts.yml': 'kube_control_plane:\n  hosts:\n    a:\n      ip: 10.0.0.1\n      acc|\n' }).includes(
        'access_ip: ',
      ),
    );
  });

  it("offers nothing within a value, or in an inventory that is not Kubespray's", () => {
    assert.deepEqual(offered({ [VARS]: 'node_labels:\n  kube|\n' }), []);
    assert.deepEqual(offered({ 'hosts.ini': '[web]\nweb1\n', 'group_vars/web.yml': 'kube|\n' }), []);
  });
});
