// The groups and hosts that some inventory files declare together.
import type { Span } from '../../text/source';
import type { Field } from '../../text/tree';
import type { GroupEntry, HostEntry, Mention } from './declarations';
import type { InventorySource } from './sources';

export class Group {
  /** Where it is first defined; failing that, named. `all` and `ungrouped` may stand nowhere. */
  at: Span | undefined;
  isDefined = false;
  readonly mentions = new Map<string, Span>();
  /** With the place where each lists this group. */
  readonly parents = new Map<Group, Span>();
  readonly children = new Set<Group>();
  readonly variables = new Map<string, Field>();
  priority = 1;
  /** The longest way down from `all`. */
  depth = 1;

  constructor(readonly name: string) {}
}

export interface Host extends Mention {
  /** The groups that list it themselves, with the place where they do. */
  readonly listings: Map<Group, Span>;
  readonly variables: Map<string, Field>;
}

export class GroupTree {
  readonly groups = new Map<string, Group>();
  readonly hosts = new Map<string, Host>();
  /** A child that makes a group its own descendant. */
  readonly loop: Mention | undefined;

  constructor(sources: readonly InventorySource[]) {
    this.group('all').isDefined = this.group('ungrouped').isDefined = true;
    this.group('all').depth = 0;
    for (const { groups } of sources) for (const entry of groups) this.add(entry);
    this.loop = this.measureDepths();
  }

  /** Some groups and all above them. A name that no file declares stands for a group that a play makes. */
  lineage(names: Iterable<string>): Set<string> {
    const found = new Set(['all', ...names]);
    for (const name of found) for (const parent of this.groups.get(name)?.parents.keys() ?? []) found.add(parent.name);
    return found;
  }

  groupsOf(host: Host): Set<string> {
    const own = [...host.listings.keys()]
      .map(({ name }) => name)
      .filter((name) => name !== 'all' && name !== 'ungrouped');
    return this.lineage(own.length > 0 ? own : ['ungrouped']);
  }

  private group(name: string, at?: Span): Group {
    let group = this.groups.get(name);
    if (!group) this.groups.set(name, (group = new Group(name)));
    if (at) group.mentions.set(`${at.source.file} ${at.start}`, at);
    group.at ??= at;
    return group;
  }

  private host(name: string, { at, port }: HostEntry): Host {
    if (!this.hosts.has(name))
      this.hosts.set(name, { name, at, listings: new Map(), variables: new Map(port && [[port.name, port]]) });
    return this.hosts.get(name)!;
  }

  private add({ name, at, defines, hosts, children, variables }: GroupEntry): void {
    const group = this.group(name, at);
    if (defines && !group.isDefined) [group.isDefined, group.at] = [true, at];
    for (const field of variables) {
      if (field.name === 'ansible_group_priority') group.priority = Math.trunc(Number(field.value)) || 0;
      else group.variables.set(field.name, field);
    }
    for (const mention of children) {
      const child = this.group(mention.name, mention.at);
      child.parents.set(group, mention.at);
      group.children.add(child);
    }
    for (const entry of hosts) {
      for (const hostName of entry.names) {
        const host = this.host(hostName, entry);
        host.listings.set(group, entry.at);
        for (const field of entry.variables) host.variables.set(field.name, field);
      }
    }
  }

  /** Goes down from the groups with no parent. What it never reaches lies in or below a loop. */
  private measureDepths(): Mention | undefined {
    const waiting = new Map([...this.groups.values()].map((group) => [group, group.parents.size]));
    const ready = [...waiting.keys()].filter(({ parents }) => parents.size === 0);
    for (const group of ready) {
      waiting.delete(group);
      for (const child of group.children) {
        child.depth = Math.max(child.depth, group.depth + 1);
        waiting.set(child, waiting.get(child)! - 1);
        if (waiting.get(child) === 0) ready.push(child);
      }
    }
    const visited = new Set<Group>();
    for (let [group] = waiting.keys(); group;) {
      const [parent, at] = [...group.parents].find(([candidate]) => waiting.has(candidate))!;
      if (visited.add(group).has(parent)) return { name: group.name, at };
      group = parent;
    }
    return undefined;
  }
}
