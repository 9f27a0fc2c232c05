import { duplicateKey } from '../../../server/src/rules/ansible/duplicate-key';
import { iniComment } from '../../../server/src/rules/ansible/ini-comment';
import { iniSyntax } from '../../../server/src/rules/ansible/ini-syntax';
import { limit } from '../../../server/src/rules/ansible/limit';
import { misreadNumber } from '../../../server/src/rules/ansible/misread-number';
import { structure } from '../../../server/src/rules/ansible/structure';
import { unquotedTemplate } from '../../../server/src/rules/ansible/unquoted-template';
import { yamlInIni } from '../../../server/src/rules/ansible/yaml-in-ini';
import { yamlSyntax } from '../../../server/src/rules/ansible/yaml-syntax';
import { testRule } from '../../support/rule-tester';

const ALL = 'group_vars/all.yml';
const ini = (text, more = {}) => ({ files: { 'hosts.ini': text }, ...more });
const vars = (text, more = {}) => ({ files: { [ALL]: text }, ...more });
const yaml = (text, more = {}) => ({ files: { 'hosts.yml': text }, ...more });

testRule(iniSyntax, {
  'finds a word without =': ini('[web]\nweb1 «10.0.0.1»\n', { message: /key=value/ }),
  'finds an open quote': ini('[web]\nweb1 a=«"b»\n', { message: /No closing quotation/ }),
  'finds a YAML line in :vars': ini('[web]\nweb1\n[web:vars]\n«a: 1»\n'),
  'finds a host line in :children': ini('[web]\nweb1\n[all:children]\n«web a=1»\n'),
  'finds a wrong section type, and leaves its lines alone': ini('[web]\nweb1\n«[web:var]»\na = 1\n'),
  'finds a space in a header, and an unclosed one': ini('[web]\nweb1\n«[my db]»\n[db]\ndb1\n«[other»\n'),
  'reads a file with no extension beside group_vars': {
    files: { production: '[web]\nweb1 ansible_host=a\nweb2 «stray»\n', [ALL]: 'a: 1\n' },
  },
  'takes comments, IPv6 with a port and CRLF': ini(
    '; a\r\n[web] # b\r\n[fd00::1]:22 a="b c" # d\r\n[web:vars]\r\na = b\r\n',
  ),
});

testRule(yamlSyntax, {
  'joins a second document': vars('a: 1\n«---»\nb: 2\n', { fixed: { [ALL]: 'a: 1\nb: 2\n' } }),
  'counts an empty document at the end': vars('---\na: 1\n«---»\n'),
  'does not count comments above the marker': vars('# note\n---\na: 1\n...\n'),
  'finds a list at the top': vars('«- a: 1»\n', { message: /not a list/ }),
  'finds INI in a vars file': vars('# note\n«a=1»\nb=2\n', { message: /key=value/ }),
  'finds broken YAML in an inventory': yaml('all:\n  hosts:\n    web1:\n      note: «a»: b\n'),
  'leaves an unquoted template to its own rule': vars('a: {{ b }}/c\n'),
  'takes empty, encrypted and unindented files': {
    files: {
      [ALL]: '---\n',
      'group_vars/a.yml': '$ANSIBLE_VAULT;1.1;AES256\n3132\n',
      'group_vars/b.yml': 'a: {\n"b": 1\n}\n',
    },
  },
  'passes over what Ansible does not read': {
    files: {
      'group_vars/README.md': '- a\n',
      'group_vars/all/a.yml.j2': '{% if a %}\n',
      'group_vars/all/b.yml~': '- a\n',
    },
  },
});

testRule(unquotedTemplate, {
  'quotes up to the comment': vars('a: «{{ b }}/c» # note\n', {
    fixed: { [ALL]: 'a: "{{ b }}/c" # note\n' },
    safe: true,
  }),
  'chooses the other quotes': vars('a: «{{ b | d("it\'s") }}»\n', {
    fixed: { [ALL]: "a: '{{ b | d(\"it''s\") }}'\n" },
  }),
  'finds each one, but none in a block of text': vars('a: «{{ b }}»\ntext: |\n  {{ c }}\nlist:\n  - «{{ d }}»\n'),
  'finds one in brackets': vars('a: [«{{ b }}», c]\n', { fixed: { [ALL]: 'a: ["{{ b }}", c]\n' } }),
  'finds one in an inventory': yaml('all:\n  hosts:\n    web1:\n      ansible_host: «{{ address }}»\n'),
  'is quiet when the template comes later': vars('a: /{{ b }}\n'),
});

