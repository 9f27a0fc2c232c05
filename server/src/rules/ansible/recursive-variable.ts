import { templatesIn, usesIn } from '../../ansible/jinja/reads';
import {
  cohortsOf,
  effectiveFields,
  find,
  referenceIn,
  valuesWithin,
  writtenVariables,
  type Layer,
} from '../../ansible/variables/precedence';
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
    'A mapping that refers to one of its own keys fails likewise on ansible-core 2.16 and 2.17, and works on 2.20.',
  ].join(' '),
  prevents: [LOOP_ERROR],
  example: {
    files: {
      'group_vars/all.yml': `
        registry:
          host: registry.example.com
          url: «"https://{{ registry.host }}"»`,
    },
  },
  check({ db, inventory, report }) {
    const fields = db.get(writtenVariables, inventory);
    for (const field of fields) {
      const node = [...valuesWithin(field)].find((value) => reads(value, field.name));
      if (node)
        report(
          node,
          `${quote(field.name)} refers to itself (${LOOP_ERROR}). Move the shared part into a variable of its own.`,
        );
    }
    if (!fields.some((field) => referenceIn(field) !== undefined)) return;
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

function reads(node: Node, name: string): boolean {
  if (!node.isUnknown || node.traits?.tag || !node.text.includes(name) || /\{%-? *(set|for|raw)\b/.test(node.text))
    return false;
  return templatesIn(node.text).some((template) => usesIn(template).some((use) => use.name === name));
}
