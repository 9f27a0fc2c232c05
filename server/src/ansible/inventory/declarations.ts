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

export interface Flaw {
  readonly at: Span;
  readonly message: string;
  /** `fatal` stops Ansible reading the file; `skipped` loses only this part; `limit` is ours. */
  readonly effect: 'fatal' | 'skipped' | 'limit';
}

export class Declarations {
  readonly groups: GroupEntry[] = [];
  readonly flaws: Flaw[] = [];
  private hostsLeft: number = LIMITS.inventoryHosts;

  static ofIni({ sections }: IniDocument): Declarations {
    const declared = new Declarations();
    for (const { type, node } of sections) {
      declared.groups.push({
        ...mentionOf(node),
        defines: type !== 'vars',
        hosts: type === 'hosts' ? node.fields.flatMap((line) => declared.iniHost(line)) : [],
        children: type === 'children' ? node.fields.map(mentionOf) : [],
        variables: type === 'vars' ? node.fields : [],
      });
    }
    return declared;
  }

  static ofYaml(root: Node | undefined): Declarations {
    const declared = new Declarations();
    for (const group of root?.fields ?? []) declared.yamlGroup(group, true);
    return declared;
  }

  private iniHost(line: Field): HostEntry[] {
    if (line.name === '---' || /^[^:]*:$/.test(line.name)) {
      return this.flaw(line.key, 'fatal', 'This is YAML, which an INI inventory cannot hold (Invalid host pattern)');
    }
    if (!line.name.includes('=')) return this.host(line, line.fields);
    const name = line.name.slice(0, line.name.indexOf('='));
    const at = line.source.span(line.keyStart, line.keyStart + name.length);
    return this.flaw(
      at,
      'skipped',
      `Ansible takes this line for a host's name and does not set ${quote(name)}. Variables belong in a :vars section`,
    );
  }

  private yamlGroup(group: Field, isTop: boolean): void {
    if (group.kind !== 'map' && !group.isNull) {
      const message = `The group ${quote(group.name)} must be a mapping with hosts, children or vars (not a valid group definition)`;
      if (!group.isUnknown) this.flaw(group.key, isTop ? 'skipped' : 'fatal', message);
      return;
    }
    const entry: GroupEntry = {
      ...mentionOf(group),
      defines: isTop || !group.isNull,
      hosts: [],
      children: [],
      variables: [],
    };
    this.groups.push(entry);
    // Part by part in the order of the file, as later values win.
    for (const part of group.fields) {
      if (part.name === 'hosts')
        this.groups.push({ ...entry, hosts: this.members(part).flatMap((host) => this.yamlHost(host)) });
      else if (part.name === 'vars') this.groups.push({ ...entry, variables: this.members(part) });
      else if (part.name === 'children') this.yamlChildren(entry, this.members(part));
      else this.flaw(part.key, 'skipped', strayKey(part, group));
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
    const found = part.kind === 'list' ? 'a list' : 'a single value';
    return this.flaw(
      part.key,
      'fatal',
      `"${part.name}" must be a mapping with each name as a key, not ${found} (requires a dictionary)`,
    );
  }

  private yamlHost(host: Field): HostEntry[] {
    if (host.kind === 'map' || (host.children.length === 0 && !host.value && !host.isUnknown))
      return this.host(host, host.fields);
    return this.flaw(
      host.key,
      'fatal',
      `What follows the host ${quote(host.name)} must be a mapping of variables (Invalid data from file, expected dictionary)`,
    );
  }

  private host({ name, key }: Field, variables: readonly Field[]): HostEntry[] {
    const expansion = expandHostPattern(name, this.hostsLeft);
    if ('fault' in expansion) return this.flaw(key, 'fatal', expansion.fault);
    if ('isTooMany' in expansion)
      return this.flaw(key, 'limit', `with it the file's ranges name more than ${LIMITS.inventoryHosts} hosts`);
    const { names, port } = expansion;
    if (name.includes('[')) this.hostsLeft -= names.length;
    return [
      { names, at: key, variables, port: port ? (renamed(derive(port, key), 'ansible_port') as Field) : undefined },
    ];
  }

  private flaw(at: Span, effect: Flaw['effect'], message: string): [] {
    this.flaws.push({ at, effect, message });
    return [];
  }
}

function mentionOf({ name, key }: Field): Mention {
  return { name, at: key };
}

function strayKey(part: Field, group: Field): string {
  const place =
    part.kind === 'map' || part.isNull
      ? 'A host belongs under "hosts:" and a group under "children:"'
      : 'A variable belongs under "vars:"';
  return `Ansible drops ${quote(part.name)} from the group ${quote(group.name)} (only "vars", "children" and "hosts" are valid). ${place}`;
}
