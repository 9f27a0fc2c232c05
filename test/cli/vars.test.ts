import assert from 'node:assert/strict';
import { folderWith, kubeproof } from '../support/cli';
import { HOSTS } from '../support/inventories';

describe('kubeproof vars', () => {
  const folder = folderWith({
    'inventories/live/hosts': '[web]\nweb1 port=8443 ansible_password=planted1\n',
    'inventories/live/group_vars/all.yml':
      'port: 8080\ndb: {user: shop, password: planted2}\nurl: "https://a:planted3@example.com"\nblob: !vault planted4\n',
    'inventories/live/host_vars/web1.yml': '$ANSIBLE_VAULT;1.1;AES256\n61\n',
    'inventories/test/hosts': '[web]\nweb2\n',
    'roles/web/defaults/main.yml': 'port: 80\nworkers: 2\n',
    'site.yml': '- hosts: web\n  vars: {port: 1}\n  roles: [web]\n',
  });
  const vars = (...args) => kubeproof(folder, ['vars', ...args]);

  it('shows each value, its place and what it overrides', () => {
    const { stdout, status } = vars('web1');
    assert.equal(status, 0);
    assert.ok(
      stdout.includes(
        'port: 8443\n    from inventories/live/hosts:2\n    overrides 8080 from inventories/live/group_vars/all.yml:1\n    overrides 80 from roles/web/defaults/main.yml:1\n',
      ),
      stdout,
    );
    assert.match(stdout, /Not read.*host_vars\/web1\.yml/);
    assert.doesNotMatch(stdout, /workers/);
  });

  it('masks secrets in both formats', () => {
    for (const format of ['text', 'json'])
      assert.match(vars('web1', '--format', format).stdout, /^(?![^]*planted)[^]*"shop"/);
  });

  it('adds the variables of a playbook', () => {
    const [{ variables }] = JSON.parse(
      vars('web2', 'inventories/test', '--playbook', 'site.yml', '--format', 'json').stdout,
    ).inventories;
    assert.deepEqual(
      variables.map(({ name, value, file }) => [name, value, file]),
      [
        ['port', 1, 'site.yml'],
        ['workers', 2, 'roles/web/defaults/main.yml'],
      ],
    );
  });

  it('has the groups that Kubespray builds', () => {
    const cwd = folderWith({
      'hosts.ini': HOSTS.split('[k8s_cluster')[0],
      'group_vars/k8s_cluster.yml': 'dns_mode: none\n',
    });
    assert.match(kubeproof(cwd, ['vars', 'worker1']).stdout, /dns_mode: "none"/);
  });

  it('names the cause when it has no answer', () => {
    const causes = [
      [['web'], /that is a group/],
      [['web1', 'inventories/test'], /no host "web1" in/],
      [['web1', 'roles'], /no Ansible inventory/],
      [['web1', '--playbook', 'none.yml'], /not a playbook/],
      [[], /use "kubeproof vars/],
    ] as const;
    for (const [args, cause] of causes) {
      const { status, stderr } = vars(...args);
      assert.deepEqual([status, cause.test(stderr)], [2, true], stderr);
    }
  });
});
