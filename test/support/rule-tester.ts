// Runs a rule on tiny files whose expected findings are marked «like this», and proves every fix that it offers.
import assert from 'node:assert/strict';
import { applyEdits } from '../../server/src/text/edit/file-edits';
import { withCertificates } from './pki';
import { dedent, nameOf, ROOT, workspaceOf } from './workspace';

const MARKS = /[«»]/g;
const CASE_KEYS = ['files', 'settings', 'now', 'certificates', 'prepare', 'message', 'severity', 'fixed', 'safe'];
const isLoud = ({ severity }) => severity === 'error' || severity === 'warning';

/**
 * Each case has `files`, and may have:
 *   settings, now    for the workspace
 *   certificates     a table of certificates for `<<b64 ca.crt>>` and its like in `files` and `fixed`; see pki.ts
 *   prepare(db)      sets further inputs
 *   message          a pattern that each finding's message matches; or a list, one for each
 *   severity         of each finding
 *   fixed            the files that the first finding's preferred fix changes, as they are afterwards; false if it offers none
 *   safe             whether that fix is safe
 */
export function testRule(rule, cases) {
  describe(rule.id, () => {
    for (const [title, testCase] of Object.entries(cases)) it(title, () => runCase(rule, testCase));
  });
}

export function runCase(rule, testCase) {
  const unknown = Object.keys(testCase).filter((key) => !CASE_KEYS.includes(key));
  assert.deepEqual(unknown, [], `a case may only have the keys ${CASE_KEYS.join(', ')}`);
  const expand = (texts) =>
    testCase.certificates ? withCertificates(texts, testCase.certificates) : mapValues(texts, dedent);
  const marked = expand(testCase.files);
  const files = mapValues(marked, (text) => text.replace(MARKS, ''));
  const everything = findingsOf(files, testCase);
  const own = everything.filter((finding) => finding.rule === rule.id);
  assert.deepEqual(
    mapValues(files, (text, name) =>
      withMarks(
        text,
        own.filter(({ file }) => nameOf(file) === name),
      ),
    ),
    marked,
  );

  for (const [index, finding] of own.entries()) {
    const { message, severity } = testCase;
    if (message) assert.match(finding.message, Array.isArray(message) ? message[index] : message);
    if (severity) assert.equal(finding.severity, severity);
    for (const fix of finding.fixes) proveFix(rule, fix, files, everything, testCase);
  }
  const preferred = own[0]?.fixes[0];
  if (testCase.fixed === false) assert.equal(preferred?.title, undefined);
  if (testCase.fixed) {
    assert.ok(preferred, 'no fix is offered');
    assert.deepEqual(withFix(files, preferred), { ...files, ...expand(testCase.fixed) });
  }
  if (testCase.safe !== undefined) assert.equal(preferred?.isSafe, testCase.safe);
  return own;
}

/** The findings of all rules. None of them may fail. */
export function findingsOf(files, testCase = {}) {
  const { settings, now = Date.now(), prepare } = testCase;
  const workspace = workspaceOf(files, { settings, now });
  prepare?.(workspace.db);
  const findings = workspace.allFindings();
  assert.deepEqual(
    findings.filter(({ rule }) => rule === 'kubeproof/rule-failed').map(({ message }) => message),
    [],
  );
  return findings;
}

/** A fix is what its rule declares, removes a finding of that rule, and adds no error or warning of any. */
function proveFix(rule, fix, files, before, testCase) {
  assert.ok(fix.isSafe ? rule.fixes === 'safe' : rule.fixes, `${rule.id} does not declare a fix like "${fix.title}"`);
  const after = findingsOf(withFix(files, fix), testCase);
  const count = (findings, id) => findings.filter((finding) => finding.rule === id).length;
  assert.ok(count(after, rule.id) < count(before, rule.id), `"${fix.title}" leaves its finding`);
  const added = after
    .filter(isLoud)
    .filter(({ rule: id }) => count(after.filter(isLoud), id) > count(before.filter(isLoud), id));
  assert.deepEqual(
    added.map(({ message }) => message),
    [],
    `"${fix.title}" adds a finding`,
  );
}

function withFix(files, fix) {
  return mapValues(files, (text, name) =>
    applyEdits(
      text,
      fix.edits.filter(({ file }) => file === `${ROOT}/${name}`),
    ),
  );
}

function withMarks(text, findings) {
  const marks = findings.flatMap(({ start, end }) =>
    start === end
      ? [[start, '«»']]
      : [
          [start, '«'],
          [end, '»'],
        ],
  );
  marks.sort(([a, first], [b]) => b - a || (first === '«' ? -1 : 1));
  return marks.reduce((result, [offset, mark]) => result.slice(0, offset) + mark + result.slice(offset), text);
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}
