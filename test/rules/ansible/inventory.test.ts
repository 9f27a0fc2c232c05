import { groupAsHost } from '../../../server/src/rules/ansible/group-as-host';
import { hostByAddress } from '../../../server/src/rules/ansible/host-by-address';
import { malformedAddress } from '../../../server/src/rules/ansible/malformed-address';
import { misspeltConnection } from '../../../server/src/rules/ansible/misspelt-connection';
import { misspeltHost } from '../../../server/src/rules/ansible/misspelt-host';
import { recursiveVariable } from '../../../server/src/rules/ansible/recursive-variable';
import { redefinedHost } from '../../../server/src/rules/ansible/redefined-host';
import { sharedAddress } from '../../../server/src/rules/ansible/shared-address';
import { stringBoolean } from '../../../server/src/rules/ansible/string-boolean';
import { unclosedTemplate } from '../../../server/src/rules/ansible/unclosed-template';
import { undefinedGroup } from '../../../server/src/rules/ansible/undefined-group';
import { unreadFile } from '../../../server/src/rules/ansible/unread-file';
import { varsForNothing } from '../../../server/src/rules/ansible/vars-for-nothing';
import { HOSTS } from '../../support/inventories';
import { testRule } from '../../support/rule-tester';

const WEB = '[web]\nweb1\n';
const ini = (text, files = {}, more = {}) => ({ files: { 'hosts.ini': text, ...files }, ...more });

testRule(undefinedGroup, {
  'knows the old names': ini(
    '[kube_control_plane]\na\n[etcd]\na\n[kube_node]\na\n[k8s_cluster:children]\nkube_node\n«kube-master»\n',
    {},
    { message: /"kube_control_plane"/ },
  ),
  'finds :vars for no group': ini(`${WEB}[«db»:vars]\na=1\n`, {}, { message: /not valid for undefined group/ }),
  'tells a host from a group': ini(`${WEB}[«web1»:vars]\na=1\n`, {}, { message: /host_vars/ }),
  'takes a group defined further down, or empty': ini('[all:vars]\na=1\n[prod:children]\nweb\ndb\n[web]\nweb1\n[db]\n'),
  'takes a group of another file in the folder': {
    files: { 'inventory/01-hosts': WEB, 'inventory/02-groups': '[prod:children]\nweb\n' },
  },
  'takes a group of another folder that ansible.cfg reads too': {
    files: {
      'ansible.cfg': '[defaults]\ninventory = ./inventory\n',
      'inventory/projects/web.ini': WEB,
      'inventory/stages/prod.ini': '[db]\ndb1\n[prod:children]\nweb\n«cache»\n',
    },
    severity: 'error',
  },
  'only warns of one that another environment defines': {
    files: {
      'ansible.cfg': '[defaults]\ninventory = ./inventory\n',
      'inventory/staging/hosts': `${WEB}[db]\n`,
      'inventory/prod/hosts': `${WEB}[prod:children]\n«db»\n`,
    },
    severity: 'warning',
  },
  'is quiet when ansible.cfg names a file that is generated': ini(`${WEB}[prod:children]\ndb\n`, {
    'ansible.cfg': '[defaults]\ninventory = terraform/hosts, hosts.ini\n',
  }),
  'only notes it in a file that lists no hosts': ini('[prod:children]\n«web»\n', {}, { severity: 'info' }),
  'reports only near misses in YAML': {
    files: {
      'hosts.yml':
        'all:\n  children:\n    webservers:\n      hosts:\n        a:\n    prod:\n      children:\n        «webserver»:\n        spare:\n',
    },
    severity: 'warning',
  },
});

testRule(varsForNothing, {
  'finds a host': ini(WEB, { 'host_vars/web01.yml': '«a»: 1\n', 'host_vars/localhost.yml': 'a: 1\n' }),
  'finds a host in group_vars': ini(WEB, { 'group_vars/web1.yml': '«a»: 1\n' }, { message: /host_vars/ }),
  'finds a wrong extension': ini(
    WEB,
    { 'group_vars/web.ini': '«a»: 1\n', 'group_vars/web.yml.bak': 'a: 1\n' },
    { message: /\.yml/ },
  ),
  'names the group that Kubespray builds': ini(
    '[kube_control_plane]\na\n',
    { 'group_vars/k8s-cluster/a.yml': '«a»: 1\n', 'group_vars/k8s_cluster/a.yml': 'a: 1\n' },
    { message: /"k8s_cluster"/ },
  ),
  'takes a host with dots and SOPS': ini('[web]\na.example.com\n', {
    'host_vars/a.example.com': 'a: 1\n',
    'group_vars/web.sops.yml': 'a: ENC[x]\n',
  }),
  'takes a group that a play makes': ini(WEB, {
    'group_vars/os_Debian.yml': 'a: 1\n',
    'site.yml': '- hosts: all\n  tasks:\n    - group_by:\n        key: os_{{ family }}\n',
  }),
  'takes a group of another inventory beside or below': ini(WEB, {
    'staging.ini': `${WEB}[db]\ndb1\n`,
    'envs/a/hosts': '[cache]\nc1\n',
    'group_vars/db.yml': 'a: 1\n',
    'group_vars/cache.yml': 'a: 1\n',
  }),
  'is quiet beside a dynamic inventory': ini(WEB, {
    'aws_ec2.yml': 'plugin: aws_ec2\n',
    'group_vars/tag_db.yml': 'a: 1\n',
  }),
  'is quiet beside a script that only calls a library': ini(WEB, {
    'dynamic_inventory.py': '#!/usr/bin/env python3\nimport toolkit\ntoolkit.main()\n',
    'group_vars/db.yml': 'a: 1\n',
  }),
  'takes a file that a play loads by its path': ini(WEB, {
    'group_vars/common.yml': 'a: 1\n',
    'site.yml': '- hosts: web\n  vars_files:\n    - group_vars/common.yml\n',
  }),
  'only notes what is commented out': ini(
    `${WEB}# web2 ansible_host=b\n#[db]\n`,
    { 'group_vars/db.yml': '«a»: 1\n', 'host_vars/web2.yml': '«a»: 1\n' },
    { severity: 'info' },
  ),
  'names the host that has the address': ini(
    '[web]\nweb1 ansible_host=10.0.0.1\n',
    { 'host_vars/10.0.0.1.yml': '«a»: 1\n' },
    { message: /"web1"/ },
  ),
  'is quiet with no inventory file': { files: { 'group_vars/db.yml': 'a: 1\n' } },
});

