import assert from 'node:assert/strict';
import { parseAllDocuments } from 'yaml';
import { helmRuns } from '../../server/src/deploy/helm/chart/rendered';
import { allRules } from '../../server/src/rules';
import { assertSurvivesDamage, damaged, failures, summary } from '../support/damage';
import { randomFluxTree } from '../support/flux-trees';
import { app, appSet, bootstrapped, namespace } from '../support/gitops';
import { configMap } from '../support/objects';
import { dice } from '../support/random';
import { dedent, ROOT, workspaceOf } from '../support/workspace';

/** One value a line, so that damage to a line hits one field. */
const inBlocks = (text) =>
  parseAllDocuments(text)
    .map((document) => document.toString({ collectionStyle: 'block', directives: false }))
    .join('---\n');
const mapTexts = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text)]));

const examplesOf = (family) =>
  allRules
    .filter(({ id }) => family.test(id))
    .map(({ example }) => mapTexts(example.files, (text) => dedent(text).replace(/[«»]/g, '')));

describe('damaged Flux and Argo CD objects never make a rule fail, and give the same findings after edits as afresh', () => {
  it('in random Flux trees', () => {
    assertSurvivesDamage((seed) => ({ ...bootstrapped('cluster'), ...randomFluxTree(seed) }), 20);
  });

  it('in the examples of their rules', () => {
    const examples = examplesOf(/^(flux|argocd|deploy)\//);
    assertSurvivesDamage((seed) => ({ ...examples[seed % examples.length] }), 2 * examples.length);
  });

  it('in Applications and ApplicationSets', () => {
    const generators =
      '{matrix: {generators: [{list: {elements: [{stage: a}]}}, {git: {repoURL: "https://git.example/shop/deploy.git", revision: HEAD, directories: [{path: "apps/*"}]}}]}}';
    const files = {
      'root/set.yaml': appSet(generators, '"{{stage}}-{{path.basename}}"', '"{{path}}"'),
      'root/app.yaml': app('base', 'base', { source: 'directory: {recurse: true, include: "*.yaml"}' }),
      'base/namespace.yaml': namespace('shop'),
      'apps/web/settings.yaml': configMap('web', 'a: b'),
    };
    assertSurvivesDamage(() => mapTexts(files, inBlocks), 30);
  });
});

describe('damaged output of Helm', () => {
  it('never makes a rule fail, and gives findings only within the files of the chart', () => {
    const manifests = examplesOf(/^(api|schema|reference)\//).flatMap((files) => Object.values(files).slice(0, 1));
    let findings = 0;
    for (const [seed, manifest] of manifests.entries()) {
      const random = dice(seed);
      const template = `{{- if .Values.on }}\n${manifest.replace(/name: \w+/g, 'name: {{ .Release.Name }}')}{{- end }}\n`;
      const files = { 'Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n', 'templates/all.yaml': template };
      const workspace = workspaceOf(files);
      let output = `---\n# Source: web/templates/all.yaml\n${manifest}`;
      for (let round = 0; round < 6; round++) {
        output = damaged(output, random);
        workspace.db.set(helmRuns, new Map([[ROOT, { output, hasChosenValues: false }]]));
        assert.deepEqual(failures(summary(workspace)), [], output);
        for (const { file, start, end } of workspace.allFindings()) {
          assert.ok(start >= 0 && start <= end && end <= workspace.textOf(file).length, output);
          findings++;
        }
      }
    }
    assert.ok(findings > manifests.length);
  });
});
