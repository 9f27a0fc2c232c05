import assert from 'node:assert/strict';
import { commentedValue } from '../../../server/src/rules/ansible/commented-value';
import { commentedVariable } from '../../../server/src/rules/ansible/commented-variable';
import { dottedName } from '../../../server/src/rules/ansible/dotted-name';
import { groupAsHost } from '../../../server/src/rules/ansible/group-as-host';
import { hostBits } from '../../../server/src/rules/ansible/host-bits';
import { iniValue } from '../../../server/src/rules/ansible/ini-value';
import { malformedUrl } from '../../../server/src/rules/ansible/malformed-url';
import { recursiveVariable } from '../../../server/src/rules/ansible/recursive-variable';
import { repeatedSection } from '../../../server/src/rules/ansible/repeated-section';
import { sharedAddress } from '../../../server/src/rules/ansible/shared-address';
import { strayComma } from '../../../server/src/rules/ansible/stray-comma';
import { stringBoolean } from '../../../server/src/rules/ansible/string-boolean';
import { undefinedGroup } from '../../../server/src/rules/ansible/undefined-group';
import { varsForNothing } from '../../../server/src/rules/ansible/vars-for-nothing';
import { cluster } from '../../support/inventories';
import { findingsOf, testRule } from '../../support/rule-tester';

const ALL = 'group_vars/all.yml';
const WEB = '[web]\nweb1\n';
const vars = (text, more = {}) => ({ files: { [ALL]: text }, ...more });
const ini = (text, files = {}, more = {}) => ({ files: { 'inventory.ini': text, ...files }, ...more });
const play = (task) => ({ 'site.yml': `- hosts: all\n  tasks:\n    - ${task}\n` });

testRule(dottedName, {
  'reports a mapping once': vars('«a.b»: 1\na.c: 2\nsysctl: {net.ipv4.ip_forward: 1}\n'),
  'leaves one that is read by its whole name': vars(`a.b: 1\nc: "{{ vars['a.b'] }}"\n`),
});

testRule(iniValue, {
  'quotes a list': ini(
    "[web]\nweb1 a=«['x','y']»\n",
    {},
    { fixed: { 'inventory.ini': `[web]\nweb1 a="['x','y']"\n` } },
  ),
  'finds a variable that is known from elsewhere': ini(`${WEB}[web:vars]\na=/dev/b «size»=3\n[all:vars]\nsize=1\n`),
  'leaves options, command lines and lists that need no quotes': ini(
    '[web]\nweb1 a=[1,2]\n[web:vars]\nb=-o ansible_x=1\nc=quiet console=tty0\nd=x=1 y=True\n',
  ),
});

testRule(repeatedSection, {
  'leaves a second section that only adds': ini(`${WEB}[web:vars]\na=1\n[web:vars]\na=1\nb=2\n`),
  'names the group above': ini(`${WEB}[web:vars]\na=1\n[db]\ndb1\n[web:vars]\n«a»=2\n`, {}, { message: /\[db:vars\]/ }),
});

testRule(commentedValue, {
  'is a note after a key': vars('colour: «#ff0000»\n', { severity: 'info' }),
  'leaves comments': vars('a: # later\nb:\n  - #first\n    c: 1\n  - x #note\n'),
});

testRule(strayComma, {
  'removes it': vars('a: «true,»\n', { fixed: { [ALL]: 'a: true\n' } }),
  'leaves text': vars('a: "1,"\nb: 1,2\nc: dear,\n'),
});

testRule(malformedUrl, {
  'finds a doubled scheme': vars('a: «https://https://example.com»\n'),
  'leaves dots in a path': vars('a: https://example.com/a..b/../c\n'),
});

testRule(hostBits, { 'leaves addresses among few networks': vars('a: [10.0.0.0/24, 10.0.1.0/24, 10.0.2.1/24]\n') });

const READER = '# a: 1\nb: "{{ a }}"\n';
const played = (files) => ini(WEB, { ...play('ping:'), ...files });

testRule(commentedVariable, {
  'finds it under Kubespray': cluster('2.28.0', '# files_repo: http://a\nhelm_download_url: "{{ «files_repo» }}/helm"'),
  'leaves what is set elsewhere': played({ [ALL]: READER, 'group_vars/web.yml': 'a: 2\n' }),
  'leaves what has a default': played({ [ALL]: '# a: 1\nb: "{{ a | default(1) }}"\n' }),
  "leaves a default of Kubespray's": cluster('2.28.0', '# bin_dir: /opt\nb: "{{ bin_dir }}"'),
  'leaves what a vault may set': played({ [ALL]: READER, 'group_vars/web.yml': '$ANSIBLE_VAULT;1.1;AES256\n61\n' }),
  'leaves what a role out of view may set': played({
    [ALL]: READER,
    'site.yml': '- hosts: all\n  roles: [vendor.a]\n',
  }),
  'is quiet with no playbook in view': vars(READER),
});

testRule(recursiveVariable, {
  'is a note for another key of the mapping': vars('a:\n  x: 1\n  y: «"{{ a.x }}"»\n', { severity: 'info' }),
  'warns of that under Kubespray': cluster('2.28.0', 'a:\n  x: 1\n  y: «"{{ a.x }}"»', { severity: 'warning' }),
  'warns of a key that reads itself': vars('a:\n  y: «"{{ a.y }}"»\n', { severity: 'warning' }),
  "leaves another host's value": vars(`a: "{{ hostvars['b'].a }}"\n`),
});

testRule(undefinedGroup, {
  'warns where ansible.cfg names the whole tree': {
    files: {
      'ansible.cfg': '[defaults]\ninventory = inventory\n',
      'inventory/apps/web': WEB,
      'inventory/stages/live': '[live:children]\nweb\n«forum»\n',
    },
    severity: 'warning',
  },
});

testRule(groupAsHost, {
  'finds a misspelt group among hosts with domains': ini('[store0]\na.example.com\n[db]\n«stor0»\nb.example.com\n'),
  'leaves it among bare names': ini('[store0]\na\n[db]\nstor0\n'),
});

testRule(sharedAddress, { 'finds a copied hostname': ini('[web]\n10.0.0.1 hostname=a\n10.0.0.2 hostname=«a»\n') });

testRule(varsForNothing, {
  'is a note for an example': ini(WEB, { 'group_vars/_example.yml': '«a»: 1\n' }, { severity: 'info' }),
  'is a note for a host that a task names': ini(
    WEB,
    {
      'host_vars/builder.yml': '«a»: 1\n',
      ...play(`{debug: {msg: "{{ a }}"}, when: "inventory_hostname == 'builder'"}`),
    },
    { severity: 'info' },
  ),
  'is a note for a leftover': ini(WEB, { 'group_vars/forum.yml': '«a»: 1\n', ...play('ping:') }, { severity: 'info' }),
  'warns where a task needs its variables': ini(
    WEB,
    { 'group_vars/front.yml': '«a»: 1\n', ...play('debug: {msg: "{{ a }}"}') },
    { severity: 'warning' },
  ),
});

testRule(stringBoolean, {
  'warns of a condition': ini(`${WEB}[web:vars]\na=«false»\n`, play('{ping: , when: a}'), { severity: 'warning' }),
  'is a note where no playbook reads it': ini(`${WEB}[web:vars]\na=«false»\n`, play('ping:'), { severity: 'info' }),
});

it("takes OpenSSH's known_hosts for no inventory", () => {
  assert.deepEqual(findingsOf({ 'inventory.ini': WEB, known_hosts: '[192.0.2.7]:2222 ssh-ed25519 AAAAabc\n' }), []);
});