testRule(duplicateKey, {
  'finds one in :vars': ini('[web]\nweb1\n[web:vars]\na=1\n«a»=1\n', {
    fixed: { 'hosts.ini': '[web]\nweb1\n[web:vars]\na=1\n' },
    safe: true,
  }),
  'finds one on a host line': ini('[web]\nweb1 a=1 «a»=2\n', {
    fixed: { 'hosts.ini': '[web]\nweb1 a=2\n' },
    safe: false,
  }),
  'finds a host listed twice in YAML': yaml('all:\n  hosts:\n    web1:\n    «web1»:\n', { message: /duplicate/ }),
});

testRule(misreadNumber, {
  'quotes a version': vars('app_version: «1.30»\n', { message: /1\.3\b/, fixed: { [ALL]: 'app_version: "1.30"\n' } }),
  'quotes twice on a host line': ini('[web]\nweb1 app_version=«"1.30"»\n', {
    fixed: { 'hosts.ini': '[web]\nweb1 app_version="\'1.30\'"\n' },
  }),
  'quotes once in :vars': ini('[web]\nweb1\n[web:vars]\ntag=«20.10»\nother_tag="20.10"\n', {
    fixed: { 'hosts.ini': '[web]\nweb1\n[web:vars]\ntag=\'20.10\'\nother_tag="20.10"\n' },
  }),
  'finds a time': vars('backup_at: «22:30»\n', { message: /1350/ }),
  'leaves quantities and whole versions alone': vars(
    'ratio: 0.50\ntimeout: 1.50\na_version: 1.30.4\nb_version: 2.0\nc_version: 1.3\n',
  ),
});

testRule(iniComment, {
  'quotes a value that # cuts': ini('[web]\nweb1 colour=ab«#»cd\n', {
    fixed: { 'hosts.ini': '[web]\nweb1 colour="ab#cd"\n' },
  }),
  'moves a kept comment': ini('[web]\nweb1\n[web:vars]\na=b «#» c\n', {
    fixed: { 'hosts.ini': '[web]\nweb1\n[web:vars]\n# c\na=b\n' },
  }),
  'is quiet after a literal': ini('[web]\nweb1 a=b # c\n[web:vars]\na=5 # c\nb="x" # c\nc=x#y\n'),
});

testRule(structure, {
  'finds a host straight below its group': yaml(
    'all:\n  children:\n    web:\n      «web1»:\n        ansible_host: a\n',
    { severity: 'warning' },
  ),
  'finds a value in place of variables': yaml('all:\n  hosts:\n    «web1»: 10.0.0.1\n'),
  'finds ranges that Ansible refuses': ini('[web]\n«w[01:100]»\n«x[c:a]»\n«y[1-3]»\nz[1:3]\n', { severity: 'error' }),
  'finds a loop': ini('[a:children]\n«b»\n[b:children]\na\n', { message: /loop/ }),
  'finds a priority that comes too late': vars('«ansible_group_priority»: 5\n', { severity: 'warning' }),
  'finds a variable among the hosts': ini('[web]\nweb1 ansible_host=a\n«ansible_user»=me\n', { message: /:vars/ }),
});

testRule(yamlInIni, {
  'sees past a document marker': ini('---\n«all»:\n  hosts:\n    web1:\n'),
  'takes YAML with no extension, and INI under a YAML name': {
    files: { 'a/hosts': 'all:\n  hosts:\n    web1:\n', 'b/hosts.yml': '[web]\nweb1\n' },
  },
});

testRule(limit, {
  'counts ranges together': ini('[web]\na[1:60000]\n«b[1:60000]»\n«c[1:999][1:999][1:999]»\n', {
    message: /100000 hosts/,
  }),
});
