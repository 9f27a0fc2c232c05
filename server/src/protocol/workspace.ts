import type { WorkspaceEdit } from 'vscode-languageserver/node';

/** Server to client: asking for the status may now give another answer. */
export const STATUS_CHANGED = 'kubeproof/statusChanged';
/** Takes a `DocumentParams`, gives a `Status`. */
export const GET_STATUS = 'kubeproof/status';
/** Reads the workspace from disk again; gives a `WorkspaceSummary`. */
export const CHECK_WORKSPACE = 'kubeproof/checkWorkspace';
/** Takes a `DocumentParams`, gives a `FixAllResult`. */
export const FIX_ALL = 'kubeproof/fixAll';
/** Gives a `FixableFile` for each file that has safe fixes. */
export const LIST_FIXABLE = 'kubeproof/fixableFiles';
/** Lists the hosts, asks the user, and downloads the workspace's charts and remote bases. Only if it is trusted. */
export const DOWNLOAD = 'kubeproof/download';

export interface FixableFile {
  readonly uri: string;
  readonly fixes: number;
}

export interface DocumentParams {
  readonly uri?: string | undefined;
}

export interface Coverage {
  /** Of the file's values. */
  readonly percent: number;
  /** What would raise it. */
  readonly remedies: readonly string[];
}

export interface Status {
  readonly isIndexing: boolean;
  readonly files: number;
  /** For the document asked about. */
  readonly kubernetes: { readonly version: string; readonly isAssumed: boolean; readonly known: readonly string[] };
  readonly coverage: Coverage | undefined;
  readonly openshiftVersion: string | undefined;
  readonly notChecked: readonly { readonly reason: string; readonly files: number }[];
}

export interface WorkspaceSummary {
  readonly files: number;
  readonly errors: number;
  readonly warnings: number;
}

export interface FixAllResult {
  readonly applied: number;
  readonly edit: WorkspaceEdit;
}
