// Completion goes by the text of the lines, as a file is seldom well-formed while a name is being typed.
import type { Inventory } from '../../ansible/inventory/inventory';
import { isPublic, type Release, type Variable } from '../../ansible/kubespray/catalog/release';
import { ROLE_GROUPS } from '../../ansible/kubespray/cluster';
import { newestRelease } from '../../ansible/kubespray/target';
import { textOf } from '../../project/files';
import { lineEnd, lineStart } from '../../text/lines';
import type { FileRange } from '../../text/source';
import { rememberEach } from '../../util/memo';
import type { Completion, Cursor } from '../assistant';
import { describeVariable, shapeOf } from './describe';
import { namesReadFor } from './role-names';

/** What is being typed: a variable's name, the value of one, or a group. */
type Slot =
  | { readonly kind: 'group' }
  | { readonly kind: 'name'; readonly owner?: string }
  | { readonly kind: 'value'; readonly of: string };

/** Of a very long line, only this much before the cursor is looked at. */
const LOOK_BACK = 200;

export function completeVariable({ db, file, offset }: Cursor, inventory: Inventory): Completion[] {
  const text = textOf(db, file) ?? '';
  const start = lineStart(text, offset);
  const typed = /[\w.-]*$/.exec(text.slice(start, offset).slice(-LOOK_BACK))![0];
  const [, untyped = '', separator] = /^([\w.-]*)(\s*[:=])?/.exec(text.slice(offset, lineEnd(text, offset)))!;
  const word = typed + untyped;
  const replaces: FileRange = { file, start: offset - typed.length, end: offset + untyped.length };

  const format = inventory.sources.find(({ path }) => path === file)?.format;
  const [isIni, isVarsFile] = [format === 'ini', format === undefined];
  const [above, lead] = [text.slice(0, start), text.slice(start, replaces.start)];
  const slot = isIni ? iniSlot(above, lead) : yamlSlot(above, lead, isVarsFile);
  const release = newestRelease(db, inventory);
  if (slot?.kind === 'group') {
    return groupNames(inventory, release)
      .filter((name) => name !== word)
      .map((label) => ({ label, kind: 'reference', replaces }));
  }
  if (!slot || file.endsWith('.json')) return [];
  if (slot.kind === 'value') {
    const labels = valuesOf(release?.variables.get(slot.of), isIni);
    return labels.map((label, index) => ({ label, kind: 'value', replaces, rank: 1000 + index }));
  }
  const taken = new Set(isVarsFile ? text.match(/^\w+(?=:)/gm) : []);
  const ending = isIni ? '=' : ': ';
  const own = namesReadFor(db, file, isVarsFile ? undefined : slot.owner).filter(
    ({ label }) => !isPublic(release?.variables.get(label)),
  );
  return [...own, ...(release ? namesOf(release) : [])]
    .filter(({ label }) => label === word || !taken.has(label))
    .map((item) => ({ ...item, text: separator ? item.label : item.label + ending, replaces }));
}

function groupNames({ tree }: Inventory, release: Release | undefined): string[] {
  const defined = [...tree.groups.values()].filter(({ isDefined }) => isDefined).map(({ name }) => name);
  return [...new Set([...defined, ...(release ? ROLE_GROUPS : [])])];
}

/** `above` is the text before the line, and `lead` the line up to the word being typed. */
function iniSlot(above: string, lead: string): Slot | undefined {
  if (/[#;]/.test(lead)) return undefined;
  const header = above.match(/^\s*\[[^\]\n]+\]/gm)?.at(-1) ?? '';
  const section = /:(children|vars)\]$/.exec(header)?.[1] ?? 'hosts';
  const isFirstWord = lead.trim() === '';
  if (lead.trim() === '[' || (section === 'children' && isFirstWord)) return { kind: 'group' };
  const of = /(\w+) ?= ?["']?$/.exec(lead.slice(-LOOK_BACK))?.[1];
  if (of !== undefined) return { kind: 'value', of };
  const followsHost = section === 'hosts' && !isFirstWord && /\s/.test(lead.at(-1)!);
  const owner = followsHost ? /\S+/.exec(lead)?.[0] : /\[([^:]*)/.exec(header)?.[1];
  return followsHost || (section === 'vars' && isFirstWord) ? { kind: 'name', owner } : undefined;
}

function yamlSlot(above: string, lead: string, isVarsFile: boolean): Slot | undefined {
  const [, indent, of] = /^( *)(?:(\w+): +["']?)?$/.exec(lead) ?? [];
  if (indent === undefined) return undefined;
  const parents = keysAbove(above, indent.length);
  const holdsVariables = isVarsFile
    ? parents.length === 0 && indent === ''
    : parents[0] === 'vars' || parents[1] === 'hosts';
  if (holdsVariables)
    return of === undefined ? { kind: 'name', owner: parents[parents[0] === 'vars' ? 1 : 0] } : { kind: 'value', of };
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

const namesOf = rememberEach((release: Release): Omit<Completion, 'replaces'>[] =>
  [...release.variables]
    .filter(([name, variable]) => isPublic(variable) && !/_checksums?$/.test(name))
    .map(([label, variable]) => {
      const markdown = describeVariable(label, release).join('\n\n');
      return { label, kind: 'variable', detail: shapeOf(variable), markdown };
    }),
);
