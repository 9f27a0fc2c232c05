import type { Location } from 'vscode-languageserver/node';

/** Takes `RowsParams`, gives `DeploymentRow[]`. */
export const LIST_ROWS = 'kubeproof/deployments/rows';
/** Takes a `DocumentParams`, gives the names of the clusters, overlays or chart that the file is built for. */
export const LIST_TARGETS = 'kubeproof/deployments/targets';
/** Takes `DeployedParams`, gives YAML with secrets masked. */
export const DEPLOYED_TEXT = 'kubeproof/deployments/text';

export interface RowsParams {
  /** Left out, the clusters, overlays and charts are listed. */
  readonly parent?: string | undefined;
}

export interface DeploymentRow {
  /** The same across edits. */
  readonly id: string;
  readonly is: 'root' | 'overlay' | 'chart' | 'unit' | 'object';
  readonly name: string;
  readonly kind: string;
  /** In it and below it. */
  readonly errors: number;
  readonly warnings: number;
  readonly hasChildren: boolean;
  readonly source: Location | undefined;
}

export interface DeployedParams {
  readonly uri: string;
  /** Left out for a file that is applied as it stands. */
  readonly target?: string | undefined;
}
