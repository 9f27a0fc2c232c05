// "Show as Deployed": the built objects of a file, read-only beside it.
import { commands, EventEmitter, languages, Uri, ViewColumn, window, workspace } from 'vscode';
import { DEPLOYED_TEXT, LIST_TARGETS, type DeployedParams } from '../../server/src/protocol/deployments';
import { plain } from '../../server/src/protocol/plain-text';
import type { ClientFeature } from './feature';

const SCHEME = 'kubeproof-deployed';

export const showDeployed: ClientFeature = (context, client, onIdle) => {
  const changes = new EventEmitter<Uri>();
  const show = async (given: unknown) => {
    const source = given instanceof Uri ? given : window.activeTextEditor?.document.uri;
    if (!source || source.scheme === SCHEME)
      return void window.showInformationMessage('Open the file to show as deployed.');
    const uri = client.code2ProtocolConverter.asUri(source);
    const targets = await client.sendRequest<string[]>(LIST_TARGETS, { uri });
    const items = targets.map((target) => ({ label: plain(target), target }));
    const picked = items.length > 1 ? await window.showQuickPick(items, { title: 'Show as deployed to' }) : items[0];
    if (items.length > 1 && !picked) return;
    const name = `${source.path.split('/').at(-1)} (${picked?.target.split('/').at(-1) ?? 'deployed'})`;
    const query = JSON.stringify({ uri, target: picked?.target } satisfies DeployedParams);
    const document = await workspace.openTextDocument(Uri.from({ scheme: SCHEME, path: `/${name}`, query }));
    await window.showTextDocument(await languages.setTextDocumentLanguage(document, 'yaml'), {
      viewColumn: ViewColumn.Beside,
      preserveFocus: true,
    });
  };
  context.subscriptions.push(
    commands.registerCommand('kubeproof.showDeployed', show),
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changes.event,
      provideTextDocumentContent: ({ query }) => client.sendRequest<string>(DEPLOYED_TEXT, JSON.parse(query)),
    }),
    onIdle(() => {
      for (const { uri } of workspace.textDocuments) if (uri.scheme === SCHEME) changes.fire(uri);
    }),
  );
};
