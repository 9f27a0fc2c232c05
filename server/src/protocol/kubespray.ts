import type { WorkspaceEdit } from 'vscode-languageserver/node';

/** Takes a `PreviewParams`. Inventories are judged for that release until the preview or the server ends. */
export const PREVIEW_RELEASE = 'kubeproof/previewKubespray';
/** Takes a `DocumentParams`, gives a `KubesprayStatus`. */
export const GET_KUBESPRAY_STATUS = 'kubeproof/kubesprayStatus';
/** Takes a `DocumentParams`, gives a `TrimPreview`, or null for a file of no Kubespray inventory. */
export const PREVIEW_TRIM = 'kubeproof/previewTrim';
/** Takes a `TrimParams`, gives a `TrimResult`. */
export const TRIM_INVENTORY = 'kubeproof/trimInventory';

export interface PreviewParams {
  /** Left out, the preview ends. */
  readonly version?: string | undefined;
}

export interface KubesprayStatus {
  readonly previewed?: string | undefined;
  /** Absent for a file of no Kubespray inventory. */
  readonly release?: {
    /** Such as `2.27.0` or `2.26.0 to 2.27.1`. */
    readonly text: string;
    readonly isAssumed: boolean;
    readonly reason: string;
  };
  /** Oldest first. Given only when asked about no document. */
  readonly known: readonly string[];
}

interface TrimLine {
  /** Changes with any edit of the line's file. */
  readonly id: string;
  /** Within the inventory's folder. */
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
  readonly name: string;
  readonly value: string;
}

export interface TrimPreview {
  readonly release: string;
  readonly lines: readonly TrimLine[];
  /** How many more repeat a default and must stay. */
  readonly kept: number;
}

export interface TrimParams {
  readonly uri: string;
  readonly ids: readonly string[];
}

/** Null if the inventory has changed since the preview. */
export type TrimResult = WorkspaceEdit | null;
