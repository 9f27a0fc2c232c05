import assert from 'node:assert/strict';
import { misspeltVariable } from '../../../server/src/rules/ansible/misspelt-variable';
import { templateSyntax } from '../../../server/src/rules/ansible/template-syntax';
import { undefinedVariable } from '../../../server/src/rules/ansible/undefined-variable';
import { unknownMember } from '../../../server/src/rules/ansible/unknown-member';
import { wrongShape } from '../../../server/src/rules/ansible/wrong-shape';
import { findingsOf, testRule } from '../../support/rule-tester';

const HOSTS = '[production]\napp1\n\n[staging]\napp2\n';
const SITE = '- hosts: all\n  roles: [app]\n';
const TASKS = 'roles/app/tasks/main.yml';
const VAULT = '$ANSIBLE_VAULT;1.1;AES256\n6162\n';
const say = (text, more = '') => `- debug: {msg: "${text}"}\n${more && `  ${more}\n`}`;
/** Production has `mount`, and staging does not. */
const role = (tasks, files = {}, more = {}) => ({
  files: { hosts: HOSTS, 'site.yml': SITE, 'group_vars/production.yml': 'mount: /mnt\n', [TASKS]: tasks, ...files },
  ...more,
});
const READ = say('{{ mount }}');
const FAILING = say('{{ «mount» }}');

