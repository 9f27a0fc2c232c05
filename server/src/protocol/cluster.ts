import type { Location } from 'vscode-languageserver/node';

/** Takes `KubeconfigParams`, gives `ContextInfo[]`. It only reads files. */
export const LIST_CONTEXTS = 'kubeproof/cluster/contexts';
/** Takes `CheckClusterParams`, gives a `ClusterReport`. It can be cancelled. */
export const CHECK_CLUSTER = 'kubeproof/cluster/check';
/** Server to client, while a check runs: a `ClusterProgress`. */
export const CLUSTER_PROGRESS = 'kubeproof/cluster/progress';
/** Forgets the cluster and all findings that rest on it. */
export const CLEAR_CLUSTER = 'kubeproof/cluster/clear';
/** Takes `{ uri }`, gives a live object's masked text, or null. */
export const LIVE_OBJECT_TEXT = 'kubeproof/cluster/text';

/** The scheme of live objects' URIs. */
export const CLUSTER_SCHEME = 'kubeproof-cluster';

export type Shell = 'posix' | 'powershell';

export interface KubeconfigParams {
  /** A file that the user picked. Left out, KUBECONFIG or ~/.kube/config. */
  readonly kubeconfig?: string | undefined;
}

export interface ContextInfo {
  readonly name: string;
  readonly isCurrent: boolean;
  readonly server?: string;
  readonly namespace?: string | undefined;
  /** Why it cannot be used. */
  readonly problem?: string;
  readonly consent?: Consent | undefined;
}

/** What the user must agree to before a context is used. */
export interface Consent {
  readonly reasons: readonly string[];
  /** The server, and all that would be run or read for it. */
  readonly details: readonly string[];
  /** Stands for exactly the files that were described. */
  readonly token: string;
}

export interface CheckClusterParams extends KubeconfigParams {
  readonly context: string;
  readonly namespaces: readonly string[];
  readonly isDryRun: boolean;
  readonly shell: Shell;
  readonly consentToken?: string | undefined;
}

export interface ClusterProgress {
  readonly message: string;
  /** A credential plugin said it to the user. */
  readonly isFromPlugin?: boolean;
}

export interface ClusterReport {
  readonly context: string;
  readonly version: string | undefined;
  readonly objectsRead: number;
  /** The live objects with findings, the worst first; or the kubeconfig, if the handshake failed. */
  readonly objects: readonly ReportedObject[];
  /** The soonest to end first. */
  readonly certificates: readonly ReportedCertificate[];
  /** How many more end later than all of those. */
  readonly moreCertificates: number;
  /** Findings in workspace files that rest on the cluster. */
  readonly fileFindings: number;
  readonly notChecked: readonly string[];
}

export interface ReportedObject {
  readonly kind: string;
  /** With its namespace. */
  readonly name: string;
  readonly findings: readonly ReportedFinding[];
}

export interface ReportedFinding extends Location {
  readonly rule: string;
  readonly severity: 'error' | 'warning' | 'info' | 'hint';
  readonly message: string;
  readonly fix?: { readonly title: string; readonly command: string } | undefined;
}

export interface ReportedCertificate extends Location {
  readonly subject: string;
  /** Such as `Secret shop/tls, tls.crt`. */
  readonly holder: string;
  /** Negative once it has expired. */
  readonly daysLeft: number;
  readonly endsOn: string;
  readonly validity: 'expired' | 'not-yet-valid' | 'expiring' | 'valid';
}
