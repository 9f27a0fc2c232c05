import { ConfigurationTarget, workspace } from 'vscode';

/** In the workspace's settings, or the user's if no folder is open. Undefined leaves the choice to the files. */
export async function storeRelease(setting: 'kubernetesVersion' | 'kubesprayVersion', version?: string): Promise<void> {
  const target = workspace.workspaceFolders ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  await workspace.getConfiguration('kubeproof').update(setting, version, target);
}