testRule(undefinedVariable, {
  'names the hosts that lack it': role(
    FAILING,
    {},
    { message: /"mount" is undefined on "app2", so/, severity: 'warning' },
  ),
  'shows a name that the task hides as free text, and that the inventory shows': role(
    `- copy: {dest: /a, content: "{{ «data_mount» ~ 'a' }}"}\n`,
    { 'group_vars/production.yml': 'data_mount: /mnt\n' },
    { message: /"data_mount" is undefined/ },
  ),
  'reads files with CRLF': {
    files: Object.fromEntries(
      Object.entries<string>(role(FAILING, { 'site.yml': `# Site\n---\n${SITE}` }).files).map(([name, text]) => [
        name,
        text.replaceAll('\n', '\r\n'),
      ]),
    ),
  },
  'gets past values that are too deep or too large': role(say('{{ a40 }}{{ deep }}{{ long }}') + FAILING, {
    'group_vars/all.yml': `a0: x\n${Array.from({ length: 40 }, (_, i) => `a${i + 1}: "{{ a${i} }}{{ a${i} }}"\n`).join('')}deep: "{{ ${'('.repeat(9000)} }}"\nlong: "{{ ${'a0 + '.repeat(9000)}a0 }}"\n`,
  }),
  'follows a variable into its value': role(say('{{ folder }}'), {
    'group_vars/all.yml': 'folder: "{{ «mount» }}/a"\n',
  }),
  'looks into a template and what that includes': role('- template: src=a.j2 dest=/a\n', {
    'roles/app/templates/a.j2': "{% include 'b.j2' %}",
    'roles/app/templates/b.j2': 'at {{ «mount» }}',
  }),
  'follows dependencies and includes': role('- include_tasks: more.yml\n', {
    'roles/app/tasks/more.yml': '- import_role: {name: base}\n',
    'roles/base/meta/main.yml': 'dependencies: [core]\n',
    'roles/core/tasks/main.yml': FAILING,
  }),
  'looks into a template that is looked up': role(say("{{ lookup('template', 'a.j2') }}"), {
    'roles/app/templates/a.j2': '{{ «mount» }}',
  }),
  "looks into a task's keywords": role('- command: pwd\n  environment: {HOME: "{{ «mount» }}"}\n'),
  'looks into a handler that is notified, and no other': role('- command: pwd\n  notify: b\n', {
    'roles/app/handlers/main.yml': say('{{ mount }}', 'name: a') + say('{{ «mount» }}', 'name: b'),
  }),
  'compares environments': {
    files: {
      'inventories/production/hosts': '[app]\napp1 mount=/mnt\n',
      'inventories/staging/hosts': '[app]\napp2\n',
      'site.yml': SITE,
      [TASKS]: FAILING,
    },
    message: /"app2" in inventories\/staging\/hosts/,
  },
  'finds a group that one environment lacks': {
    files: {
      'production.ini': '[app]\napp1 ansible_user=a\n[db]\ndb1\n',
      'staging.ini': '[app]\napp2 ansible_user=a\n',
      'site.yml': SITE,
      [TASKS]: say("{{ «groups['db']» }}"),
    },
    message: /no group "db" in staging.ini/,
  },
  'counts all of many hosts that are alike': role(
    FAILING,
    { hosts: '[production]\napp1\n[staging]\nweb[1:500]\n' },
    { message: /and 496 more/ },
  ),
  'goes by the conditions that it can decide': role(
    say('{{ «mount» }}', "when: enabled and 'staging' in group_names"),
    { 'group_vars/all.yml': 'enabled: true\n' },
  ),
  'tells hosts apart by each test of their names': role(
    say('{{ «mount» }}', `when: ["'web' in inventory_hostname", "inventory_hostname != 'web2'"]`),
    { hosts: '[production]\napp1\n[staging]\ndb1\nweb1\nweb2\ndb2\nweb3\n' },
    { message: /undefined on "web1" and "web3", so/ },
  ),
  'is not excused by a fact that comes later': role(`${FAILING}- set_fact: {mount: /a}\n`),
  'is not excused by a fact with a computed value': role(`- set_fact: path="{{ playbook_dir }}"\n${FAILING}`),
  'finds a slice and a key with no default': role(say('{{ sizes[«mount»[1:]] }}')),
  'is not excused by a fact of other hosts': role(FAILING, {
    'site.yml': `- hosts: production\n  tasks: [{set_fact: {mount: /a}}]\n${SITE}`,
  }),
  'is a note in a playbook that asks for a limit': role(
    FAILING,
    { 'site.yml': `# Run with --limit.\n${SITE}` },
    { severity: 'info' },
  ),
  'takes vaults that keep to vault_ names at their word': role(FAILING, {
    'group_vars/all/vault.yml': VAULT,
    'group_vars/all/main.yml': Array.from({ length: 10 }, (_, i) => `a${i}: "{{ vault_a${i} }}"\n`).join(''),
  }),
  ...Object.fromEntries(
    Object.entries({
      'a default': role(say("{{ mount | default('/') }}")),
      'a test': role(say('{{ mount }}', 'when: mount is defined')),
      'a test of the group': role(say("{{ mount if 'production' in group_names else '' }}")),
      "a test of the host's name": role(say('{{ mount }}', "when: inventory_hostname == groups['production'][0]")),
      'a switch that is off': role(say('{{ mount }}', 'when: mounts | bool'), {
        'roles/app/defaults/main.yml': 'mounts: "no"\n',
      }),
      'a condition on a fact': role(say('{{ mount }}', "when: ansible_os_family == 'Debian'")),
      'an empty loop': role(say('{{ mount }}', 'loop: []')),
      'a caught failure': role(say('{{ mount }}', 'ignore_errors: true')),
      'an ended play': role(`- meta: end_host\n  when: mount is undefined\n${READ}`),
      "another role's default": role(READ, {
        'site.yml': '- hosts: all\n  roles: [app, base]\n',
        'roles/base/defaults/main.yml': 'mount: /\n',
      }),
      'a parameter': role(READ, { 'site.yml': '- hosts: all\n  roles: [{role: app, mount: /}]\n' }),
      vars_files: role(READ, { 'site.yml': `${SITE}  vars_files: [vars/a.yml]\n`, 'vars/a.yml': 'mount: /\n' }),
      'include_vars by a fact': role(`- include_vars: "{{ ansible_os_family }}.yml"\n${READ}`, {
        'roles/app/vars/Debian.yml': 'mount: /\n',
      }),
      register: role(`- command: pwd\n  register: mount\n${READ}`),
      'a loop variable': role(say('{{ mount }}', 'loop: [a]\n  loop_control: {loop_var: mount}')),
      'a fact of an imported playbook': role(READ, {
        'site.yml': `- import_playbook: facts.yml\n${SITE}`,
        'facts.yml': '- hosts: all\n  tasks: [{set_fact: mount=/a}]\n',
      }),
      'a role that is out of view': role(READ, { 'site.yml': '- hosts: all\n  roles: [app, vendor.storage]\n' }),
      'a vault': role(READ, { 'group_vars/staging.yml': VAULT }),
      'a dynamic inventory': role(READ, { 'cloud.yml': 'plugin: amazon.aws.aws_ec2\n' }),
      'a file for -e': role(READ, { 'extra.yml': 'mount: /\n' }),
      'a documented -e': role(READ, { 'site.yml': `# ansible-playbook site.yml -e mount=/a\n${SITE}` }),
      'a group that a play makes': role(READ, {
        'site.yml': `- hosts: all\n  tasks: [{group_by: {key: "os_{{ ansible_os_family }}"}}]\n${SITE}`,
        'group_vars/os_Debian.yml': 'mount: /\n',
      }),
      'a play for other hosts': role(READ, { 'site.yml': '- hosts: all:!staging\n  roles: [app]\n' }),
      'a pattern with a regular expression': role(READ, {
        'site.yml': '- hosts: all:!~app2\n  roles: [app]\n- hosts: production\n  roles: [app]\n',
      }),
      'set_fact as an action': role(`- local_action: set_fact mount=/a\n${READ}`),
      'set_fact as the module of an action': role(`- action: {module: set_fact, mount: /a}\n${READ}`),
      'include_vars as an action': role(`- action: include_vars a.yml\n${READ}`, {
        'roles/app/vars/a.yml': 'mount: /\n',
      }),
      'set_fact with args': role(`- set_fact:\n  args: {mount: /a}\n${READ}`),
      'a fact whose name is computed': role(`- set_fact: "{{ item }}=/a"\n  loop: [mount]\n${READ}`),
      'an applied keyword': role('- include_tasks: {file: a.yml, apply: {ignore_errors: true}}\n', {
        'roles/app/tasks/a.yml': READ,
      }),
      'an applied condition': role('- include_role: {name: base, apply: {when: mount is defined}}\n', {
        'roles/base/tasks/main.yml': READ,
      }),
      'an applied variable': role('- include_role: {name: base, apply: {vars: {mount: /a}}}\n', {
        'roles/base/tasks/main.yml': READ,
      }),
      'the default of a role that is imported later': role(`${READ}- import_role: {name: base}\n`, {
        'roles/base/defaults/main.yml': 'mount: /\n',
      }),
      'a fact of a handler': role(`- command: pwd\n  notify: a\n- meta: flush_handlers\n${READ}`, {
        'roles/app/handlers/main.yml': '- name: a\n  set_fact: {mount: /a}\n',
      }),
      'a default after a slice': role(say("{{ mount[1:] | default('/') }}")),
      'a default after a lookup in an undefined mapping': role(say('{{ sizes[mount] | default(1) }}')),
      'a name that no host has': role(say('{{ release }}')),
    }).map(([excuse, testCase]) => [`is quiet with ${excuse}`, testCase]),
  ),
});

