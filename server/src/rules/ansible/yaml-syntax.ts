import { isEncrypted } from '../../ansible/yaml';
import { replaceSpan } from '../../text/edit/edits';
import { nextLineStart } from '../../text/lines';
import type { YamlDocument } from '../../text/yaml/document';
import { type ReportFn, unsafeFix } from '../rule';
import { reportSlip, reportSyntax } from '../yaml/syntax';
import { ansibleFileRule, firstLineOf } from './inventory-rule';
import { unquotedTemplates } from './unquoted-template';

const SECOND_DOCUMENT = 'expected a single document in the stream';

export const yamlSyntax = ansibleFileRule({
  id: 'ansible/yaml-syntax',
  severity: 'error',
  summary: 'A vars file or YAML inventory is not one well-formed mapping.',
  why: 'Ansible wants exactly one YAML document, with a mapping at the top. Anything else in a vars file ends the run before its first task.',
  prevents: ['Syntax Error while loading YAML', SECOND_DOCUMENT, 'failed to combine variables, expected dicts'],
  fixes: 'unsafe',
  example: {
    files: {
      'group_vars/all.yml': `
        ---
        ntp_enabled: true
        «---»
        ntp_timezone: Etc/UTC`,
    },
  },
  format: 'yaml',
  check(context) {
    const { documents, report } = context;
    if (context.isEncrypted) context.notChecked('encrypted vars files');
    for (const [index, document] of documents.entries()) {
      if (index > 0) reportFurtherDocument(document, documents.slice(0, index), report);
      const [problem] = document.problems;
      const [template] = unquotedTemplates(document);
      if (!problem) reportOtherThanMapping(document, report);
      else if ((!template || problem.at.start < template.start) && !reportSlip(document, report))
        reportSyntax(document, report);
    }
  },
});

function reportOtherThanMapping(document: YamlDocument, report: ReportFn): void {
  const { root } = document;
  const isEmpty = !root || (root.children.length === 0 && !root.value);
  if (isEmpty || root.kind === 'map' || isEncrypted(root.text)) return;
  const found = root.kind === 'list' ? 'a list' : root.text.includes('=') ? 'key=value lines' : 'plain text';
  report(firstLineOf(document), `A vars file must be a mapping of "name: value", not ${found} (expected dicts).`);
}

function reportFurtherDocument(document: YamlDocument, earlier: YamlDocument[], report: ReportFn): void {
  const { source, root } = document;
  const hasBareMarker = /^---[ \t]*(\r?\n|$)/.test(source.text);
  const repeatsName = earlier.some((other) => root?.fields.some(({ name }) => other.root?.field(name)));
  const areMappings = [...earlier, document].every(
    (each) => !each.root || (each.root.kind === 'map' && each.root.style === 'block'),
  );
  const markerLine = source.span(0, nextLineStart(source.text, 0));
  const at = source.text.startsWith('---') ? source.span(0, 3) : firstLineOf(document);
  const edits = hasBareMarker && areMappings && !repeatsName ? replaceSpan(markerLine, '') : undefined;
  const message = `A second YAML document starts here, and Ansible refuses the file (${SECOND_DOCUMENT}).`;
  report(at, message, { fix: unsafeFix('Join the documents', edits) });
}