testRule(unreadFile, {
  'finds .yaml behind .yml': {
    files: { 'group_vars/all.yml': 'a: 1\n', 'group_vars/all.yaml': '«b»: 1\n' },
    message: /all\.yml hides/,
  },
  'finds a wrong extension in a folder': {
    files: {
      'group_vars/all/dns.conf': '«a»: 1\n',
      'group_vars/all/old.yml.bak': 'a: 1\n',
      'group_vars/all/notes.txt': 'Ask first.\n',
    },
  },
  'finds a misspelt folder': ini(
    WEB,
    { 'groups_vars/web.yml': '«a»: 1\n', 'host_var/web1/main.yml': '«a»: 1\n' },
    { message: /its folder/ },
  ),
  'takes such a folder when a play loads it': ini(WEB, {
    'group-vars/web.yml': 'a: 1\n',
    'site.yml': '- hosts: web\n  vars_files: [group-vars/web.yml]\n',
  }),
  'finds an INI file in a folder given as the inventory': {
    files: {
      'ansible.cfg': '[defaults]\ninventory = ./prod/\n',
      'prod/hosts.ini': HOSTS.replace('kube_control_plane', '«$&»'),
    },
    severity: 'warning',
  },
  'is quiet when the file is named': {
    files: { 'ansible.cfg': '[defaults]\ninventory = prod/hosts.ini\n', 'prod/hosts.ini': HOSTS },
  },
});

testRule(stringBoolean, {
  'mends a host line': ini(
    '[web]\nweb1 wipe=«false» ansible_become=false keep=true\n',
    {},
    { fixed: { 'hosts.ini': '[web]\nweb1 wipe=False ansible_become=false keep=true\n' } },
  ),
  'is quiet when it is only printed or compared with a word': ini('[web]\nweb1 debug=false\n', {
    'site.yml':
      "- hosts: all\n  tasks:\n    - command: app --debug={{ debug | default('true') }}\n      when: debug != 'true'\n",
  }),
  'is not when one task tests it': ini('[web]\nweb1 debug=«false»\n', {
    'site.yml': '- hosts: all\n  tasks:\n    - command: app --debug={{ debug }}\n      when: debug | default(false)\n',
  }),
  'is quiet when every task converts it': ini('[web]\nweb1 wipe=false\n', {
    'site.yml': '- hosts: all\n  tasks:\n    - ping:\n      when: wipe | bool\n',
  }),
});

testRule(sharedAddress, {
  'finds a shared ip in a Kubespray inventory': ini('[kube_control_plane]\na ip=10.0.0.1\nb ip=«10.0.0.1»\n'),
  'finds an ip that a group gives to all': ini('[kube_control_plane]\na\nb\nc\n[all:vars]\nip=«10.0.0.1»\n'),
  'finds a shared access_ip': ini('[kube_control_plane]\na access_ip=10.0.0.1\n[kube_node]\nb access_ip=«10.0.0.1»\n'),
  'finds a name that two etcd members share': ini(
    '[kube_control_plane]\na etcd_member_name=e1\n[etcd]\nb etcd_member_name=e1\nc etcd_member_name=«e1»\n',
  ),
  'reports a copied line once': ini(
    '[kube_control_plane]\na ansible_host=10.0.0.1 ip=10.0.0.1\nb ansible_host=«10.0.0.1» ip=10.0.0.1\n',
  ),
  'sees host_vars': ini('[web]\na ansible_host=10.0.0.1\nb\n', { 'host_vars/b.yml': 'ansible_host: «10.0.0.1»\n' }),
  'takes other ports, local hosts and a bastion': ini(`
    [web]
    a ansible_host=10.0.0.1
    b ansible_host=10.0.0.1 ansible_port=2222
    c:2223 ansible_host=10.0.0.1
    bastion ansible_host=10.0.0.1
    d ansible_host=127.0.0.1
    e ansible_host=127.0.0.1`),
});