const valued = (variables, tasks, more = {}) => role(tasks, { 'group_vars/all.yml': variables }, more);

testRule(wrongShape, {
  'finds a string that is joined': valued('admins: «ann»\n', say("{{ admins | join(',') }}"), {
    fixed: { 'group_vars/all.yml': 'admins:\n  - ann\n' },
  }),
  'finds a list whose key is looked up with a default': valued(
    '«account»: [{uid: 1}]\n',
    say('{{ account.uid | default(0) }}'),
  ),
  'finds a mapping in a loop': valued('«patches»: {enabled: false}\n', say('{{ item }}', 'loop: "{{ patches }}"')),
  'finds a list that is taken as text': valued('«rules»: [a]\n', say('{{ rules | indent(2) }}')),
  'finds an item without its key': valued(
    'users:\n  - name: a\n  - «nmae»: b\n',
    say('{{ item.name }}', 'loop: "{{ users }}"'),
    {
      message: /item of "users" has no key "name"/,
      fixed: { 'group_vars/all.yml': 'users:\n  - name: a\n  - name: b\n' },
    },
  ),
  'finds words where a filter looks keys up': valued(
    'users: [«ann»]\n',
    say("{{ users | map(attribute='name') | list }}"),
  ),
  'leaves a string that Ansible turns into a list': valued(
    `disks: "['a', 'b']"\n`,
    say('{{ item }}', 'loop: "{{ disks }}"'),
  ),
  'finds a plain value beside a vault of the play': role(say('{{ admins | join }}'), {
    'group_vars/all.yml': 'admins: «ann»\n',
    'site.yml': `${SITE}  vars_files: [secrets.yml]\n`,
    'secrets.yml': VAULT,
  }),
  'leaves values beneath a vars file that is not found': role(say('{{ a | join }}{{ b | join }}'), {
    'group_vars/all.yml': 'a: x\n',
    'site.yml': `${SITE}  vars: {b: x}\n  vars_files: ["{{ stage }}.yml"]\n`,
  }),
  'follows a reference': valued('a: "{{ b }}"\nb: «x»\n', say('{% for c in a %}{% endfor %}')),
  'needs no host in view': {
    files: {
      'group_vars/web.yml': 'admins: «ann»\n',
      'site.yml': '- hosts: web\n  roles: [app]\n',
      [TASKS]: say('{{ admins | join }}'),
    },
  },
  'does not wait for an unknown condition': valued(
    'admins: «ann»\n',
    say('{{ admins | join }}', "when: ansible_os_family == 'Debian'"),
  ),
  'leaves a value that is overridden': role(say('{{ mount | join }}'), { 'roles/app/vars/main.yml': 'mount: [a]\n' }),
  'leaves a default that a file out of view may replace': role(say('{{ site.name }}'), {
    'site.yml': `${SITE}  vars_files: ["vars/{{ stage }}.yml"]\n`,
    'roles/app/defaults/main.yml': 'site: {port: 1}\n',
  }),
  'leaves a default that a vault may replace': role(say('{{ site.name }}'), {
    'group_vars/all.yml': VAULT,
    'roles/app/defaults/main.yml': 'site: {port: 1}\n',
  }),
  'leaves a reader that takes both': valued(
    'users: [ann, {name: bob}]\n',
    say('{{ item.name | default(item) }} {{ item.uid | default(0) }}', 'loop: "{{ users }}"'),
  ),
  'leaves a reader that asks for the type': valued(
    'a: x\n',
    say("{{ a if a is string else a | join }}{% if a | type_debug == 'list' %}{{ a | join }}{% endif %}"),
  ),
  'leaves a value that switches something off': valued(
    'proxy: false\n',
    say('{{ proxy.host | default(0) }}') + say('{{ proxy.host }}', 'when: proxy'),
  ),
  'leaves one value for with_items': valued('a: x\n', say('{{ item }}', 'with_items: "{{ a }}"')),
  'leaves a missing key where mappings are merged': role(say('{{ db.host }}'), {
    'group_vars/all.yml': 'db: {port: 1}\n',
    'ansible.cfg': '[defaults]\nhash_behaviour = merge\n',
  }),
});

