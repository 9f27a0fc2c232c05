// What one inventory file declares, in either format.
import { derive, renamed } from '../../text/derive';
import type { IniDocument } from '../../text/ini/parse';
import { LIMITS } from '../../util/limits';
import type { Span } from '../../text/source';
import type { Field, Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { expandHostPattern } from './host-ranges';

export interface Mention {
  readonly name: string;
  readonly at: Span;
}

export interface HostEntry {
  readonly names: readonly string[];
  readonly at: Span;
  /** From `name:2222`. It counts only where the host is first named. */
  readonly port: Field | undefined;
  readonly variables: readonly Field[];
}

/** One section of an INI file, or one part of a group in a YAML file. */
export interface GroupEntry extends Mention {
  /** False for a `:vars` section, and for a YAML child with nothing below it. */
  readonly defines: boolean;
  readonly hosts: readonly HostEntry[];
  readonly children: readonly Mention[];
  readonly variables: readonly Field[];
}

export interface InventoryProblem {
  readonly at: Span;
  readonly message: string;
  /** `fatal` stops Ansible reading the file; `skipped` loses only this part; `limit` is ours. */
  readonly effect: 'fatal' | 'skipped' | 'limit';
}

export interface Declarations {
  readonly groups: readonly GroupEntry[];
  readonly problems: readonly InventoryProblem[];
}

export function declaredInIni({ sections }: IniDocument): Declarations {
  const reader = new Reader();
  for (const { type, node } of sections) {
    reader.groups.push({
      ...mentionOf(node),
      defines: type !== 'vars',
      hosts: type === 'hosts' ? node.fields.flatMap((line) => reader.iniHost(line)) : [],
      children: type === 'children' ? node.fields.map(mentionOf) : [],
      variables: type === 'vars' ? node.fields : [],
    });
  }
  return reader;
}

export function declaredInYaml(root: Node | undefined): Declarations {
  const reader = new Reader();
  for (const group of root?.fields ?? []) reader.yamlGroup(group, true);
  return reader;
}

/** The variables of its groups and hosts. */
export function inlineVariables({ groups }: Declarations): Field[] {
  return groups.flatMap(({ variables, hosts }) => [...variables, ...hosts.flatMap((host) => host.variables)]);
}

class Reader {
  readonly groups: GroupEntry[] = [];
  readonly problems: InventoryProblem[] = [];
  private hostsLeft: number = LIMITS.inventoryHosts;

  iniHost(line: Field): HostEntry[] {
    if (line.name === '---' || /^[^:]*:$/.test(line.name))
      return this.problem(line.key, 'fatal', 'This is YAML, which an INI inventory cannot hold (Invalid host pattern)');
    if (!line.name.includes('=')) return this.host(line);
    const name = line.name.slice(0, line.name.indexOf('='));
    const message = `Ansible takes this line for a host's name and does not set ${quote(name)}. Variables belong in a :vars section`;
    return this.problem(line.source.span(line.keyStart, line.keyStart + name.length), 'skipped', message);
  }

  yamlGroup(group: Field, isTop: boolean): void {
    if (group.kind !== 'map' && !group.isNull) {
      const message = `The group ${quote(group.name)} must be a mapping with hosts, children or vars (not a valid group definition)`;
      if (!group.isUnknown) this.problem(group.key, isTop ? 'skipped' : 'fatal', message);
      return;
    }
    const defines = isTop || !group.isNull;
    const entry: GroupEntry = { ...mentionOf(group), defines, hosts: [], children: [], variables: [] };
    this.groups.push(entry);
    // Part by part in the order of the file, as later values win.
    for (const part of group.fields) {
      if (part.name === 'hosts')
        this.groups.push({ ...entry, hosts: this.members(part).flatMap((host) => this.yamlHost(host)) });
      else if (part.name === 'vars') this.groups.push({ ...entry, variables: this.members(part) });
      else if (part.name === 'children') this.yamlChildren(entry, this.members(part));
      else this.problem(part.key, 'skipped', droppedKeyMessage(part, group));
    }
  }

  private yamlChildren(parent: GroupEntry, children: readonly Field[]): void {
    this.groups.push({ ...parent, children: children.map(mentionOf) });
    for (const child of children) this.yamlGroup(child, false);
  }

  /** A lone string stands for a mapping with that one key. */
  private members(part: Field): readonly Field[] {
    if (part.kind === 'map' || part.isNull || part.isUnknown) return part.fields;
    if (part.string !== undefined) return [renamed(derive(null, part), part.string) as Field];
    const message = `"${part.name}" must be a mapping with each name as a key, not ${part.kind === 'list' ? 'a list' : 'a single value'} (requires a dictionary)`;
    return this.problem(part.key, 'fatal', message);
  }

  private yamlHost(host: Field): HostEntry[] {
    if (host.kind === 'map' || (host.children.length === 0 && !host.value && !host.isUnknown)) return this.host(host);
    const message = `What follows the host ${quote(host.name)} must be a mapping of variables (Invalid data from file, expected dictionary)`;
    return this.problem(host.key, 'fatal', message);
  }

  private host({ name, key, fields: variables }: Field): HostEntry[] {
    const expansion = expandHostPattern(name, this.hostsLeft);
    if ('fault' in expansion) return this.problem(key, 'fatal', expansion.fault);
    if ('isTooMany' in expansion)
      return this.problem(key, 'limit', `with it the file's ranges name more than ${LIMITS.inventoryHosts} hosts`);
    const { names } = expansion;
    if (name.includes('[')) this.hostsLeft -= names.length;
    const port = expansion.port ? (renamed(derive(expansion.port, key), 'ansible_port') as Field) : undefined;
    return [{ names, at: key, variables, port }];
  }

  private problem(at: Span, effect: InventoryProblem['effect'], message: string): [] {
    this.problems.push({ at, effect, message });
    return [];
  }
}

function mentionOf({ name, key }: Field): Mention {
  return { name, at: key };
}

function droppedKeyMessage(part: Field, group: Field): string {
  const place =
    part.kind === 'map' || part.isNull
      ? 'A host belongs under "hosts:" and a group under "children:"'
      : 'A variable belongs under "vars:"';
  return `Ansible drops ${quote(part.name)} from the group ${quote(group.name)} (only "vars", "children" and "hosts" are valid). ${place}`;
}
