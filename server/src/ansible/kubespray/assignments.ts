// The definitions that take effect on some host, for rules that judge one value at a time.
import type { Database } from '../../project/database';
import type { Field } from '../../text/tree';
import type { Inventory } from '../inventory/inventory';
import { effectiveFields, find, OPAQUE, referenceIn, writtenVariables } from '../variables/precedence';
import type { Release, Variable } from './catalog/release';
import type { Cluster } from './cluster';
import { HostView, type Setting } from './host-view';

export interface Assignment extends Setting {
  readonly field: Field;
  /** What the release knows of the name. */
  readonly variable: Variable | undefined;
  /** One host that has it. */
  readonly host: HostView;
}

/** Ansible's own variables are left out. */
export function assignmentsOf(db: Database, inventory: Inventory, cluster: Cluster, release: Release): Assignment[] {
  const found = new Map<Field | string, Assignment>();
  const add = (field: Field, host: HostView, isSure: boolean) => {
    if (field.name.startsWith('ansible_')) return;
    const setting = host.follow(field, isSure && !cluster.namesSetAbove.has(field.name));
    // One reference may lead to other values on other hosts.
    const { node } = setting;
    const key = node && node !== field ? `${field.name} ${node.source.file} ${node.start}` : field;
    const earlier = found.get(key);
    if (!earlier || (host.isIn('k8s_cluster') && !earlier.host.isIn('k8s_cluster')))
      found.set(key, { ...setting, field, variable: release.variables.get(field.name), host });
  };
  for (const { groups, layers, members, overriders, fields } of cluster.cohorts) {
    const common = new HostView(release, cluster, groups, layers);
    const inherited = [...fields.values()].filter(({ name }) => overriders.get(name)?.length !== members.length);
    for (const field of inherited) add(field, common, !find(layers, field.name).mayBeOverridden);

    const references = inherited.filter((field) => overriders.has(referenceIn(field) ?? ''));
    for (const member of members) {
      const own = effectiveFields(member.layers);
      if (own.size === 0) continue;
      const host = new HostView(release, cluster, groups, [...layers, ...member.layers]);
      for (const field of [...own.values(), ...references.filter(({ name }) => !own.has(name))])
        add(field, host, !member.layers.includes(OPAQUE));
    }

    if (!cluster.hasAssumedHost) continue;
    // With the hosts out of view, the variables of any other group or host may take effect too.
    const inLayers = new Set(layers.flatMap((layer) => [...layer.values()]));
    for (const field of db.get(writtenVariables, inventory)) if (!inLayers.has(field)) add(field, common, true);
  }
  return [...found.values()];
}
