// JUnit XML: a test case for each finding, of which errors and warnings fail.
import { isErrorOrWarning, type Finding } from '../../engine/finding';
import { counted, printable } from '../../text/wording';
import type { Gap } from '../workspace/targets';
import type { CheckResult } from './result';

export function formatJUnit(result: CheckResult): string {
  const cases = [
    ...result.findings.map((finding) => testCase(finding, result)),
    ...result.notChecked.map(skippedCase),
    `<testcase classname="kubeproof" name="checked ${counted(result.counts.files, 'file')}"/>`,
  ];
  const counts = `name="kubeproof" tests="${cases.length}" failures="${result.findings.filter(isErrorOrWarning).length}" errors="0"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${counts}>`,
    `  <testsuite ${counts} skipped="${result.notChecked.length}">`,
    ...cases.map((line) => `    ${line}`),
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n');
}

function testCase(finding: Finding, result: CheckResult): string {
  const file = xml(result.targets.nameOf(finding.file));
  const { line, column } = result.rangeOf(finding).start;
  const message = xml(finding.message);
  const body = isErrorOrWarning(finding)
    ? `<failure type="${finding.severity}" message="${message}">${xml(result.placeOf(finding))}: ${message}</failure>`
    : `<system-out>${message}</system-out>`;
  const live = result.livePlaceOf(finding);
  if (live) return `<testcase classname="${file}" name="${finding.rule} at ${xml(live.field)}">${body}</testcase>`;
  return `<testcase classname="${file}" name="${finding.rule} at ${line}:${column}" file="${file}" line="${line}">${body}</testcase>`;
}

function skippedCase({ reason, files }: Gap): string {
  return `<testcase classname="not checked" name="${xml(reason)}"><skipped message="${xml(files.join(', '))}"/></testcase>`;
}

function xml(text: string): string {
  return printable(text)
    .replace(/[\p{Surrogate}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
