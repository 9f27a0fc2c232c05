import { commands, QuickPickItemKind, window, workspace, type QuickPickItem } from 'vscode';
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
import { activeUri } from './documents';
import type { ClientFeature } from './feature';
import { storeRelease } from './release-setting';

export const kubespray: ClientFeature = (context, client) => {
  context.subscriptions.push(
    commands.registerCommand('kubeproof.selectKubesprayVersion', () => selectVersion(client)),
    commands.registerCommand('kubeproof.trimInventory', () => trimInventory(client)),
  );
};

/** A release is first only previewed. It reaches the settings by a second, explicit choice. */
async function selectVersion(client: LanguageClient): Promise<void> {
  const { known, previewed } = await client.sendRequest<KubesprayStatus>(GET_KUBESPRAY_STATUS, {});
  const preview = (version?: string) => client.sendRequest(PREVIEW_RELEASE, { version } satisfies PreviewParams);
  const store = async (version?: string) => {
    await storeRelease('kubesprayVersion', version);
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
