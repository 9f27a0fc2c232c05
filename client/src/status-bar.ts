// The items that say which releases the active file is judged for.
import { MarkdownString, StatusBarAlignment, window, type StatusBarItem } from 'vscode';
import { GET_KUBESPRAY_STATUS, type KubesprayStatus } from '../../server/src/protocol/kubespray';
import { GET_STATUS, type Status } from '../../server/src/protocol/workspace';
import { activeUri } from './documents';
import type { ClientFeature } from './feature';

const MAX_REASONS = 12;

/** Undefined hides the item. */
type Content = Pick<StatusBarItem, 'text' | 'tooltip'> | undefined;

export const statusBar: ClientFeature = (context, client, onIdle) => {
  const follow = <Answer>(item: StatusBarItem, request: string, contentOf: (answer: Answer) => Content) => {
    const update = async () => {
      const uri = client.isRunning() ? activeUri(client) : undefined;
      const content = uri === undefined ? undefined : contentOf(await client.sendRequest<Answer>(request, { uri }));
      if (content) Object.assign(item, content).show();
      else item.hide();
    };
    const refresh = () => void update().catch(() => item.hide());
    context.subscriptions.push(
      item,
      window.onDidChangeActiveTextEditor(refresh),
      client.onDidChangeState(refresh),
      onIdle(refresh),
    );
  };
  const main = createItem('kubeproof.status', 100, 'Kubeproof', 'kubeproof.selectKubernetesVersion');
  const kubespray = createItem(
    'kubeproof.kubespray',
    99,
    'Kubeproof: Kubespray Release',
    'kubeproof.selectKubesprayVersion',
  );
  follow(main, GET_STATUS, (status: Status) => ({ text: labelOf(status), tooltip: tooltipOf(status) }));
  follow(kubespray, GET_KUBESPRAY_STATUS, kubesprayContent);
};

function createItem(id: string, priority: number, name: string, command: string): StatusBarItem {
  return Object.assign(window.createStatusBarItem(id, StatusBarAlignment.Right, priority), { name, command });
}

function kubesprayContent({ release, previewed }: KubesprayStatus): Content {
  if (!release) return undefined;
  const { text, isAssumed, reason } = release;
  const basis = previewed
    ? 'as a preview. Click to end or keep it'
    : `going by ${reason}. Click to preview another release`;
  return {
    text: `$(server) Kubespray ${text}${previewed ? ' (preview)' : isAssumed ? ' (assumed)' : ''}`,
    tooltip: `This inventory is judged for Kubespray ${text}, ${basis}.`,
  };
}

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
