// The view of clusters, units and objects, and "Show as Deployed".
import { sourcesOf } from '../../assist/manifest/edges';
import { chartToRender } from '../../deploy/helm/chart/folders';
import { chartPlacements } from '../../deploy/helm/chart/rendered';
import { isKustomizationFile } from '../../deploy/kustomize/kustomization';
import { failsToBuild, outputOfBuild, resourcesOfBuild } from '../../deploy/units/builds';
import { buildIn, deploymentsUsing, nameOfDeployment } from '../../deploy/units/deployments';
import { shownYaml } from '../../engine/secrecy';
import { writtenResources, type Resource } from '../../kubernetes/resource';
import type { Database } from '../../project/database';
import {
  DEPLOYED_TEXT,
  LIST_ROWS,
  LIST_TARGETS,
  type DeployedParams,
  type RowsParams,
} from '../../protocol/deployments';
import type { DocumentParams } from '../../protocol/workspace';
import { printable } from '../../text/wording';
import { DeploymentRows } from './deployment-rows';
import type { Feature } from '../session';
import { pathOfUri } from '../uris';

export const deployments: Feature = (session) => {
  const { connection, workspace, events } = session;
  const { db } = workspace;
  let rows: DeploymentRows | undefined;
  events.on('idle', () => (rows = undefined));
  connection.onRequest(LIST_ROWS, async ({ parent }: RowsParams) => {
    await session.whenCurrent();
    return (rows ??= new DeploymentRows(session)).below(parent);
  });
  connection.onRequest(LIST_TARGETS, async ({ uri = '' }: DocumentParams) => {
    await session.whenCurrent();
    return [...new Set(deploymentsUsing(db, pathOfUri(uri)).map((id) => db.get(nameOfDeployment, id)))].sort();
  });
  connection.onRequest(DEPLOYED_TEXT, ({ uri, target }: DeployedParams) => deployedText(db, pathOfUri(uri), target));
};

function deployedText(db: Database, file: string, target: string | undefined): string {
  const builds = deploymentsUsing(db, file)
    .filter((id) => db.get(nameOfDeployment, id) === target)
    .map(buildIn);
  const chart = chartToRender(db, file);
  const built = builds.flatMap((id) => resourcesOfBuild(db, id));
  const rendered =
    chart === undefined ? [] : chartPlacements(db, `${chart}/Chart.yaml`).map(({ resource }) => resource);
  const isLoose = target === undefined && chart === undefined;
  const all = isLoose ? db.get(writtenResources, file) : built.length > 0 ? built : rendered;
  // What shapes a whole build need not supply any value of its own.
  const isAboutAll = isKustomizationFile(file) || (chart !== undefined && !file.includes('/templates/'));
  const isFromFile = (resource: Resource) => [...sourcesOf(resource)].some((source) => source.file === file);
  const objects = isAboutAll ? all : all.filter(isFromFile);
  const fails = builds.some((id) => db.get(failsToBuild, id));
  const notes = [
    target !== undefined && `As deployed to ${printable(target)}, with secrets masked.`,
    isLoose && 'No kustomization or root takes this file in, so it is shown as it stands, with secrets masked.',
    chart !== undefined && 'A chart is rendered from its saved files, if kubeproof.helm.enabled is on.',
    fails && 'The real build would fail; see the Problems panel.',
    builds.some((id) => db.get(outputOfBuild, id).isIncomplete) && 'A part of the build is out of view.',
    objects.length === 0 && 'No object comes from this file.',
  ];
  const documents = objects.map(
    ({ root, isUnreadable }) =>
      `---\n${isUnreadable ? '# This object could not be built in full.\n' : ''}${shownYaml(root)}`,
  );
  return [...notes.flatMap((note) => (note ? `# ${note}\n` : [])), ...documents].join('');
}
