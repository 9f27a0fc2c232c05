import assert from 'node:assert/strict';
import { valuesAssistant } from '../../server/src/assist/values';
import { cursorIn } from '../support/cursor';
import { application, helmRelease, withChart } from '../support/releases';

const schema = {
  properties: { service: { properties: { type: { enum: ['ClusterIP', 'NodePort'], description: 'See [a](b).' } } } },
};

function cursorOf(files) {
  const { cursor } = cursorIn(files);
  withChart({ 'values.schema.json': JSON.stringify(schema) })(cursor.db);
  return cursor;
}
const labels = (files) =>
  valuesAssistant.complete!(cursorOf(files))
    .map(({ label }) => label)
    .sort();
const hover = (files) => valuesAssistant.hover!(cursorOf(files))?.markdown ?? '';

describe('assistance in Helm values', () => {
  it('completes a half-typed key with those that the chart declares or reads', () => {
    assert.deepEqual(labels({ 'a.yaml': helmRelease('image:\n  repository: a\n  p‸') }), ['pullPolicy', 'tag']);
  });

  it("completes a schema's choices and a switch", () => {
    assert.deepEqual(labels({ 'a.yaml': application('valuesObject:\n  service:\n    type: ‸') }), [
      'ClusterIP',
      'NodePort',
    ]);
    assert.deepEqual(labels({ 'a.yaml': helmRelease('debug: ‸') }), ['false', 'true']);
  });

  it("completes within an Application's string of values, and in no other string", () => {
    assert.deepEqual(labels({ 'a.yaml': application('values: |-\n  image:\n    repository: a\n    p‸') }), [
      'pullPolicy',
      'tag',
    ]);
    assert.deepEqual(labels({ 'a.yaml': application('values: |\n  debug: ‸\nreleaseName: a') }), ['false', 'true']);
    assert.deepEqual(labels({ 'a.yaml': application('values: |\n  image: |\n    p‸') }), []);
  });

  it('completes in a values file that a release names', () => {
    const kustomization = 'helmCharts: [{ name: shop, repo: https://charts.example.com, valuesFile: values.yaml }]\n';
    assert.deepEqual(labels({ 'kustomization.yaml': kustomization, 'values.yaml': 'debug: true\nservice:\n  t‸\n' }), [
      'type',
    ]);
  });

  it('offers nothing outside values', () => {
    assert.deepEqual(labels({ 'a.yaml': helmRelease('debug: true', 'ti‸') }), []);
  });

  it("shows the chart's comment and default", () => {
    const shown = hover({ 'a.yaml': application('values: |\n  replica‸Count: 3') });
    assert.match(shown, /number of the chart shop[^]*How many pods run[^]*Default\\: 1/);
  });

  it("keeps a chart's text from becoming a link", () => {
    assert.match(hover({ 'a.yaml': helmRelease('service: { ty‸pe: a }') }), /See \\\[a\\\]/);
  });
});
