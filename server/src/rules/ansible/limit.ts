import { documentsOf } from '../../ansible/inventory/inventory';
import { inventoryRule } from './inventory-rule';

export const limit = inventoryRule({
  id: 'ansible/limit',
  severity: 'warning',
  summary: 'Part of an inventory is past one of the limits on host ranges, size or nesting, and was not checked.',
  why: 'The limits keep a mistyped range or a runaway file from stalling the editor. The rest is still checked, except for what needs every host in view.',
  example: { files: { 'inventory.ini': '[web]\n«web[1:9999999]»\n' } },
  check({ db, inventory, report }) {
    for (const { at, message, effect } of inventory.sources.flatMap(({ problems }) => problems))
      if (effect === 'limit') report(at, `This pattern was not expanded: ${message}.`);
    for (const document of documentsOf(db, inventory)) {
      const [problem] = document.problems;
      if (problem?.isLimit) report(problem.at, `This file was not checked: ${problem.message}.`);
    }
  },
});
