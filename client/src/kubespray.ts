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
  PREVIEW_RELEASE,
  PREVIEW_TRIM,
  TRIM_INVENTORY,
  type KubesprayStatus,
  type PreviewParams,
  type TrimPreview,
  type TrimResult,
} from '../../server/src/protocol/kubespray';
import { plain } from '../../server/src/protocol/plain-text';
import { documentSelector } from './documents';
import type { ClientFeature } from './feature';

export const kubespray: ClientFeature = (context, client, onIdle) => {
  const item = window.createStatusBarItem('kubeproof.kubespray', StatusBarAlignment.Right, 99);
  item.name = 'Kubeproof: Kubespray Release';
  item.command = 'kubeproof.selectKubesprayVersion';
  const update = async () => {
    const uri = client.isRunning() ? activeUri(client) : undefined;
    const status =
      uri === undefined ? undefined : await client.sendRequest<KubesprayStatus>(GET_KUBESPRAY_STATUS, { uri });
    if (!status?.release) return item.hide();
    const { text, isAssumed, reason } = status.release;
    item.text = `$(server) Kubespray ${text}${status.previewed ? ' (preview)' : isAssumed ? ' (assumed)' : ''}`;
    item.tooltip = `This inventory is judged for Kubespray ${text}, ${status.previewed ? 'as a preview. Click to end or keep it' : `going by ${reason}. Click to preview another release`}.`;
    item.show();
  };
  const refresh = () => void update().catch(() => item.hide());
  context.subscriptions.push(
    item,
    window.onDidChangeActiveTextEditor(refresh),
    onIdle(refresh),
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

/** A release is first only previewed. It reaches the settings by a second, explicit choice. */
async function selectVersion(client: LanguageClient): Promise<void> {
  const { known, previewed } = await client.sendRequest<KubesprayStatus>(GET_KUBESPRAY_STATUS, {});
  const preview = (version?: string) => client.sendRequest(PREVIEW_RELEASE, { version } satisfies PreviewParams);
  const store = async (version?: string) => {
    const target = workspace.workspaceFolders ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
    await workspace.getConfiguration('kubeproof').update('kubesprayVersion', version, target);
    await preview();
  };
  const choices = [
    ...(previewed
      ? [
          { label: 'End the preview', run: () => preview() },
          { label: `Keep ${previewed}`, description: 'save it in the settings', run: () => store(previewed) },
        ]
      : []),
    {
      label: 'Automatic',
      description: 'from .kubeproof.yaml, a checkout, requirements.yml, an image tag or kube_version',
      run: () => store(),
    },
    ...known.toReversed().map((version) => ({ label: version, description: 'preview', run: () => preview(version) })),
  ];
  const picked = await window.showQuickPick(choices, {
    title: 'The Kubespray release that inventories are judged for',
  });
  await picked?.run();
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
