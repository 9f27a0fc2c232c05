export type Severity = 'error' | 'warning' | 'info' | 'hint';

/** Most severe first. */
export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info', 'hint'];

export const PRESETS = ['baseline', 'restricted', 'best-practice'] as const;

export interface Settings {
  /** Such as `1.34`. */
  readonly kubernetesVersion?: string;
  /** Such as `2.27.0`. */
  readonly kubesprayVersion?: string;
  /** Such as `4.15`. */
  readonly openshiftVersion?: string;
  /** By the id of a project in the catalog, such as `cert-manager`. */
  readonly operatorVersions?: Readonly<Record<string, string>>;
  /** Absolute paths of further folders with CRDs. */
  readonly crdFolders?: readonly string[];
  /** Absolute paths of folders with charts, as archives or unpacked. */
  readonly chartFolders?: readonly string[];
  /** How many days before its end a certificate counts as expiring soon. */
  readonly expiryWarningDays?: number;
  /** Groups of rules that are off until named here. */
  readonly presets?: readonly string[];
  /** By rule id, or by `family/*`. */
  readonly rules?: Readonly<Record<string, Severity | 'off'>>;
}
