import assert from 'node:assert/strict';
import { checkJson, folderWith, kubeproof } from '../support/cli';
import { HOSTS } from '../support/inventories';
import { dice } from '../support/random';
import { findingsOf } from '../support/rule-tester';
import { ROOT, workspaceOf } from '../support/workspace';

describe('files that are no inventory', () => {
  const others = {
    'tox.ini': '[tox]\nenvlist = py3\n\n[testenv]\ndeps =\n    ansible_lint\n    pytest\ncommands = pytest -k a b\n',
    'pytest.ini': '[pytest]\nmarkers =\n    slow: takes a while\n    fast: does not\n',
    'files/php.ini': '[PHP]\nengine=On\nshort_open_tag=false\n',
    'files/hosts': '127.0.0.1 localhost\n10.0.0.1 db db.example.com\n',
    'inventory/hosts': '10.0.0.1 db db.example.com\n',
    'inventory/README': 'See [the guide] for how to add a host.\n',
    'inventory/settings.ini': '[ec2]\nregions = all\ncache = false\n',
    'terraform/inventory.ini': '[web]\n%{ for host in hosts ~}\n${host.name} ansible_host=${host.ip}\n%{ endfor ~}\n',
    'script/inventory.json': '{"all": {"children": ["web"]}, "web": {"hosts": ["a"]}, "_meta": {"hostvars": {}}}',
    'values.yaml': 'ingress:\n  hosts:\n    - a.example.com\n',
    'gh/hosts.yml': 'github.com:\n  user: me\n  version: 1.30\n',
    'nornir/inventory/hosts.yaml': 'router1:\n  hostname: 10.0.0.1\n  groups: [core]\n',
    'molecule.yml': 'driver:\n  name: docker\nprovisioner:\n  inventory:\n    hosts:\n      all: {}\n',
    'site.yml': '- hosts: all\n  vars:\n    app_version: 1.30\n',
    'group_vars/all.yml': 'a: 1\n',
  };
  it('get no finding', () =>
    assert.deepEqual(
      findingsOf(others).map(({ file, message }) => `${file} ${message}`),
      [],
    ));

  it("get none of Kubespray's when they only resemble its inventories", () => {
    const files = {
      'hosts.ini': '[kube_master]\nM_1\n[kube_node]\nn1\n[etcd]\nM_1\nn1\n',
      'group_vars/all.yml': 'kube_version: 1.2.3\ndashboard_enabled: true\n',
    };
    assert.deepEqual(findingsOf(files), []);
  });
});

describe('the INI reader', () => {
  const PIECES = [
    '\n',
    '\n',
    '\n',
    ' ',
    ' ',
    '[',
    ']',
    ':',
    '=',
    '"',
    "'",
    '\\',
    '#',
    ';',
    ',',
    '{',
    '}',
    '(',
    ')',
    '{{ a }}',
    '\r',
    '\t',
    '\u2028',
    '\0',
    '😀',
    'a',
    'b',
    '1',
    '0',
    '1.30',
    'e',
    'false',
    'True',
    '[a]',
    '[etcd]',
    '[a:vars]',
    '[a:children]',
    '[all:vars]',
    '[1:3]',
    '[0:99999999]',
    '[a:z:0]',
    'kube_version=',
    'ansible_host=',
    'kubeadm_patches=',
    '__proto__',
    'constructor',
  ];
  const checked = (text) => {
    for (const { start, end, fixes } of findingsOf({ 'hosts.ini': text })) {
      for (const range of [{ start, end }, ...fixes.flatMap(({ edits }) => edits)])
        assert.ok(range.start >= 0 && range.start <= range.end && range.end <= text.length, JSON.stringify(text));
    }
  };

  it('gives findings within the file for any text', () => {
    const { below, pick } = dice(1);
    for (let run = 0; run < 600; run++)
      checked(`[kube_control_plane]\nh ${Array.from({ length: below(40) }, () => pick(PIECES)).join('')}`);
  });

  it('ends on long runs of any piece', () => {
    for (const piece of PIECES)
      checked(
        `[web]\nh a=${piece.repeat(20_000)}\n${piece.repeat(20_000)}x\n[web:vars]\nb=x${piece.repeat(20_000)}x\nc=${piece.repeat(20_000)}`.replaceAll(
          '\n\n',
          '',
        ),
      );
  });
});

