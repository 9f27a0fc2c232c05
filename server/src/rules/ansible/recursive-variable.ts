import { COMPUTED, readsIn } from '../../ansible/jinja/reads';
import { templateIn } from '../../ansible/jinja/template';
import { kubesprayTarget } from '../../ansible/kubespray/target';
import { cohortsOf, effectiveFields, find, referenceIn, type Layer } from '../../ansible/variables/precedence';
import { valuesWithin } from '../../ansible/yaml';
import type { Field, Node } from '../../text/tree';
import { quote } from '../../text/wording';
import { inventoryRule } from './inventory-rule';

const LONGEST_LOOP = 20;
const LOOP_ERROR = 'recursive loop detected in template string';

export const recursiveVariable = inventoryRule({
  id: 'ansible/recursive-variable',
  severity: 'warning',
  summary: 'A variable is defined in terms of itself.',
  why: [
    'A definition replaces those of lower precedence and cannot read them. The first task that uses the variable fails.',
    'A mapping that refers to one of its own keys fails likewise before ansible-core 2.19. That is a note, except with Kubespray, which needs those releases.',
  ].join(' '),
  prevents: [LOOP_ERROR],
  example: {
    files: {
      'group_vars/all.yml': 'packages: «"{{ packages + extra_packages }}"»\n',
    },
  },
  check({ db, inventory, variables, report }) {
    for (const field of variables) {
      const nodes = [...valuesWithin(field)];
      const own = nodes.find((node) => selfReferenceIn(node, field) === 'own');
      const node = own ?? nodes.find((each) => selfReferenceIn(each, field));
      if (!node) continue;
      const cause = own ? 'refers to itself' : 'reads one of its own parts, which fails before ansible-core 2.19';
      report(node, `${quote(field.name)} ${cause} (${LOOP_ERROR}). Move the shared part into a variable of its own.`, {
        // Only Kubespray is known to need those releases of Ansible.
        severity: own || db.get(kubesprayTarget, inventory) ? 'warning' : 'info',
      });
    }
    if (!variables.some((field) => referenceIn(field) !== undefined)) return;
    for (const { layers } of cohortsOf(db, inventory)) {
      for (const field of effectiveFields(layers).values()) {
        const through = firstStepOfLoop(layers, field);
        if (through)
          report(field, `${quote(field.name)} refers to itself through ${quote(through.name)} (${LOOP_ERROR}).`);
      }
    }
  },
});

/** The variable that `field` refers to, if a chain of references leads from there back to it. */
function firstStepOfLoop(layers: readonly Layer[], field: Field): Field | undefined {
  const targetOf = (from: Field) => {
    const name = referenceIn(from);
    return name === undefined ? undefined : find(layers, name).field;
  };
  const first = targetOf(field);
  let reached = first;
  for (let hops = 1; reached && reached !== field && hops < LONGEST_LOOP; hops++) reached = targetOf(reached);
  return reached === field && first !== field ? first : undefined;
}

/** `own` is a loop on any release of Ansible; `other` reads another part of the same mapping or list. */
function selfReferenceIn(node: Node, field: Field): 'own' | 'other' | undefined {
  const reads = readsIn(node.text.includes(field.name) ? templateIn(node) : undefined).filter(
    ({ name, at, isIndirect }) => name === field.name && at && !isIndirect,
  );
  if (reads.length === 0) return undefined;
  const holdsNode = (part: Node | undefined) => part !== undefined && [...valuesWithin(part)].includes(node);
  const isOwn = reads.some(({ keys }) => node === field || (!keys.includes(COMPUTED) && holdsNode(field.at(...keys))));
  return isOwn ? 'own' : 'other';
}