testRule(misspeltVariable, {
  'pairs an unread name with an unset one': valued('«probe_hots»: a\n', say('{{ probe_host | default(1) }}'), {
    fixed: { 'group_vars/all.yml': 'probe_host: a\n' },
  }),
  'finds what misses a default': role(say('{{ probe_host }}'), {
    'group_vars/all.yml': '«probe_hosts»: a\n',
    'roles/app/defaults/main.yml': 'probe_host: b\n',
  }),
  'leaves a name that is read': valued('probe_hots: a\n', say("{{ probe_host }} {{ lookup('vars', 'probe_hots') }}")),
  'leaves a name whose twin is set': valued('probe_hots: a\nprobe_host: b\n', say('{{ probe_host }}')),
  'leaves a name that is taken from its twin': valued('influx_db: "{{ influxdb.name }}"\n', READ),
  'leaves a name for a role that is out of view': role(say('{{ probe_host }}'), {
    'group_vars/all.yml': 'probe_hosts: a\n',
    'site.yml': '- hosts: all\n  roles: [app, vendor.probe]\n',
  }),
  'leaves a twin in a role that the hosts do not run': role(READ, {
    'group_vars/all.yml': 'site: a\n',
    'roles/web/tasks/main.yml': say('{{ sites }}'),
  }),
});

