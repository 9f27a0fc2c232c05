// The view of clusters, units and objects.
import { isDeepStrictEqual } from 'node:util';
import { EventEmitter, ThemeIcon, TreeItem, TreeItemCollapsibleState, window } from 'vscode';
import { LIST_ROWS, type DeploymentRow, type RowsParams } from '../../server/src/protocol/deployments';
import { plain } from '../../server/src/protocol/plain-text';
import type { ClientFeature } from './feature';
import { ICONS, opening } from './tree-items';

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
  /** What the view has asked for, by parent. */
  const shown = new Map<string | undefined, DeploymentRow[]>();
  const rowsBelow = (parent: string | undefined) =>
    client.sendRequest<DeploymentRow[]>(LIST_ROWS, { parent } satisfies RowsParams);
  const view = window.createTreeView<DeploymentRow>('kubeproof.deployments', {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      async getChildren(row) {
        const rows = shown.get(row?.id) ?? (await rowsBelow(row?.id));
        shown.set(row?.id, rows);
        return rows;
      },
      getTreeItem: itemOf,
    },
  });
  // Most keystrokes change no row, and every redraw puts a spinner on the activity bar.
  const update = async () => {
    const latest = await Promise.all(
      [...shown.keys()].map(async (parent) => [parent, await rowsBelow(parent)] as const),
    );
    if (shown.size > 0 && latest.every(([parent, rows]) => isDeepStrictEqual(rows, shown.get(parent)))) return;
    for (const [parent, rows] of latest) shown.set(parent, rows);
    changes.fire(undefined);
  };
  let pause: NodeJS.Timeout | undefined;
  const refresh = () => {
    clearTimeout(pause);
    if (view.visible) pause = setTimeout(() => void update().catch(() => {}), PAUSE_MS);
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
  const label = plain(is === 'unit' ? name.replace(/^[^/]*\//, '') : name);
  return Object.assign(new TreeItem(label, hasChildren ? Collapsed : None), {
    id,
    description: plain([...counts, kind].join(' · ')),
    tooltip: [`${kind} ${name}`, ...counts].join('\n'),
    iconPath: new ThemeIcon(SHAPES[is], icon?.color),
    command: source && opening(source),
  });
}
