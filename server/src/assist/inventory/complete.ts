// Completion goes by the text of the lines, as a file is seldom well-formed while a name is being typed.
import type { Inventory } from '../../ansible/inventory';
import { ROLE_GROUPS } from '../../ansible/kubespray/cluster';
import { isPublic, type Release, type Variable } from '../../ansible/kubespray/release';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { textOf } from '../../project/files';
import { lineEnd, lineStart } from '../../text/lines';
import type { FileRange } from '../../text/source';
import type { Completion, Cursor } from '../assistant';
import { describeVariable, shapeOf } from './describe';

/** What is being typed: a variable's name, the value of one, or a group. */
type Slot = { readonly kind: 'name' | 'group' } | { readonly kind: 'value'; readonly of: string };

export function completeVariable({ db, file, offset }: Cursor, inventory: Inventory): Completion[] {
  const text = textOf(db, file) ?? '';
  const start = lineStart(text, offset);
  const line = text.slice(start, offset);
  const typed = /[\w.-]*$/.exec(line.slice(-200))![0];
  const [lead, rest] = [line.slice(0, line.length - typed.length), text.slice(offset, lineEnd(text, offset))];
  const format = inventory.sources.find(({ path }) => path === file)?.format;
  const slot = format === 'ini' ? iniSlot(text.slice(0, start), lead) : yamlSlot(text.slice(0, start), lead, format === undefined);
  const release = db.get(kubesprayTarget, inventory)?.releases.at(-1);
  const tail = /^[\w.-]*/.exec(rest)![0];
  const replaces: FileRange = { file, start: offset - typed.length, end: offset + tail.length };
  if (slot?.kind === 'group') {
    const names = new Set(
      [...inventory.tree.groups.values()]
        .filter(({ isDefined }) => isDefined)
        .map(({ name }) => name)
        .concat(release ? ROLE_GROUPS : []),
    );
    return [...names].filter((name) => name !== typed + tail).map((label) => ({ label, kind: 'reference', replaces }));
  }
  if (!slot || !release || file.endsWith('.json')) return [];
  if (slot.kind === 'value')
    return valuesOf(release.variables.get(slot.of), format === 'ini').map((label, rank) => ({ label, kind: 'value', replaces, rank: 1000 + rank }));
  const separator = /^\s*[:=]/.test(rest.slice(tail.length)) ? '' : format === 'ini' ? '=' : ': ';
  const taken = new Set(format === undefined ? text.match(/^\w+(?=:)/gm) : []);
  taken.delete(typed + tail);
  return namesOf(release)
    .filter(({ label }) => !taken.has(label))
    .map((item) => ({ ...item, text: item.label + separator, replaces }));
}

function iniSlot(above: string, lead: string): Slot | undefined {
  const section = above.match(/^\s*\[[^\]\n]+\]/gm)?.at(-1) ?? '';
  const of = /(\w+) ?= ?["']?$/.exec(lead.slice(-200))?.[1];
  if (/[#;]/.test(lead)) return undefined;
  if (lead.trim() === '[' || (section.endsWith(':children]') && lead.trim() === '')) return { kind: 'group' };
  if (of !== undefined) return { kind: 'value', of };
  return (section.endsWith(':vars]') ? lead.trim() === '' : !section.endsWith(':children]') && /\S\s+$/.test(lead.slice(-200)))
    ? { kind: 'name' }
    : undefined;
}

function yamlSlot(above: string, lead: string, isVarsFile: boolean): Slot | undefined {
  const [, indent, of] = /^( *)(?:(\w+): +["']?)?$/.exec(lead) ?? [];
  if (indent === undefined) return undefined;
  const parents = keysAbove(above, indent.length);
  const holdsVariables = isVarsFile ? parents.length === 0 && indent === '' : parents[0] === 'vars' || parents[1] === 'hosts';
  if (holdsVariables) return of === undefined ? { kind: 'name' } : { kind: 'value', of };
  return !isVarsFile && parents[0] === 'children' && of === undefined ? { kind: 'group' } : undefined;
}

/** The keys that a line of this indentation stands below, nearest first. */
function keysAbove(above: string, indent: number): string[] {
  const keys: string[] = [];
  for (const line of indent === 0 ? [] : above.split('\n').reverse()) {
    const column = line.search(/\S/);
    if (column < 0 || column >= indent || line[column] === '#') continue;
    keys.push(line.slice(column).split(':')[0]!);
    indent = column;
  }
  return keys;
}

function valuesOf(variable: Variable | undefined, isIni: boolean): string[] {
  const booleans = variable?.shapes?.includes('boolean') ? (isIni ? ['True', 'False'] : ['true', 'false']) : [];
  return (variable?.values ?? variable?.checksums?.versions ?? booleans).map(String).filter(Boolean);
}

const namesByRelease = new WeakMap<Release, Omit<Completion, 'replaces'>[]>();

function namesOf(release: Release): Omit<Completion, 'replaces'>[] {
  if (!namesByRelease.has(release)) {
    const variables = [...release.variables].filter(([name, variable]) => isPublic(variable) && !/_checksums?$/.test(name));
    const items = variables.map(([label, variable]) => ({
      label,
      kind: 'variable' as const,
      detail: shapeOf(variable),
      markdown: describeVariable(label, release).join('\n\n'),
    }));
    namesByRelease.set(release, items);
  }
  return namesByRelease.get(release)!;
}
