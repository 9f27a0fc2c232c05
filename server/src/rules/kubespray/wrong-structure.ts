import { mergesMappings } from '../../ansible/inventory/config';
import { isPublic } from '../../ansible/kubespray/catalog/release';
import { structureOf, type Structure } from '../../ansible/kubespray/structures';
import type { Node } from '../../text/tree';
import { listed, quote, show } from '../../text/wording';
import { groupBy } from '../../util/grouping';
import { closest } from '../../util/similar';
import { renameTo } from '../ansible/fixes';
import { kubesprayRule, needsKeys, type AssignedValue, type Fault } from './kubespray-rule';
import { hasWrongShape } from './wrong-type';

type RecordStructure = Extract<Structure, { kind: 'record' }>;

const NODE_KINDS = { text: 'scalar', list: 'list', dictionary: 'map', record: 'map' } as const;
const KIND_NAMES = { scalar: 'a single value', list: 'a list', map: 'a mapping' } as const;

export const wrongStructure = kubesprayRule({
  id: 'kubespray/wrong-structure',
  severity: 'warning',
  summary: 'Inside a Kubespray variable, a key is missing or misspelt, or a part has the wrong form.',
  why: [
    'No assert looks inside registry mirrors, MetalLB pools, extra volumes, taints, feature gates or the load balancer.',
    'The template that reads them fails in the middle of the play, or writes a string as a list of its letters.',
  ].join(' '),
  prevents: ["'dict object' has no attribute 'capabilities'", "has no attribute 'host'"],
  fixes: 'unsafe',
  example: {
    settings: { kubesprayVersion: '2.28.0' },
    files: {
      'group_vars/all/containerd.yml': `
        containerd_registries_mirrors:
          - prefix: docker.io
            mirrors:
              - «https://mirror.example.com»`,
    },
  },
  judge({ db, inventory, values }) {
    const isMerged = mergesMappings(db, inventory.folder);
    return values.flatMap((value) =>
      faultsOf(value, isMerged).map((fault) => ({ ...fault, uncertain: !value.isSure })),
    );
  },
});

function faultsOf({ name, node, variable }: AssignedValue, isMerged: boolean): Fault[] {
  if (!isPublic(variable) || name === 'kubeadm_patches' || hasWrongShape(node, variable)) return [];
  const structure = structureOf(name);
  // Anything false switches a list off, and a mapping that is merged may be only a part.
  const isSwitchedOff = structure?.kind === 'list' && node.children.length === 0 && !node.value;
  if (isSwitchedOff || (isMerged && structure?.kind === 'record')) return [];
  const faults = structure ? faultsIn(node, structure, name) : [];
  return faults.length > 0 || (isMerged && node.kind === 'map')
    ? faults
    : demandFaults(node, variable.keys ?? [], name);
}

/** `paths` are those that the release's templates read. A key is needed only where the mapping for it is there. */
function demandFaults(value: Node, paths: readonly string[], name: string): Fault[] {
  const lacks = paths.flatMap((path) => {
    const [above, key] = [path.split('.').slice(0, -1).join('.'), path.split('.').at(-1)!];
    const owners = value
      .select(above)
      .filter((owner) => !owner.isUnknown && (owner.children.length > 0 || owner.string));
    return owners.flatMap((owner) => (owner.field(key) ? [] : [{ owner, key }]));
  });
  return [...groupBy(lacks, ({ owner }) => owner)].map(([owner, missing]) => {
    const subject = owner === value ? name : (owner.name ?? `an entry of ${name}`);
    return { at: owner, message: `In Kubespray, ${subject} ${needsKeys(missing.map(({ key }) => key))}.` };
  });
}

/** `subject` names the node in a message. */
function faultsIn(node: Node, structure: Structure, subject: string): Fault[] {
  if (structure.kind === 'any' || node.isUnknown) return [];
  const kind = NODE_KINDS[structure.kind];
  if (node.kind !== kind || (structure.kind === 'text' && structure.pattern?.test(node.text) === false)) {
    const advice = node.isNull && kind !== 'scalar' ? ' What belongs to it must be indented below it.' : '';
    const message = `In Kubespray, ${subject} must be ${wantedBy(structure)}, not ${show(node)}.${advice}`;
    return [{ at: node, message }];
  }
  if (structure.kind === 'text') return [];
  if (structure.kind === 'record') return recordFaults(node, structure, subject);
  return node.children.flatMap((child) => faultsIn(child, structure.of, `an entry of ${subject}`));
}

function recordFaults(node: Node, { required, optional }: RecordStructure, subject: string): Fault[] {
  const parts = new Map(Object.entries({ ...required, ...optional }));
  const absent = [...parts.keys()].filter((key) => !node.field(key));
  const unknown = node.fields.filter(({ name }) => !parts.has(name));
  const misspelt = unknown.flatMap((field) => {
    const meant = closest(field.name, absent);
    return meant === undefined ? [] : [{ field, meant }];
  });
  const faults: Fault[] = misspelt.map(({ field, meant }) => ({
    at: field.key,
    message: `Kubespray does not read ${quote(field.name)} in ${subject}. Did you mean ${meant}?`,
    fix: renameTo(field, meant),
  }));
  const missing = absent.filter((key) => key in required && !misspelt.some(({ meant }) => meant === key));
  if (missing.length > 0) faults.push({ at: node, message: `In Kubespray, ${subject} ${needsKeys(missing)}.` });
  else if (misspelt.length === 0 && unknown.length > 0 && absent.length === parts.size)
    faults.push({ at: node, message: `Kubespray reads none of the keys of ${subject}, only ${listed(absent)}.` });
  const known = node.fields.filter(({ name }) => parts.has(name));
  return [...faults, ...known.flatMap((field) => faultsIn(field, parts.get(field.name)!, field.name))];
}

function wantedBy(structure: Exclude<Structure, { kind: 'any' }>): string {
  if (structure.kind === 'text' && structure.description) return structure.description;
  if (structure.kind !== 'record') return KIND_NAMES[NODE_KINDS[structure.kind]];
  const required = Object.keys(structure.required);
  return `a mapping with ${required.length > 0 ? listed(required) : listed(Object.keys(structure.optional), 'or')}`;
}
