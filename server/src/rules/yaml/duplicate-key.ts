import { addField, addItem, combine, remove, replaceSpan, type Edits } from '../../text/edit/edits';
import { columnOf, lineStart } from '../../text/lines';
import type { Field } from '../../text/tree';
import { quote } from '../../text/wording';
import type { RepeatedKey, YamlDocument } from '../../text/yaml/document';
import { haveSameValue, runTogetherIn, type RunTogether } from '../../text/yaml/run-together';
import { documentRule, type ReportFn, safeFix, unsafeFix } from '../rule';
import { configMapExample } from '../shared/examples';

export const duplicateKey = documentRule({
  id: 'yaml/duplicate-key',
  severity: 'warning',
  summary: 'A mapping has the same key twice, or a `---` or `-` is missing.',
  why: '`kubectl apply` keeps the last value and drops the first without a word. Kustomize and server-side apply refuse the file. A missing `---` is an error, as it loses a whole object.',
  prevents: ['mapping key "…" already defined', 'key "…" already set in map'],
  fixes: 'safe',
  example: configMapExample(`
    data:
      level: info
      «level»: debug`),
  check: ({ document, report }) => reportRepeatedKeys(document, report),
});

export function reportRepeatedKeys(document: YamlDocument, report: ReportFn): void {
  const runs = runTogetherIn(document);
  for (const run of runs) reportMissingSeparators(run, report);
  const explained = new Set(runs.map(({ map }) => map));
  const repeats = document.repeatedKeys.filter(({ earlier }) => !explained.has(earlier.parent!));
  // Beside a key with two values, one with the same value twice may be a part of something else that was pasted in.
  const disputed = new Set(
    repeats.flatMap(({ earlier, later }) => (haveSameValue(earlier, later) ? [] : earlier.parent)),
  );
  for (const { earlier, later } of repeats) {
    const name = quote(later.name);
    report(later.key, `${name} is set twice in this mapping, so its first value is lost.`, {
      related: [{ at: earlier.key, message: 'The first value.' }],
      fix: [
        unsafeFix(`Merge the two ${name}`, merged({ earlier, later })),
        (disputed.has(earlier.parent) ? unsafeFix : safeFix)(`Remove the first ${name}`, remove(earlier)),
      ],
    });
  }
}

function reportMissingSeparators({ separator, parts }: RunTogether, report: ReportFn): void {
  const what = separator === '---' ? 'object' : 'item';
  for (const [index, [first]] of parts.slice(1).entries()) {
    report(
      first!.key,
      `A "${separator}" is missing before this ${what}, so its keys replace those of the ${what} above.`,
      {
        // The objects are not judged until they are parted, which must not pass for a clean run.
        severity: separator === '---' ? 'error' : undefined,
        related: [{ at: parts[index]![0]!.key, message: `The ${what} above.` }],
        fix: unsafeFix(
          `Insert "${separator}"`,
          separator === '---' ? markerAbove(first!) : dashBefore(first!, parts[0]![0]!),
        ),
      },
    );
  }
}

/** Comments right above an object belong to it. */
function markerAbove({ source, keyStart }: Field): Edits {
  let at = lineStart(source.text, keyStart);
  while (source.text[lineStart(source.text, at - 1)] === '#') at = lineStart(source.text, at - 1);
  return replaceSpan(source.span(at, at), '---\n');
}

function dashBefore({ source, keyStart }: Field, firstOfItem: Field): Edits {
  const dash = source.text.lastIndexOf('-', firstOfItem.keyStart - 1);
  const at = lineStart(source.text, keyStart) + columnOf(source.text, dash);
  return replaceSpan(source.span(at, at + 1), '-');
}

/** Moves what only the second has into the first. Not where the two give a key different values. */
function merged({ earlier, later }: RepeatedKey): Edits {
  const isKnown = (member: Field) => earlier.field(member.name) !== undefined;
  const isAtOdds = later.fields.some((field) => isKnown(field) && !haveSameValue(field, earlier.field(field.name)!));
  if (earlier.kind === 'scalar' || earlier.kind !== later.kind || isAtOdds || haveSameValue(earlier, later))
    return undefined;
  const items = later.items.filter((item) => !earlier.items.some((other) => haveSameValue(item, other)));
  return combine(
    ...later.fields.filter((field) => !isKnown(field)).map((field) => addField(earlier, field.name, field)),
    ...items.map((item) => addItem(earlier, item)),
    remove(later),
  );
}
