// Which release of an operator a repository runs: by its settings, or by the charts, images and URLs that install it.
import { kubernetesDocuments, roleOf } from '../../kubernetes/classify';
import type { Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import { rootOf } from '../../project/files';
import { isWithin } from '../../project/paths';
import { defineIndex, defineQuery, type IndexEntry } from '../../project/query';
import { settingsFor } from '../../project/settings';
import type { CatalogProject } from '../../schema/catalog';
import type { Node } from '../../text/tree';
import { remember } from '../../util/memo';
import { compareVersions, minorVersion } from '../../values/versions';
import { visibleResources } from '../scopes/visible-resources';

export interface Pin {
  /** Such as `1.17`. Several clusters may each run their own. */
  readonly versions: readonly string[];
  /** One bit for each release of the catalog that stands for a version: the same, or else its neighbours. */
  readonly releases: number;
  /** `outside`: one is older or newer than all of the catalog's. */
  readonly fit: 'exact' | 'between' | 'outside';
  /** Empty if a setting names the release. */
  readonly installs: readonly Install[];
}

interface Install {
  /** Absent for a range or a placeholder. */
  readonly version: string | undefined;
  readonly at: Node;
  /** Absent in a kustomization. */
  readonly resource: Resource | undefined;
}

/** Where each kind names a chart, and then the paths from there to its name and its version. */
const CHARTS: Readonly<Record<string, readonly (readonly [holder: string, name: string, version: string])[]>> = {
  HelmRelease: [['spec.chart.spec', 'chart', 'version']],
  HelmChart: [['spec', 'chart', 'version']],
  OCIRepository: [['spec', 'url', 'ref.*']],
  Application: [
    ['spec.source', 'chart', 'targetRevision'],
    ['spec.sources[]', 'chart', 'targetRevision'],
  ],
  Kustomization: [['helmCharts[]', 'name', 'version']],
};

/** They publish charts of the same names, with numbers of their own. */
const REPACKAGERS = /bitnami|truecharts/i;
const ONE_MINOR = /^~?v?(\d+\.\d+)(\.([x*]|\d+([-+@].*)?))?$/;
const IMAGE = /^([^@]+?):([^:/]+(?:@.*)?)$/;
const GITHUB_URL = /github(?:usercontent)?\.com[/:]([\w-]+\/[\w-]+)(?:\S*?[/=](v?\d+\.\d+\.\d+))?/;

export function pinOf(db: Database, project: CatalogProject, file: string): Pin | undefined {
  const { operatorVersions, openshiftVersion } = settingsFor(db, file);
  const chosen = operatorVersions?.[project.id] ?? (project.id === 'openshift' ? openshiftVersion : undefined);
  if (chosen !== undefined) return pinTo(project, [minorVersion(chosen) ?? chosen], []);
  return db.get(installedPins, project)(rootOf(db, file));
}

/** By the root of the workspace. */
const installedPins = defineQuery('pins of an operator', (db, project: CatalogProject) => {
  const all = project.installers.flatMap((name) => db.lookUp(installsByName, name));
  return remember((root) => {
    const installs = all.filter(({ at }) => isWithin(root, at.source.file));
    const versions = new Set(installs.map(({ version }) => version));
    if (versions.size === 0 || versions.has(undefined)) return undefined;
    return pinTo(project, [...versions] as string[], installs);
  });
});

function pinTo({ releases: known }: CatalogProject, versions: string[], installs: readonly Install[]): Pin {
  let releases = 0;
  let fit: Pin['fit'] = 'exact';
  for (const version of versions) {
    const above = known.findIndex((release) => compareVersions(release, version) >= 0);
    const below = known.findLastIndex((release) => compareVersions(release, version) <= 0);
    for (const position of [above, below]) if (position >= 0) releases |= 1 << position;
    if (above < 0 || below < 0) fit = 'outside';
    else if (above !== below && fit === 'exact') fit = 'between';
  }
  return { versions: versions.sort(compareVersions), releases, fit, installs };
}

const installsByName = defineIndex('installed charts and images', (db, path) => [
  ...visibleResources(db, path).flatMap((resource) => installsIn(resource.root, resource.kind, resource)),
  ...kubernetesDocuments(db, path).flatMap((document) =>
    document.root && roleOf(document) === 'kustomization' ? installsIn(document.root, 'Kustomization') : [],
  ),
]);

function installsIn(root: Node, kind = '', resource?: Resource): IndexEntry<Install>[] {
  const entry = (key: string | undefined, version: string | undefined, at: Node) =>
    key === undefined ? [] : [{ key, item: { version: ONE_MINOR.exec(version ?? '')?.[1], at, resource } }];
  const written = (path: string, pattern: RegExp, prefix = '') =>
    root.select(path).flatMap((node) => {
      const [, name, version] = pattern.exec(node.text) ?? [];
      return entry(name && prefix + name, version, node);
    });
  if (kind === 'Deployment') return written('spec.template.spec.containers[].image', IMAGE);
  if (kind === 'FluxInstance')
    return root
      .select('spec.distribution.version')
      .flatMap((node) => entry('github.com/fluxcd/flux2', node.string, node));
  if (!Object.hasOwn(CHARTS, kind)) return [];
  const charts = CHARTS[kind]!.flatMap(([path, name, version]) =>
    root.select(path).flatMap((holder) => {
      const texts = [...holder.fields, ...holder.select('sourceRef.name')].map(({ text }) => text);
      const at = holder.select(version).find((node) => node.name !== 'digest');
      const chart = holder.get(name)?.string?.split('/').at(-1);
      return REPACKAGERS.test(texts.join()) ? [] : entry(chart, at?.text, at ?? holder);
    }),
  );
  return [...charts, ...written('resources[]', GITHUB_URL, 'github.com/')];
}
