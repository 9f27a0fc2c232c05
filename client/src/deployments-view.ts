// The view of clusters, units and objects.
import { EventEmitter, ThemeIcon, TreeItem, TreeItemCollapsibleState, window } from 'vscode';
import { LIST_ROWS, type DeploymentRow, type RowsParams } from '../../server/src/protocol/deployments';
import { plain } from '../../server/src/protocol/plain-text';
import { ICONS, opening } from './cluster-view';
import type { ClientFeature } from './feature';

const SHAPES = {
  root: 'server-environment',
  overlay: 'layers',
  chart: 'package',
  unit: 'sync',
  object: 'symbol-object',
};
const PAUSE_MS = 300;

export const deploymentsView: ClientFeature = (context, client, onIdle) => {
  const changes = new EventEmitter<undefined>();
  const view = window.createTreeView<DeploymentRow>('kubeproof.deployments', {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getChildren: (row) => client.sendRequest<DeploymentRow[]>(LIST_ROWS, { parent: row?.id } satisfies RowsParams),
      getTreeItem: itemOf,
    },
  });
  let pause: NodeJS.Timeout | undefined;
  const refresh = () => {
    clearTimeout(pause);
    if (view.visible) pause = setTimeout(() => changes.fire(undefined), PAUSE_MS);
  };
  context.subscriptions.push(view, onIdle(refresh), view.onDidChangeVisibility(refresh));
};

function itemOf({ id, is, name, kind, errors, warnings, hasChildren, source }: DeploymentRow): TreeItem {
  const counts = Object.entries({ error: errors, warning: warnings })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => `${count} ${noun}${count === 1 ? '' : 's'}`);
  const { Collapsed, None } = TreeItemCollapsibleState;
  const icon = errors > 0 ? ICONS.error : warnings > 0 ? ICONS.warning : undefined;
  // A unit's namespace is mostly the same as its neighbours', and would push the counts out of sight.
  return Object.assign(
    new TreeItem(plain(is === 'unit' ? name.replace(/^[^/]*\//, '') : name), hasChildren ? Collapsed : None),
    {
      id,
      description: plain([...counts, kind].join(' · ')),
      tooltip: [`${kind} ${name}`, ...counts].join('\n'),
      iconPath: new ThemeIcon(SHAPES[is], icon?.color),
      command: source && opening(source),
    },
  );
}
