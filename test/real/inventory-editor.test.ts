import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../support/cli';
import { HOSTS, VARS } from '../support/inventories';
import { startEditor, until } from './support/editor';

describe('a Kubespray inventory in the editor', () => {
  // The last line repeats a default of 2.27.1, but not of 2.26.0.
  const KEPT =
    'kube_version: v1.30.4\nkubeadm_patches:\n  enabled: false\ncontainerd_max_container_log_line_size: 16384\n';
  const folder = folderWith({
    'inventory.ini': `${HOSTS}\n[all:vars]\nansible_become=True # for all\n`,
    [VARS]: `${KEPT}dns_mode: coredns\nkube_proxy_mode: ipvs\n`,
    'host_vars/cp1.yml': 'motd: hello\n',
    'roles/motd/tasks/main.yml': '- template: {src: motd.j2, dest: /etc/motd}\n',
    'roles/motd/templates/motd.j2': '{{ motd }}\n',
  });
  let editor;
  const statusItem = (text) => editor.page.locator('.statusbar-item', { hasText: text }).first();
  before(async () => (editor = await startEditor(folder)));
  afterEach(function () {
    return editor.recordFailure(this.currentTest);
  });
  after(() => editor?.stop());

  it('has a grammar for the INI file, and shows the release', async () => {
    await editor.openFile('inventory.ini');
    await statusItem('Ansible Inventory').waitFor();
    await statusItem('Kubespray 2.26.0 to 2.27.1 (assumed)').waitFor();
    await editor.screenshot('inventory-grammar');
  });

  it('previews an upgrade when a release is picked', async () => {
    await editor.openFile(VARS);
    await statusItem('Kubespray 2.26.0').click();
    await editor.page.locator('.quick-input-box input').fill('2.27.1');
    await editor.pick('2.27.1');
    await editor.squiggle('error');
    await statusItem('Kubespray 2.27.1 (preview)').waitFor();
    await editor.screenshot('inventory-preview');
  });

  it('describes a variable', async () => {
    await editor.goTo(5, 3);
    await editor.runCommand('Show or Focus Hover');
    const hover = editor.page.locator('.monaco-hover', { hasText: 'Default' }).first();
    assert.match(await hover.innerText(), /for cp1, worker1 and worker2/);
    await editor.screenshot('inventory-hover');
    await editor.page.keyboard.press('Escape');
  });

  it('ends the preview, which is not saved, and trims for the real release', async () => {
    await editor.runCommand('Kubeproof: Trim Inventory');
    await editor.page.locator('.quick-input-list .monaco-list-row', { hasText: 'kube_proxy_mode' }).waitFor();
    await editor.find('.quick-input-title', 'defaults of Kubespray 2.26.0 to 2.27.1').waitFor();
    await statusItem('Kubespray 2.26.0 to 2.27.1 (assumed)').waitFor();
    assert.ok(!existsSync(join(folder, '.vscode')));
    await editor.screenshot('inventory-trim');
    await editor.page.locator('.quick-input-widget .monaco-button', { hasText: 'OK' }).click();
    await until(async () => {
      await editor.page.keyboard.press('Control+s');
      return readFileSync(join(folder, VARS), 'utf8') === KEPT;
    }, 'the trimmed file');
  });

  it('renames a variable from a template', async () => {
    await editor.openFile('roles/motd/templates/motd.j2');
    await editor.goTo(1, 5);
    await editor.runCommand('Rename Symbol');
    await editor.page.locator('.rename-box input').fill('greeting');
    await editor.screenshot('inventory-rename');
    await editor.page.keyboard.press('Enter');
    await until(() => readFileSync(join(folder, 'host_vars/cp1.yml'), 'utf8') === 'greeting: hello\n', 'the new name');
    await editor.openFile(VARS);
  });

  it('completes a variable', async () => {
    await editor.goTo(5, 1);
    await editor.suggest('kube_network_pl', 'kube_network_plugin');
  });
});
