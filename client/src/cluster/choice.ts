// Asks which cluster to check. Only the user answers: no setting and no command argument is read.
import { QuickPickItemKind, window, type QuickPickItem } from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import {
  LIST_CONTEXTS,
  type CheckClusterParams,
  type ContextInfo,
  type KubeconfigParams,
} from '../../../server/src/protocol/cluster';
import { plain } from '../../../server/src/protocol/plain-text';

export type ClusterChoice = Omit<CheckClusterParams, 'shell'>;

interface PickedContext {
  readonly kubeconfig: string | undefined;
  readonly context: ContextInfo;
}

const NAMESPACE = /^[a-z\d]([a-z\d-]{0,61}[a-z\d])?$/;
const OTHER_FILE = '$(folder-opened) Choose a kubeconfig file…';

export async function chooseCluster(client: LanguageClient, isDryRun: boolean): Promise<ClusterChoice | undefined> {
  const title = isDryRun ? 'Dry-Run Against Cluster' : 'Check Cluster';
  const picked = await pickContext(client, title);
  const namespaces = picked && (await askNamespaces(title));
  if (!picked || !namespaces) return undefined;
  const { kubeconfig, context } = picked;
  if (!(await agrees(context, isDryRun))) return undefined;
  return { kubeconfig, context: context.name, namespaces, isDryRun, consentToken: context.consent?.token };
}

async function pickContext(
  client: LanguageClient,
  title: string,
  kubeconfig?: string,
): Promise<PickedContext | undefined> {
  let placeHolder = 'The context to check';
  const contexts = await client
    .sendRequest<ContextInfo[]>(LIST_CONTEXTS, { kubeconfig } satisfies KubeconfigParams)
    .catch((error: Error) => {
      placeHolder = `No contexts: ${error.message}`;
      return [];
    });
  const items: (QuickPickItem & { context?: ContextInfo })[] = contexts
    .toSorted((a, b) => Number(b.isCurrent) - Number(a.isCurrent))
    .map((context) => ({
      context,
      label: plain(context.name),
      description: plain([context.problem ?? context.server, ...(context.isCurrent ? ['current'] : [])].join(' · ')),
    }));
  items.push({ label: '', kind: QuickPickItemKind.Separator }, { label: OTHER_FILE });
  const item = await window.showQuickPick(items, { title, placeHolder, ignoreFocusOut: true });
  if (item?.context?.problem) throw new Error(item.context.problem);
  if (item?.context) return { kubeconfig, context: item.context };
  const [file] =
    (item && (await window.showOpenDialog({ title: 'Choose a kubeconfig', openLabel: 'Use kubeconfig' }))) ?? [];
  return file && pickContext(client, title, file.fsPath);
}

async function askNamespaces(title: string): Promise<string[] | undefined> {
  const namesIn = (text: string) => [...new Set(text.split(/[\s,]+/).filter(Boolean))];
  const text = await window.showInputBox({
    title,
    prompt: 'Namespaces to read, separated by commas. Leave it empty for all.',
    placeHolder: 'All namespaces',
    ignoreFocusOut: true,
    validateInput: (typed) =>
      namesIn(typed).every((name) => NAMESPACE.test(name))
        ? undefined
        : 'A namespace has only lower-case letters, digits and dashes.',
  });
  return text === undefined ? undefined : namesIn(text);
}

async function agrees({ name, server, consent }: ContextInfo, isDryRun: boolean): Promise<boolean> {
  if (!consent && !isDryRun) return true;
  const dryRun =
    'The manifests in the workspace and in open files are sent to it, Secrets included, and its admission webhooks are called. Nothing is stored.';
  const paragraphs = [
    ...(consent?.reasons ?? []),
    (consent?.details ?? [`Server: ${server}`]).join('\n'),
    ...(isDryRun ? [dryRun] : []),
  ];
  const action = isDryRun ? 'Submit' : 'Connect';
  const question = `${isDryRun ? 'Submit a dry run to' : 'Connect to'} "${plain(name)}"?`;
  const detail = paragraphs.map(plain).join('\n\n');
  return (await window.showWarningMessage(question, { modal: true, detail }, action)) === action;
}
