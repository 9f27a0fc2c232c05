import { languages, MarkdownString, StatusBarAlignment, window } from 'vscode';
import { GET_STATUS, type Status } from '../../server/src/protocol/workspace';
import { documentSelector } from './documents';
import type { ClientFeature } from './feature';

const MAX_REASONS = 12;

export const statusBar: ClientFeature = (context, client, onIdle) => {
  const item = window.createStatusBarItem('kubeproof.status', StatusBarAlignment.Right, 100);
  item.name = 'Kubeproof';
  item.command = 'kubeproof.selectKubernetesVersion';
  const update = async () => {
    const document = window.activeTextEditor?.document;
    if (!document || !client.isRunning() || languages.match(documentSelector, document) === 0) return item.hide();
    const status = await client.sendRequest<Status>(GET_STATUS, {
      uri: client.code2ProtocolConverter.asUri(document.uri),
    });
    item.text = labelOf(status);
    item.tooltip = tooltipOf(status);
    item.show();
  };
  const refresh = () => void update().catch(() => item.hide());
  context.subscriptions.push(
    item,
    window.onDidChangeActiveTextEditor(refresh),
    client.onDidChangeState(refresh),
    onIdle(refresh),
  );
};

function labelOf({ isIndexing, kubernetes, coverage, notChecked }: Status): string {
  if (isIndexing) return '$(sync~spin) Kubeproof: indexing';
  const gaps = notChecked.length > 0 ? ` $(eye-closed) ${notChecked.length}` : '';
  const share = coverage ? `${coverage.percent}% judged · ` : '';
  return `$(shield) Kubeproof: ${share}Kubernetes ${kubernetes.version}${kubernetes.isAssumed ? ' (assumed)' : ''}${gaps}`;
}

function tooltipOf({ files, kubernetes, openshiftVersion, coverage, notChecked }: Status): MarkdownString {
  const releases = `Kubernetes ${kubernetes.version}${openshiftVersion ? ` and OpenShift ${openshiftVersion}` : ''}`;
  const tooltip = new MarkdownString().appendText(
    `Kubeproof sees ${files} files, and judges this one for ${releases}. Click to choose the release.`,
  );
  if (coverage) tooltip.appendMarkdown(`\n\n**${coverage.percent}% of this file's values are judged**\n`);
  for (const remedy of coverage?.remedies.slice(0, MAX_REASONS) ?? [])
    tooltip.appendMarkdown('\n- ').appendText(remedy);
  if (notChecked.length > 0) tooltip.appendMarkdown('\n\n**Not checked in the workspace**\n');
  for (const { reason, files: count } of notChecked.slice(0, MAX_REASONS))
    tooltip.appendMarkdown('\n- ').appendText(`${reason} (files: ${count})`);
  if (notChecked.length > MAX_REASONS) tooltip.appendMarkdown(`\n- and ${notChecked.length - MAX_REASONS} more`);
  // With the no-break spaces of `appendText`, lines would break within words.
  return new MarkdownString(tooltip.value.replaceAll('&nbsp;', ' '));
}