testRule(hostByAddress, {
  'uses the name': ini(
    'a ansible_host=10.0.0.1\n[web]\n«10.0.0.1»\n',
    {},
    { fixed: { 'hosts.ini': 'a ansible_host=10.0.0.1\n[web]\na\n' } },
  ),
  'takes a host that is only an address': ini('[web]\na ansible_host=10.0.0.1\n10.0.0.2\n'),
});

testRule(recursiveVariable, {
  'finds a default of itself': { files: { 'group_vars/all.yml': 'port: «"{{ port | default(80) }}"»\n' } },
  'finds a loop of two': ini(WEB, { 'group_vars/all.yml': 'a: «"{{ b }}"»\nb: «"{{ a }}"»\n' }),
  'takes attributes, strings and unsafe text': {
    files: { 'group_vars/all.yml': 'a: "{{ b.a }}{{ lookup(\'env\', \'a\') }}"\nc: !unsafe "{{ c }}"\n' },
  },
});

testRule(groupAsHost, {
  'adds :children': ini(`${WEB}[prod]\n«web»\n`, {}, { fixed: { 'hosts.ini': `${WEB}[prod:children]\nweb\n` } }),
  'offers nothing among real hosts': ini(`${WEB}[prod]\ndb1\n«web»\n`, {}, { fixed: false }),
  'finds one in YAML': {
    files: { 'hosts.yml': 'all:\n  children:\n    web: { hosts: { a: } }\n    prod:\n      hosts:\n        «web»:\n' },
  },
  'takes a group named after its host': ini('[db]\ndb\n[prod]\ndb\n'),
  'takes a host with an address': ini(`${WEB}[prod]\nweb ansible_host=10.0.0.1\n`),
});

testRule(malformedAddress, {
  'drops a comma': ini(
    '[web]\na ansible_host=«10.0.0.1,» b=c\n',
    {},
    { fixed: { 'hosts.ini': '[web]\na ansible_host=10.0.0.1 b=c\n' } },
  ),
  'finds a prefix length': ini('[web]\na ansible_host=«10.0.0.2/24»\n'),
  'finds a number that is too large': ini('[web]\na ansible_host=«10.0.0.256»\n'),
  'takes names, IPv6 and other plugins': ini(
    '[web]\na ansible_host=10.0.0.1.nip.io\nb ansible_host=fd00::1\nc ansible_host=10.0.0.1:8443 ansible_connection=httpapi\n',
  ),
});

testRule(misspeltHost, {
  'uses the declared name': ini(
    'node1 ansible_host=a\n[web]\n«Node-01»\n',
    {},
    { fixed: { 'hosts.ini': 'node1 ansible_host=a\n[web]\nnode1\n' } },
  ),
  'finds a slip for a host that no group lists': ini('worker1 ansible_host=a\n[web]\n«wroker1»\n'),
  'takes a like name when both are listed': ini('[web]\nworker1 ansible_host=a\nworkers1\n'),
  'takes other numbers': ini('[web]\nweb1-1 ansible_host=a\nweb11\nweb1-2\n'),
  'takes a host whose group supplies the address': ini(
    '[web]\nweb1 ansible_host=a\nweb01\n[web:vars]\nansible_host={{ lookup_it }}\n',
  ),
});

testRule(redefinedHost, {
  'finds a value that was meant for one group': ini('[web]\na port=80\n[db]\na «port»=5432\n'),
  'finds one in YAML': {
    files: {
      'hosts.yml':
        'all:\n  hosts:\n    a: { port: 80 }\n  children:\n    db:\n      hosts:\n        a: { «port»: 5432 }\n',
    },
  },
  'takes the same value, and an exception to a range': ini(
    '[web]\na ansible_host=b\nw[1:3] port=80\nw2 port=81\n[db]\na ansible_host=b\n',
  ),
});

testRule(misspeltConnection, {
  'finds slips in any word': ini('[web]\na «ansbile_host»=b «ansible_ssh_usr»=me\n', {
    'group_vars/all.yml': '«ansible_python_interpeter»: python3\n',
  }),
  "takes Ansible's other variables, and the owner's": ini(
    `${WEB}[web:vars]\nansible_su_user=a\nansible_scp_extra_args=-O\nansible_hostname=b\n`,
    {
      'group_vars/all.yml': 'ansible_users: [me]\nansible_ports: 22\nopen: "{{ ansible_ports }}"\n',
    },
  ),
});

testRule(unclosedTemplate, {
  'finds one deep in a value, and on a host line': ini('[web]\na password=«x{%y»\n', {
    'group_vars/all.yml': 'a:\n  - «"{{ b }}/{{ c"»\n',
  }),
  'takes braces that are text': {
    files: { 'group_vars/all.yml': 'a: "{{ \'{{\' }}"\nb: !unsafe "{{"\nc: "{% raw %}{{{% endraw %}"\nd: "${HOME}"\n' },
  },
});