describe('an inventory', () => {
  it('is checked by the command line though Git ignores it, and shows no secret', () => {
    const folder = folderWith({
      '.gitignore': 'inventory/*\n',
      'inventory/a/hosts.ini': `${HOSTS}[db]\ndb1 ansible_password = planted-one\ndb2 api_key=planted-two a=1 a=2\n[db:vars]\nvault_db = planted-three # note\n`,
      'inventory/a/group_vars/all.yml':
        'cilium_ipsec_key: planted-four\ncilium_ipsec_key: planted-five\nvault_x: planted-six\ndns_mode: "{{ vault_x }}"\n',
    });
    const { stdout } = kubeproof(folder, ['check']);
    assert.equal(checkJson(folder).findings.length, 5);
    assert.doesNotMatch(stdout, /planted/);
  });

  it('is checked when one vars file is all that can be read', () => {
    const path = `${ROOT}/group_vars/all.yml`;
    const reader = {
      read: (name) => (name === path ? 'kubeadm_patches: { enabled: false }\nmetallb_enabled: true\n' : undefined),
      list: () => undefined,
    };
    const workspace = workspaceOf({}, { reader, settings: { kubesprayVersion: '2.27.0' } });
    workspace.add(path);
    assert.deepEqual(
      workspace.allFindings().map(({ rule }) => rule),
      ['kubespray/kubeadm-patches'],
    );
  });

  it('names itself where a vars file serves several', () => {
    const files = {
      'a.ini': HOSTS,
      'b.ini': HOSTS.replace('worker2', 'worker3'),
      'group_vars/all.yml': 'dns_mode: kubedns\n',
    };
    assert.deepEqual(
      findingsOf(files).map(({ scopes }) => scopes),
      [['a.ini', 'b.ini']],
    );
  });

  it('gives the findings of a fresh run after any edits', () => {
    const versions = {
      'hosts.ini': [
        HOSTS,
        HOSTS.replace('[etcd]\n', '[etcd]\nworker1\n'),
        '[web]\nweb1\n',
        `${HOSTS}[a:children]\nb\n`,
      ],
      'staging.ini': [HOSTS],
      'requirements.yml': ['collections:\n  - name: kubernetes_sigs.kubespray\n    version: 2.28.0\n'],
      'group_vars/all.yml': [
        'kube_version: v1.30.4\n',
        '# moved\nkubeadm_patches: { enabled: false }\n',
        'a: {{ b }}\n',
      ],
      'group_vars/all/a.yml': ['metallb_enabled: true\n', '$ANSIBLE_VAULT;1.1;AES256\n31\n'],
      'host_vars/cp1.yml': ['kube_proxy_strict_arp: true\n', 'krew_enabled: true\n'],
      'site.yml': ['- hosts: all\n  when: krew_enabled\n'],
      'ansible.cfg': ['[defaults]\ninventory = base, hosts.ini\n', '[defaults]\ninventory = .\n'],
      'base/hosts.ini': ['[b]\nb1\n', HOSTS],
      'group_var/all.yml': ['a: 1\n'],
    };
    const { pick } = dice(2);
    const files = {};
    const workspace = workspaceOf({});
    const plain = (findings) =>
      findings.map(({ file, start, rule, severity, message }) => [file, start, rule, severity, message]);
    for (let step = 0; step < 150; step++) {
      const name = pick(Object.keys(versions));
      const text = pick([...versions[name], undefined]);
      workspace.setText(`${ROOT}/${name}`, text);
      workspace[text === undefined ? 'remove' : 'add'](`${ROOT}/${name}`);
      if (text === undefined) delete files[name];
      else files[name] = text;
      assert.deepEqual(plain(workspace.allFindings()), plain(findingsOf(files)), `after step ${step}`);
    }
  });
});
