/** The editor's `kubeproof` section, as package.json describes it. Other editors may leave out any of it. */
export interface EditorSettings {
  readonly kubernetesVersion?: string;
  readonly kubesprayVersion?: string;
  readonly openshiftVersion?: string;
  readonly presets?: readonly string[];
  readonly rules?: Readonly<Record<string, 'error' | 'warning' | 'info' | 'hint' | 'off'>>;
  readonly chartFolders?: readonly string[];
  readonly helm?: {
    readonly enabled?: boolean;
    readonly path?: string;
    readonly valuesFiles?: readonly string[];
    readonly timeoutSeconds?: number;
  };
  readonly completion?: { readonly enabled?: boolean };
  readonly changes?: { readonly enabled?: boolean };
  readonly hover?: { readonly enabled?: boolean };
  readonly codeLens?: { readonly enabled?: boolean };
}

export interface InitializationOptions {
  /** Sent ahead, so that the first findings need not wait for a request. */
  readonly settings?: EditorSettings;
  /** Only a trusted workspace may have helm run or a cluster contacted. Git is asked unless this is false. */
  readonly isTrusted?: boolean;
  /** The client has the `kubeproof.*` commands and shows rule pages. */
  readonly isKubeproofClient?: boolean;
}
