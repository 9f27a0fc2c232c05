import { projectOf } from '../../ansible/readers/project';
import { isOnHostLine } from '../../ansible/variables/edits';
import { replaceSpan } from '../../text/edit/edits';
import { isIni, pythonValue } from '../../text/ini/python';
import type { Field } from '../../text/tree';
import { quote } from '../../text/wording';
import { unsafeFix } from '../rule';
import { inventoryRule, type InventoryContext } from './inventory-rule';

/** One word that is no option and no assignment, and then an assignment. */
const SECOND_ASSIGNMENT = /^([^\s=-][^\s=]*[ \t]+)([a-z_]\w*)=(\S*)/i;

export const iniValue = inventoryRule({
  id: 'ansible/ini-value',
  severity: 'warning',
  summary: 'In an INI inventory, a value takes in the next variable, or a list loses its quotes.',
  why: "A line of a `:vars` section sets one variable, to the whole rest of the line. A host line is first split as a shell would, so `['a','b']` becomes the string `[a,b]`.",
  fixes: 'unsafe',
  example: {
    files: {
      'inventory.ini': `
        [db]
        db1 slots=«['main','spare']»

        [db:vars]
        device=/dev/vdb «ansible_user»=admin`,
    },
  },
  check(context) {
    for (const field of context.variables) {
      if (!isIni(field) || field.kind !== 'scalar' || field.traits?.derived) continue;
      if (isOnHostLine(field)) reportLostQuotes(context, field);
      else if (field.style === 'plain') reportSecondAssignment(context, field);
    }
  },
});

function reportLostQuotes({ report }: InventoryContext, field: Field): void {
  const written = field.source.text.slice(field.start, field.end);
  const meant = /^[[{]/.test(written) ? pythonValue(written, field).kind : 'scalar';
  if (meant === 'scalar') return;
  const mark = written.includes('"') ? "'" : '"';
  const effect = `${quote(field.name)} is a string and no ${meant === 'map' ? 'mapping' : 'list'}`;
  report(field, `A host line strips these quotes, so ${effect}. Quote the whole value.`, {
    fix: written.includes(mark) ? undefined : unsafeFix('Quote the value', replaceSpan(field, mark + written + mark)),
  });
}

/** A command line or a list of options has such words too, so the second must show that it is a variable. */
function reportSecondAssignment({ db, report }: InventoryContext, { name, text, source, start }: Field): void {
  const [, first = '', second = '', value] = SECOND_ASSIGNMENT.exec(text) ?? [];
  if (value === undefined) return;
  const { reads, definitions } = projectOf(db);
  const isVariable =
    second.startsWith('ansible_') || reads.has(second) || definitions.has(second) || /^(True|False)$/.test(value);
  if (!isVariable) return;
  const at = source.span(start + first.length, start + first.length + second.length);
  const message = `${quote(second)} is not set: it becomes part of the value of ${quote(name)}.`;
  report(at, `${message} A :vars section takes one variable a line.`);
}
