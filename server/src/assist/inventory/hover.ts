import type { Inventory } from '../../ansible/inventory/inventory';
import type { Release } from '../../ansible/kubespray/catalog/release';
import { clusterOf } from '../../ansible/kubespray/cluster';
import { newestRelease } from '../../ansible/kubespray/target';
import { projectOf } from '../../ansible/readers/project';
import { cohortsOf, find, writtenVariables } from '../../ansible/variables/precedence';
import type { Database } from '../../project/database';
import { textOf } from '../../project/files';
import { pathInRoot } from '../../project/folders';
import { relativePath } from '../../project/paths';
import { lineEnd, lineStart } from '../../text/lines';
import { fileRange } from '../../text/source';
import type { Field } from '../../text/tree';
import { escapeMarkdown, listed, show } from '../../text/wording';
import type { Cursor, Hover } from '../assistant';
import { describeVariable, markdownList, shapeOf } from './describe';

const MAX_PLACES = 8;

export function hoverVariable(cursor: Cursor, inventory: Inventory): Hover | undefined {
  const { db } = cursor;
  const { name, at } = variableUnder(cursor, inventory) ?? {};
  if (name === undefined || !at) return undefined;
  const release = newestRelease(db, inventory);
  const variable = release?.variables.get(name);
  const paragraphs = [
    ...(release ? describeVariable(name, release) : []),
    ...placesOf(db, inventory, name, release),
    ...readersOf(db, name),
  ];
  if (paragraphs.length === 0) return undefined;
  const shape = variable && shapeOf(variable);
  return { at, markdown: [`**${escapeMarkdown(name)}**${shape ? `: ${shape}` : ''}`, ...paragraphs].join('\n\n') };
}

/** The key of a definition, or a name within `{{ }}`. */
function variableUnder({ db, file, offset }: Cursor, inventory: Inventory) {
  const text = textOf(db, file) ?? '';
  const before = text.slice(Math.max(lineStart(text, offset), offset - 500), offset);
  const start = offset - /\w*$/.exec(before)![0].length;
  const name = /^\w+/.exec(text.slice(start, Math.min(lineEnd(text, offset), offset + 200)))?.[0];
  if (name === undefined) return undefined;
  const isInTemplate = before.lastIndexOf('{{') > before.lastIndexOf('}}') && text[start - 1] !== '.';
  const isKey = () =>
    definitionsOf(db, inventory, name).some(
      ({ key }) => key.source.file === file && Math.abs(fileRange(key).start - start) <= 1,
    );
  return isInTemplate || isKey() ? { name, at: { file, start, end: start + name.length } } : undefined;
}

function definitionsOf(db: Database, inventory: Inventory, name: string): Field[] {
  return db.get(writtenVariables, inventory).filter((field) => field.name === name);
}

function placesOf(db: Database, inventory: Inventory, name: string, release: Release | undefined): string[] {
  const winners = new Map<Field, string[]>(definitionsOf(db, inventory, name).map((field) => [field, []]));
  if (winners.size === 0) return [];
  const cluster = release && clusterOf(db, inventory, release.buildsClusterGroup);
  for (const { layers, members } of cluster?.everyCohort ?? cohortsOf(db, inventory)) {
    const inherited = find(layers, name).field;
    for (const member of members) {
      const winner = find(member.layers, name).field ?? inherited;
      if (winner) winners.get(winner)?.push(member.host.name);
    }
  }
  // Nothing tells whether a variable of the project's own holds a secret.
  const valueOf = (field: Field) =>
    release?.variables.has(name) || field.type === 'boolean' ? ` to ${show(field)}` : '';
  const forNobody = inventory.isComplete ? ', which no host gets' : '';
  const hostsOf = (hosts: string[]) => (hosts.length > 0 ? ` for ${listed(hosts, 'and', 5)}` : forNobody);
  const fileOf = (field: Field) => relativePath(inventory.folder, field.source.file);
  const lines = [...winners].map(([field, hosts]) => `${fileOf(field)} sets it${valueOf(field)}${hostsOf(hosts)}`);
  const shown =
    lines.length > MAX_PLACES ? [...lines.slice(0, MAX_PLACES), `${lines.length - MAX_PLACES} more places`] : lines;
  return [markdownList(`In ${inventory.scope ?? 'this inventory'}`, shown)];
}

function readersOf(db: Database, name: string): string[] {
  const reads = projectOf(db).reads.get(name) ?? [];
  const names = [...new Set(reads.map(({ template }) => template.file))].map((file) => pathInRoot(db, file));
  return names.length > 0 ? [escapeMarkdown(`Read in ${listed(names, 'and', MAX_PLACES)}.`)] : [];
}
