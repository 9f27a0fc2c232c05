// What the host knows of charts that the workspace does not hold as text, and what helm makes of them.
import type { Database } from '../../project/database';
import { presentSide } from '../../project/earlier-side';
import { defineInput, defineQuery, type Input } from '../../project/query';
import type { ChartPin } from './release/model';

/** Texts by their path in the chart, and downloaded schemas by their address. A packed subchart counts as a folder. */
export type ChartFiles = ReadonlyMap<string, string>;

export const isSchemaAddress = (name: string): boolean => /^https?:\/\//.test(name);

export interface ChartStore {
  /** The archive or folder of a chart: in one of the folders, or else as it was downloaded. */
  find(pin: ChartPin, folders: readonly string[]): string | undefined;
  /** Undefined if it is damaged. */
  read(path: string): ChartFiles | undefined;
}

export const chartStore = defineInput<ChartStore>('chart store', { find: () => undefined, read: () => undefined });

/** Other files do not bear on values, and may be large or binary. */
export const isChartText = (name: string): boolean => /\.(ya?ml|json|tpl|txt)$|(^|\/)(templates|files)\//.test(name);

export interface RenderRequest {
  /** An archive or a folder. */
  readonly chart: string;
  readonly name: string;
  readonly namespace: string;
  readonly kubernetesVersion: string;
  /** Beside the built-in ones. */
  readonly apiVersions: readonly string[];
  readonly values: unknown;
}

export interface Rendering {
  readonly output: string;
  /** What helm said, if it refused the chart. */
  readonly error?: string;
  /** Why there is no verdict, such as a time limit. */
  readonly obstacle?: string;
}

export function isRendered(rendering: Rendering): boolean {
  return rendering.error === undefined && rendering.obstacle === undefined;
}

/** Takes a RenderRequest as JSON. It gives undefined while helm is at work; the host then invalidates `renderingOf`. */
export type ReleaseRenderer = (request: string) => Rendering | undefined;

/** Undefined unless the user lets helm run. */
export const releaseRenderer = defineInput<ReleaseRenderer | undefined>('release renderer', undefined);

export const renderingOf = defineQuery('rendering of a release', (db, request: string) =>
  fromHost(db, releaseRenderer)?.(request),
);

/** An earlier revision has the same downloads and helm as the present one. */
export function fromHost<Value>(db: Database, input: Input<Value>): Value {
  return (db.read(presentSide) ?? db).read(input);
}
