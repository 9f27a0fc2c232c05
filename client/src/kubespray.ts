import {
  commands,
  ConfigurationTarget,
  languages,
  QuickPickItemKind,
  StatusBarAlignment,
  window,
  workspace,
  type QuickPickItem,
} from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  GET_KUBESPRAY_STATUS,
  KUBESPRAY_CHANGED,
  PREVIEW_TRIM,
  TRIM_INVENTORY,
  type KubesprayStatus,
  type TrimPreview,
  type TrimResult,
} from '../../server/src/protocol/kubespray';
import { plain } from '../../server/src/protocol/plain-text';
import { documentSelector } from './documents';
import type { ClientFeature } from './feature';

export const kubespray: ClientFeature = (context, client) => {
  const item = window.createStatusBarItem('kubeproof.kubespray', StatusBarAlignment.Right, 99);
  item.name = 'Kubeproof: Kubespray Release';
  item.command = 'kubeproof.selectKubesprayVersion';
  const update = async () => {
    const uri = client.isRunning() ? activeUri(client) : undefined;
    const status =
      uri === undefined ? undefined : await client.sendRequest<KubesprayStatus>(GET_KUBESPRAY_STATUS, { uri });
    if (!status?.release) return item.hide();
    const { text, isAssumed, reason } = status.release;
    item.text = `$(server) Kubespray ${text}${isAssumed ? ' (assumed)' : ''}`;
    item.tooltip = `This inventory is judged for Kubespray ${text}, going by ${reason}. Click to choose a release, or to preview an upgrade.`;
    item.show();
  };
  const refresh = () => void update().catch(() => item.hide());
  context.subscriptions.push(
    item,
    window.onDidChangeActiveTextEditor(refresh),
    client.onNotification(KUBESPRAY_CHANGED, refresh),
    commands.registerCommand('kubeproof.selectKubesprayVersion', () => selectVersion(client)),
    commands.registerCommand('kubeproof.trimInventory', () => trimInventory(client)),
  );
};

function activeUri(client: LanguageClient): string | undefined {
  const document = window.activeTextEditor?.document;
  return document && languages.match(documentSelector, document) > 0
    ? client.code2ProtocolConverter.asUri(document.uri)
    : undefined;
}

async function selectVersion(client: LanguageClient): Promise<void> {
  const { known } = await client.sendRequest<KubesprayStatus>(GET_KUBESPRAY_STATUS, {});
  const choices = [
    {
      label: 'Automatic',
      description: 'from .kubeproof.yaml, a checkout, requirements.yml, an image tag or kube_version',
      version: undefined,
    },
    ...known.toReversed().map((version) => ({ label: version, version })),
  ];
  const picked = await window.showQuickPick(choices, {
    title: 'The Kubespray release that inventories are judged for',
  });
  const target = workspace.workspaceFolders ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  if (picked) await workspace.getConfiguration('kubeproof').update('kubesprayVersion', picked.version, target);
}

async function trimInventory(client: LanguageClient): Promise<void> {
  const uri = activeUri(client);
  const preview = uri === undefined ? null : await client.sendRequest<TrimPreview | null>(PREVIEW_TRIM, { uri });
  if (!preview)
    return void window.showInformationMessage('Open a file of the Kubespray inventory that should be trimmed.');
  const kept = preview.kept > 0 ? ` Lines that repeat a default but must stay: ${preview.kept}.` : '';
  if (preview.lines.length === 0)
    return void window.showInformationMessage(`There is nothing to trim for Kubespray ${preview.release}.${kept}`);
  const items = preview.lines.flatMap(({ id, file, line, name, value }, index): (QuickPickItem & { id?: string })[] => [
    ...(file === preview.lines[index - 1]?.file ? [] : [{ label: plain(file), kind: QuickPickItemKind.Separator }]),
    { id, label: plain(`${name}: ${value}`), description: `line ${line}`, picked: true },
  ]);
  const title = `Remove these lines, which repeat the defaults of Kubespray ${preview.release}`;
  const picked = await window.showQuickPick(items, {
    title,
    placeHolder: `No host's value changes.${kept}`,
    canPickMany: true,
  });
  if (!picked?.length) return;
  const edit = await client.sendRequest<TrimResult>(TRIM_INVENTORY, { uri, ids: picked.flatMap(({ id }) => id ?? []) });
  const isApplied =
    edit !== null && (await workspace.applyEdit(await client.protocol2CodeConverter.asWorkspaceEdit(edit)));
  if (!isApplied) void window.showWarningMessage('The inventory changed meanwhile, so nothing was removed.');
}
