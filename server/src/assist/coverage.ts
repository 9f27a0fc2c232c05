// How much of a file is judged, and what would raise that.
import { isHelmRelease } from '../deploy/deployers';
import { chartToRender } from '../deploy/helm/chart/folders';
import { releasesAt } from '../deploy/helm/release/usage';
import { helmRunOf } from '../deploy/helm/chart/rendered';
import { givenValuesOf } from '../deploy/helm/values/given';
import { buildsOf, releaseOfBuild } from '../deploy/units/builds';
import { unitsOfDeployer } from '../deploy/units/deployments';
import { schemaOf } from '../deploy/schemas/resource-schema';
import { kubernetesDocuments } from '../kubernetes/classify';
import { releaseOfFile } from '../kubernetes/cluster/own-schemas';
import { resourcesOf, type Resource } from '../kubernetes/resource';
import type { Placement } from '../kubernetes/scope/scope';
import type { Database } from '../project/database';
import { chartOfTemplate } from '../project/documents';
import type { Coverage } from '../protocol/workspace';
import type { Node } from '../text/tree';
import type { YamlDocument } from '../text/yaml/document';
import { placementsUsing } from './manifest/edges';

interface Part {
  readonly values: number;
  readonly judged: number;
  readonly remedy?: string | undefined;
}

/** The share of its values that are known and belong to an object with a schema. Undefined if it holds no object. */
export function coverageOf(db: Database, file: string): Coverage | undefined {
  const parts = chartOfTemplate(db, file) === undefined ? partsOf(db, file) : templateParts(db, file);
  const sum = (key: 'values' | 'judged') => parts.reduce((total, part) => total + part[key], 0);
  if (sum('values') === 0) return undefined;
  const remedies = [...new Set(parts.flatMap(({ remedy }) => remedy ?? []))];
  return { percent: Math.floor((100 * sum('judged')) / sum('values')), remedies };
}

function partsOf(db: Database, file: string): Part[] {
  return kubernetesDocuments(db, file).flatMap((document) =>
    resourcesOf(document).map((resource) => partOf(db, document, resource)),
  );
}

/** What a rendered template prints cannot be counted in its text. */
function templateParts(db: Database, file: string): Part[] {
  const chart = chartToRender(db, file);
  const run = chart === undefined ? undefined : db.get(helmRunOf, chart);
  if (run && run.error === undefined && run.obstacle === undefined) return [];
  const remedy = run
    ? 'Mend what keeps helm from rendering the chart.'
    : 'Turn on kubeproof.helm.enabled to render the chart.';
  return chart === undefined ? [] : [{ values: 1, judged: 0, remedy }];
}

function partOf(db: Database, { source, isTemplate }: YamlDocument, written: Resource): Part {
  const scalars = scalarsOf(written.root);
  const none = (remedy: string) => ({ values: scalars.length, judged: 0, remedy });
  if (isTemplate) return none('Check what the template prints, with "kubeproof check -".');
  if (written.isUnreadable) return none('Mend the syntax.');
  const placements = placementsUsing(db, source).filter(({ resource }) => resource.kind === written.kind);
  const release = releaseOfFile(db, source.file);
  const hasSchema = (placement: Placement) => schemaOf(db, placement.resource, release, placement.scopeIn(db));
  if (!schemaOf(db, written, release) && !placements.some(hasSchema))
    return none(`Add the CRD of ${written.kind ?? 'this kind'} to the workspace, or run "kubeproof schemas pull".`);

  const values = isHelmRelease(written) ? written.root.at('spec', 'values') : undefined;
  if (values && !hasChartInView(db, placements)) {
    const remedy = 'Run "Download Charts and Remote Bases", so that the values are held against the chart.';
    return { values: scalars.length, judged: scalars.length - scalarsOf(values).length, remedy };
  }

  const stillUnknown = placements.map(({ resource }) =>
    scalarsOf(resource.root).filter((node) => node.isUnknown && node.source === source),
  );
  const isUnknown = (node: Node) =>
    node.isUnknown && stillUnknown.every((left) => left.some(({ start }) => start === node.start));
  const unknown = scalars.filter(isUnknown).length;
  const remedy = written.isEncrypted
    ? 'Encrypted values cannot be judged.'
    : 'Define the placeholders in "postBuild" or one of its ConfigMaps, or check the rendered output.';
  return { values: scalars.length, judged: scalars.length - unknown, remedy: unknown > 0 ? remedy : undefined };
}

function hasChartInView(db: Database, placements: readonly Placement[]): boolean {
  return placements.some((placement) => {
    const { resource } = placement;
    const deployed = unitsOfDeployer(db, placement.scopeIn(db).clusterId, resource)
      .flatMap((unit) => db.get(buildsOf, unit))
      .flatMap((id) => db.get(releaseOfBuild, id) ?? []);
    const releases = deployed.length > 0 ? deployed : releasesAt(db, resource.home).map(({ release }) => release);
    return releases.some((release) => db.get(givenValuesOf, release));
  });
}

function scalarsOf(node: Node): Node[] {
  return node.kind === 'scalar' || node.traits?.aliasOf ? [node] : node.children.flatMap(scalarsOf);
}
