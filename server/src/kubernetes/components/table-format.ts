// The layout of server/data/components.json.

export const COMPONENTS = [
  'kube-apiserver',
  'kube-controller-manager',
  'kube-scheduler',
  'kubelet',
  'kube-proxy',
] as const;

export type Component = (typeof COMPONENTS)[number];

/** A component's name stands for its flags. The components share one set of feature gates. */
export type Section = Component | 'gates' | 'plugins';

/** `-` absent, `y` present, `T` and `F` a gate that is locked to true or false. */
export type State = '-' | 'y' | 'T' | 'F';

export interface ComponentTable {
  readonly releases: readonly string[];
  /** The newest release whose programs were run. Of later ones, only the announced changes are known. */
  readonly lastRun: string;
  /** By name, one `State` for each release. A name that is absent from all went before the first. */
  readonly sections: Record<Section, Record<string, string>>;
}
