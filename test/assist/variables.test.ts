import assert from 'node:assert/strict';
import { inventoryAssistant } from '../../server/src/assist/inventory';
import { applyEdits, type FileEdit } from '../../server/src/text/edit/file-edits';
import { HOSTS } from '../support/inventories';
import { nameOf, ROOT, workspaceOf } from '../support/workspace';

/** `§` is the variable, and `@` another thing of the same name. */
const PROJECT = {
  hosts: '[web]\nweb1 §=1\n[db]\ndb1\n[web:vars]\n§=2\n',
  'extra.yml': '§: 5\n',
  'group_vars/web.yml': `"§": 3\nurl: "http://a:{{ § }}/@"\nmap: {@: 1}\nother: >- # @\n  {{ map.@ }}\n  {{ hostvars['db1']['§'] }}\n`,
  'site.yml': '- hosts: web\n  roles: [{role: web, §: 4}]\n- hosts: db\n  roles: [db]\n',
  'roles/web/defaults/main.yml': '§: 80\n',
  'roles/web/tasks/main.yml': `- set_fact: a=1 §=2\n  when: "§ > 1 and '@' != lookup('vars', '§')"\n- template: {src: a.j2, dest: "{{ web_root }}"}\n`,
  'roles/web/templates/a.j2': '@ {{ § }} {{ web_user }}{% for @ in [1] %}{{ @ }}{% endfor %}',
  'roles/db/tasks/main.yml': '- debug: {msg: "{{ db_name }}"}\n',
};
const spelt = (name, files: object = PROJECT): Record<string, string> =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, text.replaceAll('§', name).replaceAll('@', 'size')]),
  );

function cursorAt(path, before, files = spelt('size')) {
  return { db: workspaceOf(files).db, file: `${ROOT}/${path}`, offset: files[path]!.indexOf(before) + before.length };
}
const filesOf = (ranges) => [...new Set<string>(ranges.map(({ file }) => nameOf(file)))].sort();

describe('a variable in the editor', () => {
  it('leads from a template to where it is set', () => {
    assert.deepEqual(filesOf(inventoryAssistant.definition!(cursorAt('roles/web/templates/a.j2', '{{ si'))), [
      'extra.yml',
      'group_vars/web.yml',
      'hosts',
      'roles/web/defaults/main.yml',
      'roles/web/tasks/main.yml',
      'site.yml',
    ]);
  });

  it('leads from an inventory to its readers', () => {
    assert.ok(
      filesOf(inventoryAssistant.references!(cursorAt('hosts', 'web1 si'))).includes('roles/web/templates/a.j2'),
    );
    assert.match(inventoryAssistant.hover!(cursorAt('hosts', 'web1 si'))!.markdown, /Read in .*templates/);
  });

  it("completes what the hosts' roles read", () => {
    const offered = (path, before, text) =>
      inventoryAssistant.complete!(cursorAt(path, before, { ...spelt('size'), [path]: text }))
        .map(({ label }) => label)
        .sort();
    assert.deepEqual(offered('host_vars/web1.yml', 'a: 1\nwe', 'a: 1\nwe'), ['web_root', 'web_user']);
    assert.deepEqual(offered('hosts', '[db:vars]\n', '[web]\nweb1\n[db]\ndb1\n[db:vars]\n'), ['db_name']);
  });

  it('is renamed everywhere, and nothing else is', () => {
    const files = spelt('size');
    const edits = inventoryAssistant.rename!(cursorAt('roles/web/defaults/main.yml', 'si'))!.to(
      'web_size',
    ) as readonly FileEdit[];
    const renamed = Object.entries(files).map(([path, text]) => [
      path,
      applyEdits(
        text,
        edits.filter(({ file }) => nameOf(file) === path).map((edit) => ({ ...edit, basedOn: text })),
      ),
    ]);
    assert.deepEqual(Object.fromEntries(renamed), spelt('web_size'));
  });

  it('is not renamed to a name that is taken or invalid', () => {
    const renaming = inventoryAssistant.rename!(cursorAt('hosts', 'web1 si'))!;
    for (const name of ['url', 'web_user', 'a-b', 'not', 'groups']) assert.ok('refusal' in renaming.to(name), name);
  });

  it('is not renamed where that would break something', () => {
    const refusal = (files, before) =>
      inventoryAssistant.rename!(cursorAt('group_vars/all.yml', before, files))!.refusal!;
    assert.match(refusal({ 'group_vars/all.yml': 'ansible_user: a\n' }, 'an'), /Ansible itself/);
    assert.match(refusal({ hosts: HOSTS, 'group_vars/all.yml': 'dns_mode: none\n' }, 'dn'), /Kubespray reads/);
    assert.match(refusal({ 'group_vars/all.yml': 'a: "{{ given }}"\n' }, '{{ gi'), /Nothing in the workspace sets/);
    assert.match(refusal({ 'group_vars/all.yml': 'port: 1\nb: "{{ port( }}"\n' }, 'po'), /cannot be parsed/);
  });

  it('says what a rename cannot reach', () => {
    const files = { ...spelt('size'), 'group_vars/db.yml': '$ANSIBLE_VAULT;1.1;AES256\n61\n' };
    assert.match(inventoryAssistant.rename!(cursorAt('hosts', 'web1 si', files))!.caveat!, /encrypted files/);
  });
});