testRule(templateSyntax, {
  'finds a condition': role('- ping:\n  when: a in b«)»\n'),
  'finds a template file': role(READ, { 'roles/app/templates/a.j2': '{% if a %}{% «endfor» %}' }),
  "finds a shell's length of an array": role('- shell: echo $«{#»list[@]}\n'),
  'leaves unsafe text, raw blocks and other delimiters': role(
    '- shell: !unsafe "{{ .Name }}"\n- shell: "{% raw %}{{ .Name }}{% endraw %}"\n',
    {
      'roles/app/templates/a.j2': "#jinja2:variable_start_string:'[[', variable_end_string:']]'\n{{ .Name }}",
      'roles/app/templates/copied.tmpl': '{{ .Name }}',
    },
  ),
  "leaves other tools' files": {
    files: {
      '.github/workflows/a.yml': 'a: "${{ !b }}"\n',
      'Taskfile.yml': 'a: "{{ .B }}"\n',
      'alerts.yml': '- name: a\n  hosts: [b]\n  text: "{{ $labels.job }}"\n',
    },
  },
});

testRule(unknownMember, {
  'finds a group in hostvars': valued(`a: "{{ hostvars['«staging»'].ip }}"\n`, READ, { message: /That is a group/ }),
  'finds a name without quotes': role(
    READ,
    { hosts: '[db]\ndb-main\n', 'group_vars/all.yml': 'a: "{{ hostvars[«db-main»].ip }}"\n' },
    { fixed: { 'group_vars/all.yml': `a: "{{ hostvars['db-main'].ip }}"\n` } },
  ),
  'finds a misspelt test': role(
    say('a', `when: "'«stagng»' in group_names"`),
    {},
    { message: /never true. Did you mean "staging"/ },
  ),
  'finds a misspelt play': role(READ, {
    'site.yml': '- hosts: «all:!stagng»\n  roles: [app]\n- hosts: future\n  roles: [app]\n',
  }),
  'finds a group that a task needs': role(say('{{ groups.«monitoring»[0] }}')),
  'leaves what is optional': role(
    say(
      "{{ groups['spare'] | default([]) }}{{ hostvars['spare'].ip if 'spare' in hostvars }}",
      `when: "'canary' in group_names"`,
    ),
  ),
  'leaves what a play makes': role(`- add_host: {name: fresh, groups: new}\n${say("{{ groups['new'] }}")}`, {
    'group_vars/all.yml': `a: "{{ hostvars['fresh'].ip }}"\n`,
  }),
  'leaves a subtraction of variables': role(say('{% for i in [1] %}{{ hostvars[i-1] }}{% endfor %}')),
  'is quiet beside a dynamic inventory': role(READ, {
    'cloud.yml': 'plugin: aws_ec2\n',
    'group_vars/all.yml': `a: "{{ hostvars['db9'].ip }}"\n`,
  }),
});

describe("an inventory with Kubespray's groups", () => {
  const files = {
    hosts: '[kube_control_plane]\nOne\n[etcd]\nOne\nTwo\n',
    'host_vars/One.yml': 'node_labels: [a=b]\n',
    'site.yml': '- hosts: kube_control_plane\n  roles: [app]\n',
    [TASKS]: say('kubelet --node-labels={{ node_labels | join }}'),
  };
  const isKubesprays = (more, testCase?) =>
    findingsOf({ ...files, ...more }, testCase).some(({ rule }) => rule.startsWith('kubespray/'));

  it("is not Kubespray's where the owner's roles set up the nodes", () => assert.equal(isKubesprays({}), false));
  it('is, where the roles do something else', () => assert.ok(isKubesprays({ [TASKS]: READ })));
  it('is, with a variable that only Kubespray reads', () =>
    assert.ok(isKubesprays({ 'group_vars/all.yml': 'kube_network_plugin: calico\n' })));
  it('is, with a named release', () => assert.ok(isKubesprays({}, { settings: { kubesprayVersion: '2.28.0' } })));
});
