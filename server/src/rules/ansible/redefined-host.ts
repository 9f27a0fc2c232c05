import { sameData } from '../../project/query';
import type { Field } from '../../text/tree';
import { quote } from '../../text/wording';
import { inventoryRule } from './inventory-rule';

export const redefinedHost = inventoryRule({
  id: 'ansible/redefined-host',
  severity: 'warning',
  summary: 'An inventory file lists a host twice, with different values for one variable.',
  why: "Variables after a host's name belong to the host, in whichever group they stand, so the last value wins everywhere. Usually a copied line kept its name, and a machine is missing.",
  example: {
    files: {
      'inventory.ini': `
        [web]
        web1 ansible_host=10.0.0.1
        web1 «ansible_host»=10.0.0.2`,
    },
  },
  check({ inventory, report }) {
    for (const { groups } of inventory.sources) {
      const seen = new Map<string, Field>();
      // A range followed by one of its hosts is a way to make an exception.
      const entries = groups.flatMap(({ hosts }) => hosts).filter(({ names }) => names.length === 1);
      for (const { names, variables } of entries) {
        for (const field of variables) {
          const key = `${names[0]} ${field.name}`;
          const earlier = seen.get(key);
          seen.set(key, field);
          if (!earlier || earlier.holdsUnknown || field.holdsUnknown || sameData(earlier, field)) continue;
          const message = `${quote(names[0]!)} already has another value for ${quote(field.name)}, which this one replaces in every group.`;
          report(field.key, message, { related: [{ at: earlier.key, message: 'The value that is lost.' }] });
        }
      }
    }
  },
});
