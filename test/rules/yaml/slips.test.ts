import assert from 'node:assert/strict';
import { applyEdits } from '../../../server/src/text/edit/file-edits';
import { checkJson, folderWith } from '../../support/cli';
import { configMap } from '../../support/manifests';
import { workspaceOf } from '../../support/workspace';

const POD = `apiVersion: v1
kind: Pod
metadata:
  labels:
    app: web
    tier: "front"
    team: 'shop'
  name: web
spec:
  containers:
    - name: web
      image: nginx
      args:
        - "--port"
        - "80" # as the Service says
    - image: envoy:1.30
      name: proxy
`;

const SLIPS = [
  ['image: nginx', 'image:nginx', /space is missing/],
  ['image: envoy', 'image:envoy', /space is missing/],
  ['name: proxy', 'name:proxy', /space is missing/],
  ['app: web', 'app:web', /space is missing/],
  ['"front"', '"front', /quote is not closed/],
  ['"front"', `"front'`, /quote is not closed/],
  ["'shop'", "'shop", /quote is not closed/],
  ['"80"', '"80', /quote is not closed/],
  ['    app', '  app', /2 spaces too little/],
  ['    app', 'app', /4 spaces too little/],
  ['    app', '   app', /1 space too little/],
  ['    tier', '  tier', /2 spaces too little/],
  ['    team', '   team', /1 space too little/],
  ['    team', 'team', /4 spaces too little/],
  ['      image: nginx', '        image: nginx', /2 spaces too far/],
  ['      image: nginx', '    image: nginx', /2 spaces too little/],
  ['    - image', '   - image', /1 space too little/],
] as const;

describe('a slip in the syntax is named on its line, and mended', () => {
  it('also where the result is well-formed', () => {
    const clean = POD.replace('      name: proxy\n', '');
    const text = clean.replace('image: envoy', 'image:envoy');
    const finding = workspaceOf({ 'pod.yaml': text })
      .allFindings()
      .find(({ rule }) => rule === 'schema/wrong-type');
    assert.match(finding.message, /space is missing/);
    assert.equal(applyEdits(text, finding.fixes[0].edits), clean);
  });

  it('and stays in a baseline that has it where the parser stops', () => {
    const findings = [
      { file: 'a.yaml', rule: 'yaml/syntax', fingerprint: 'bed70bd8dc3e16773c3e9e21af49eb9f', count: 1 },
    ];
    const folder = folderWith({
      'a.yaml': configMap('a', 'a: b', ' c: d'),
      'old.json': JSON.stringify({ version: 1, findings }),
    });
    assert.match(checkJson(folder, ['a.yaml']).findings[0].message, /too far/);
    assert.deepEqual(checkJson(folder, ['--baseline', 'old.json', 'a.yaml']).findings, []);
  });

  for (const [right, wrong, message] of SLIPS) {
    it(JSON.stringify(wrong), () => {
      for (const lineBreak of ['\n', '\r\n']) {
        const [clean, text] = [POD, POD.replace(right, wrong)].map((each) => each.replaceAll('\n', lineBreak));
        const [finding, ...others] = workspaceOf({ 'pod.yaml': text }).allFindings();
        const lineAt = (offset) => text.slice(0, offset).split('\n').length;
        assert.deepEqual(
          [finding.rule, lineAt(finding.start), others],
          ['yaml/syntax', lineAt(clean.indexOf(right)), []],
        );
        assert.match(finding.message, message);
        assert.equal(applyEdits(text, finding.fixes[0].edits), clean);
      }
    });
  }
});
