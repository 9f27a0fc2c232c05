// Which chart reads the values at the cursor.
import { isHelmRelease } from '../../deploy/deployers';
import { chartOf, localChart, type ChartContents } from '../../deploy/helm/chart/contents';
import { kustomizeRelease } from '../../deploy/helm/release/kustomize';
import type { Release } from '../../deploy/helm/release/model';
import { releaseOf } from '../../deploy/helm/release/objects';
import { findBeside, releasesByFile } from '../../deploy/helm/release/usage';
import { givenValuesOf } from '../../deploy/helm/values/given';
import { layersOfFile } from '../../deploy/helm/values/layers';
import { contentOfDeployer } from '../../deploy/units/contents';
import { Resource } from '../../kubernetes/resource';
import { textOf } from '../../project/files';
import { baseName, folderOf } from '../../project/paths';
import type { Node } from '../../text/tree';
import type { Cursor } from '../assistant';
import type { Draft } from '../manifest/draft';

const BLOCK = /^(spec\.values|spec\.sources?(\[\d+\])?\.helm\.values(Object)?|(helmCharts\[\d+\]\.)?valuesInline)$/;

const isValuesFile = (file: string) => /values/i.test(baseName(file)) || /\/values\//.test(file);

/** The merged values that a file has a part in. */
export function valuesWrittenIn({ db, file }: Cursor): { chart: ChartContents; values: Node }[] {
  if (!isValuesFile(file) && !textOf(db, file)?.includes('values')) return [];
  const given = db.lookUp(releasesByFile, file).flatMap((release) => db.get(givenValuesOf, release) ?? []);
  const chart = isValuesFile(file) ? db.get(localChart, folderOf(file)) : undefined;
  return [...given, ...(chart ? layersOfFile(db, file).flatMap((values) => (values ? { chart, values } : [])) : [])];
}

/** Without its `|`, an Application's string of values is a mapping, with every key where it was. */
export const withValuesUnquoted = (text: string): string =>
  text.replace(/(?<=^ +values: +)\|[-+\d]*/gm, (header) => ' '.repeat(header.length));

/** A half-typed document is in no build, so its own text is asked first. */
export function placeOfDraft(
  cursor: Cursor,
  { node, document }: Draft,
): { chart: ChartContents; path: string[] } | undefined {
  const trail: Node[] = [];
  for (let above: Node | undefined = node; above?.parent; above = above.parent) trail.unshift(above);
  const position = trail.slice(0, -1).findIndex((each) => BLOCK.test(each.path));
  const isManifest = document.root!.get('kind') && document.root!.get('apiVersion');
  if (position < 0 && (isManifest || !isValuesFile(cursor.file))) return undefined;
  const { db, file } = cursor;
  const own = position < 0 ? undefined : releaseOfBlock(cursor, document.root!, trail[position]!);
  const chart = (own && chartOf(db, own)) ?? valuesWrittenIn(cursor)[0]?.chart ?? db.get(localChart, folderOf(file));
  return chart && { chart, path: pathOf(trail.slice(position + 1)) };
}

/** All items of a list have the same description. */
export const pathOf = (trail: readonly Node[]): string[] => trail.map(({ name = '0' }) => name);

function releaseOfBlock({ db, file }: Cursor, root: Node, block: Node): Release | undefined {
  if (block.name === 'valuesInline')
    return kustomizeRelease(db, { root, file, folder: folderOf(file), isApproximate: false }, block.parent!);
  const deployer = new Resource(root);
  const isOwn = (source: Node) => isHelmRelease(deployer) || source.at('helm', block.name!) === block;
  const chart = db.get(contentOfDeployer, deployer).parts.find((part) => part.chart && isOwn(part.chart.source))?.chart;
  return chart && releaseOf(db, deployer, chart, findBeside(db, file));
}
